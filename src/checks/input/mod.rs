//! `input/`: files in scope that cannot be read. They are errors, so that they are no way round the gate.

mod rules;

pub(crate) use self::rules::RULES;
