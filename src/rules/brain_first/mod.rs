//! `brain-first/`: the team's own knowledge before an outside look-up.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
