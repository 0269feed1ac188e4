//! The rules of `plugin/`.

mod broken_reference;
mod conflicting_manifests;
mod declared;
mod duplicate_name;
mod ignored_setting;
mod invalid_hook;
mod invalid_json;
mod invalid_name;
mod invalid_openai_yaml;
mod invalid_path;
mod invalid_rules;
mod invalid_server;
mod invalid_toml;
mod invalid_value;
mod missing_field;
mod not_utf8;
mod toll;
mod wrong_type;

use crate::checks::Rule;
use crate::hosts::claude_code::json_files::JsonFile;
use crate::model::unit::Unit;

pub(crate) const RULES: &[&Rule] = &[
    &not_utf8::RULE,
    &invalid_json::RULE,
    &invalid_toml::RULE,
    &invalid_rules::RULE,
    &missing_field::RULE,
    &wrong_type::RULE,
    &invalid_value::RULE,
    &invalid_name::RULE,
    &invalid_path::RULE,
    &broken_reference::RULE,
    &duplicate_name::RULE,
    &conflicting_manifests::RULE,
    &invalid_hook::RULE,
    &invalid_server::RULE,
    &ignored_setting::RULE,
    &invalid_openai_yaml::RULE,
];

fn own_file(unit: &Unit) -> Option<&JsonFile> {
    unit.config().map(|manifest| &manifest.file)
}
