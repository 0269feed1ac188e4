//! `power/`: what a change newly lets an agent do.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
