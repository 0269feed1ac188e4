//! The rules of `drift/`.

mod installed;
mod pinned;

pub(crate) use self::pinned::describe;
use crate::checks::Rule;

pub(crate) const RULES: &[&Rule] = &[
    &pinned::workspace_mismatch::RULE,
    &pinned::changed_citation::RULE,
    &pinned::moved_citation::RULE,
    &pinned::invalid_citation::RULE,
    &pinned::changed_copy::RULE,
    &pinned::stale_mention::RULE,
    &pinned::moved_pin::RULE,
    &pinned::removed_pin::RULE,
    &pinned::invalid_pin::RULE,
    &pinned::missing_metadata::RULE,
    &pinned::broken_version::RULE,
    &installed::EDITED,
    &installed::MISSING_PIN,
    &installed::MALFORMED_PIN,
    &installed::CHANGED_PIN,
    &installed::REMOVED_PIN,
];
