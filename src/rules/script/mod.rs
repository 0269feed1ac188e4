//! `script/`: the scripts that a skill bundles.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
