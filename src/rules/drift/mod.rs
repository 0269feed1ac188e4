//! `drift/`: pins, citations and skill lock files.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
