//! `tripwire/`: governed paths.

mod changed_wire;
mod crossed;
mod defective_wire;
mod unreadable_policy;

use super::Rule;

pub(super) const RULES: &[&Rule] = &[
    &crossed::RULE,
    &changed_wire::RULE,
    &defective_wire::RULE,
    &unreadable_policy::RULE,
];
