//! Tripwires and the brain-first rule.

mod brain_first;
mod endpoint;
mod gate;
mod links;
mod listing;
mod oxigraph;
mod turtle;
mod wires;

use serde_json::Value;

use crate::support::{Repo, Run, text};

const CONFIG: &str = "skillwire.toml";
const CROSSED: &str = "tripwire/crossed";
const CHANGED: &str = "tripwire/changed-wire";

/// A `[[tripwire]]` of four lines.
fn wire(name: &str, glob: &str, effect: &str) -> String {
    format!("[[tripwire]]\nname = '{name}'\npaths = ['{glob}']\neffect = '{effect}'\n")
}

/// A repository whose one commit holds this configuration.
fn governed(config: &str) -> Repo {
    let repo = Repo::new();
    repo.write(CONFIG, config).commit();
    repo
}

/// Each crossing as `level name`, sorted.
fn crossings(run: &Run) -> Vec<String> {
    let found = run
        .findings("new")
        .into_iter()
        .filter(|finding| finding["rule"] == CROSSED);
    let mut found: Vec<_> = found
        .map(|it| format!("{} {}", text(&it["level"]), text(&it["data"]["name"])))
        .collect();
    found.sort();
    found
}

#[track_caller]
fn assert_says(said: &Value, words: &str) {
    assert!(text(said).contains(words), "no {words:?} in {said}");
}
