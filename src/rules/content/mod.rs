//! `content/`: hidden text, secrets and unattended downloads.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
