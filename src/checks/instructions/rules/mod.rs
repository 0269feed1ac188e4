//! The rules of `instructions/`.

mod broken_import;
mod broken_link;
mod deep_import;
mod hidden;
mod ignored_file;
mod outside_import;
mod past_cut;

use crate::checks::Rule;

pub(crate) const RULES: &[&Rule] = &[
    &broken_link::RULE,
    &broken_import::RULE,
    &outside_import::RULE,
    &deep_import::RULE,
    &past_cut::RULE,
    &ignored_file::RULE,
    &hidden::RULE,
];
