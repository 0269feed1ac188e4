//! `power/`: what a change newly lets an agent do.

mod describe;
mod report;
mod rules;

pub(crate) use self::describe::describe;
pub(crate) use self::report::table as section;
pub(crate) use self::rules::RULES;
