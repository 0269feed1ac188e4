//! `instructions/`: where a host does not read an instruction file, or what it imports, as the author meant.

mod rules;

pub(crate) use self::rules::RULES;
