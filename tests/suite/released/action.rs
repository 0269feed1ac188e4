//! The Action's inputs and outputs.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;

use super::comments::pull_request;
use super::keys::Keys;
use super::{assert_kept, in_project};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Action {
    outputs: Vec<String>,
    /// The keys of the report that `ci` prints, and that `json-file` names.
    keys: Vec<String>,
    /// Each with its default, which is empty if it has none.
    inputs: BTreeMap<String, String>,
}

/// The entries of a top-level map of `action.yml`, each with its plain fields.
fn section<'a>(manifest: &'a str, name: &str) -> BTreeMap<&'a str, BTreeMap<&'a str, &'a str>> {
    let lines = manifest
        .lines()
        .skip_while(|line| line.strip_suffix(':') != Some(name))
        .skip(1);
    let (mut entries, mut entry) = (BTreeMap::<_, BTreeMap<_, _>>::new(), "");
    for line in lines.take_while(|line| !line.starts_with(char::is_alphabetic)) {
        let Some((key, value)) = line.trim().split_once(':') else {
            continue;
        };
        if line.starts_with("    ") {
            entries
                .entry(entry)
                .or_default()
                .insert(key, value.trim().trim_matches(['"', '\'']));
        } else {
            entry = key;
        }
    }
    entries
}

#[test]
fn the_action_keeps_its_inputs_defaults_and_outputs() {
    let manifest = fs::read_to_string(in_project("action.yml")).unwrap();
    let (inputs, outputs) = (section(&manifest, "inputs"), section(&manifest, "outputs"));
    assert_kept(|release| {
        let recorded: Action = release.toml("action.toml");
        let mut lost = Vec::new();
        for (name, default) in &recorded.inputs {
            let today = inputs
                .get(&**name)
                .map(|fields| fields.get("default").copied().unwrap_or_default());
            if today != Some(default) || !manifest.contains(&format!("inputs.{name} ")) {
                lost.push(format!(
                    "the input {name} is gone, is unused, or no longer defaults to {default:?}"
                ));
            }
        }
        for name in &recorded.outputs {
            let value = outputs.get(&**name).and_then(|fields| fields.get("value"));
            if !value.is_some_and(|value| value.contains(&format!(".outputs.{name} "))) {
                lost.push(format!("the output {name} is gone"));
            }
        }
        let required = inputs
            .iter()
            .filter(|(_, fields)| fields.get("required") == Some(&"true"));
        lost.extend(required.map(|(name, _)| format!("the input {name} has become required")));
        lost
    });
}

#[test]
fn ci_sets_each_output_and_keeps_its_json_keys() {
    assert_kept(|release| {
        let recorded: Action = release.toml("action.toml");
        let outcome = pull_request(release)
            .pull_request()
            .run(&["--format", "json"])
            .exits(1);
        let unset = recorded
            .outputs
            .iter()
            .filter(|name| outcome.outputs.get(*name).is_none_or(String::is_empty));
        let mut lost: Vec<_> = unset
            .map(|name| format!("`ci` does not set the output {name}"))
            .collect();
        lost.extend(Keys::of([&outcome.run.json()]).lost("`ci`", &recorded.keys));
        lost.extend(Keys::of([&outcome.report]).lost("json-file", &recorded.keys));
        lost
    });
}
