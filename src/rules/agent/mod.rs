//! `agent/`: subagents and commands that a host skips or misreads.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
