//! `agent/`: subagents and commands that a host skips or misreads.

mod rules;

pub(crate) use self::rules::RULES;
