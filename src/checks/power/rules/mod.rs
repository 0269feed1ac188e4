//! The rules of `power/`.

pub(super) mod ability;
pub(super) mod capability;
mod changed_script;
mod comparison;
pub(super) mod gain;
mod lifted_restriction;
mod new_access;
mod new_approval;
mod new_command;
pub(super) mod new_hook;
pub(super) mod new_server;
mod new_source;
mod new_tool;
mod raised_mode;
mod settings;
pub(super) mod tools;
mod wider_trigger;
pub(super) mod wording;

use crate::checks::Rule;

pub(crate) const RULES: &[&Rule] = &[
    &new_tool::RULE,
    &new_approval::RULE,
    &raised_mode::RULE,
    &lifted_restriction::RULE,
    &new_hook::RULE,
    &new_command::RULE,
    &new_server::RULE,
    &new_source::RULE,
    &new_access::RULE,
    &wider_trigger::RULE,
    &changed_script::RULE,
];
