//! `tripwire/`: governed paths.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
