//! `skill/`: `SKILL.md` packages that a host drops or misreads.

mod rules;

pub(crate) use self::rules::RULES;
