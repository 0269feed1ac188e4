//! The rules of `install/`.

mod accidental_command;
mod home_path;
mod ignored_source_path;
mod misplaced_file;
mod misplaced_skill;
mod outside_path;
mod personal_copy;
mod positional_argument;
mod relative_command;
mod repository_path;
mod unquoted_root;
mod windows_name;

use crate::checks::{Context, Rule};
use crate::hosts::Host;
use crate::model::unit::{Kind, Unit};

pub(crate) const RULES: &[&Rule] = &[
    &misplaced_skill::RULE,
    &misplaced_file::RULE,
    &ignored_source_path::RULE,
    &outside_path::RULE,
    &relative_command::RULE,
    &repository_path::RULE,
    &home_path::RULE,
    &personal_copy::RULE,
    &unquoted_root::RULE,
    &windows_name::RULE,
    &positional_argument::RULE,
    &accidental_command::RULE,
];

/// Whether the unit is a skill or a command whose text Claude Code expands, where it lies or once it is installed.
fn is_expanded(unit: &Unit, context: &Context<'_>) -> bool {
    let is_for_it = match unit.skill() {
        Some(skill) => {
            let readers = skill.placement.readers;
            readers.all.contains(Host::ClaudeCode)
                || skill.placement.plugin_root.is_none()
                    && !skill.placement.seen_dir.starts_with('.')
                    && !readers.all.is_empty()
        }
        None => unit.id.kind == Kind::Command && unit.agent().is_some(),
    };
    is_for_it && context.run.config.is_for(Host::ClaudeCode)
}
