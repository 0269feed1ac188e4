//! `script/`: the scripts that a skill bundles. They are read, and never run.

mod rules;

pub(crate) use self::rules::RULES;
