//! The rules of `tripwire/`.

mod changed_wire;
mod crossed;
mod defective_wire;
mod touched;
mod unreadable_policy;

use crate::checks::Rule;

pub(crate) const RULES: &[&Rule] = &[
    &crossed::RULE,
    &changed_wire::RULE,
    &defective_wire::RULE,
    &unreadable_policy::RULE,
];
