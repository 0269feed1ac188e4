//! The rules of `plugin/`.

mod broken_reference;
mod conflicting_manifests;
mod duplicate_name;
mod invalid_hook;
mod invalid_json;
mod invalid_openai_yaml;
mod invalid_path;
mod invalid_server;
mod missing_field;
mod not_utf8;
mod wrong_type;

use crate::checks::Rule;
use crate::hosts::claude_code::json_files::JsonFile;
use crate::model::unit::Kind::{Hooks, Marketplace, Monitors, Plugin, Settings};
use crate::model::unit::Unit;

pub(crate) const RULES: &[&Rule] = &[
    &not_utf8::RULE,
    &invalid_json::RULE,
    &missing_field::RULE,
    &wrong_type::RULE,
    &invalid_path::RULE,
    &broken_reference::RULE,
    &duplicate_name::RULE,
    &conflicting_manifests::RULE,
    &invalid_hook::RULE,
    &invalid_server::RULE,
    &invalid_openai_yaml::RULE,
];

fn own_file(unit: &Unit) -> Option<&JsonFile> {
    unit.config().map(|manifest| &manifest.file)
}

/// What Claude Code does without, when it cannot use `file`.
fn loss(file: &JsonFile) -> &'static str {
    match file.kind {
        Plugin => "`claude-code` does not load the plugin.",
        Marketplace => "`claude-code` refuses the marketplace.",
        Hooks => "`claude-code` loads the plugin without these hooks.",
        Monitors => "`claude-code` starts none of these monitors.",
        Settings => "`claude-code` applies none of these settings, not even `deny` rules.",
        _ => "`claude-code` starts none of these servers.",
    }
}
