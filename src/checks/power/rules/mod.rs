//! The rules of `power/`.

mod changed_script;
mod comparison;
mod coverage;
mod echo;
mod gain;
mod lifted_restriction;
mod lost_guards;
mod new_access;
mod new_approval;
mod new_command;
mod new_hook;
mod new_reach;
mod new_server;
mod new_source;
mod new_tool;
mod raised_mode;
mod rulebooks;
mod settings;
mod wider_trigger;

pub(super) use self::new_reach::RULE as NEW_REACH;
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
    &new_reach::RULE,
    &changed_script::RULE,
];
