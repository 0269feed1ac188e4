//! `deps/`: dependency manifests and lock files.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
