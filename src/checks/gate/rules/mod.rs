//! The rules of `gate/`.

mod loosened;

use crate::checks::Rule;

pub(crate) const RULES: &[&Rule] = &[&loosened::RULE];
