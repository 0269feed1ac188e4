//! `power/`: what a change newly lets an agent do.

mod ability;
mod capability;
mod describe;
mod report;
mod rules;
mod servers;
mod tools;
mod wording;

pub(crate) use self::describe::describe;
pub(crate) use self::report::table as section;
pub(crate) use self::rules::RULES;
