//! Each key of a host has a change that widens and one that does not. `keys/` has the tables.

use serde::Deserialize;

use super::powers;
use crate::support::Repo;

#[derive(Deserialize)]
struct Table {
    file: Vec<File>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    path: String,
    /// The path and the text of a file that stays as it is.
    beside: Option<(String, String)>,
    /// The texts are then the inputs of a step that uses this action.
    action: Option<String>,
    key: Vec<Key>,
}

/// A text that is left out is a file that does not exist.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Key {
    name: String,
    base: Option<String>,
    /// Left out for a key that the host ignores.
    wider: Option<String>,
    says: Option<String>,
    /// If it is left out, the way back from `wider` is tried.
    harmless: Option<String>,
}

fn gains(file: &File, before: &Option<String>, after: &Option<String>) -> Vec<String> {
    let repo = Repo::new();
    repo.write("README.md", "A project.\n");
    if let Some((path, text)) = &file.beside {
        repo.write(path, text);
    }
    let whole = |text: &String| match &file.action {
        Some(action) => format!(
            "on: push\njobs:\n  a:\n    steps:\n      - uses: {action}\n        with: {text}\n"
        ),
        None => format!("{text}\n"),
    };
    if let Some(text) = before {
        repo.write(&file.path, whole(text));
    }
    repo.commit();
    match after {
        Some(text) => repo.write(&file.path, whole(text)),
        None => repo.remove(&file.path),
    };
    powers(&repo.check(&["--base", "HEAD"]))
}

fn holds(table: &str) {
    let table: Table = toml::from_str(table).unwrap();
    let mut faults = Vec::new();
    for file in &table.file {
        for key in &file.key {
            if key.wider.is_some() {
                let said = gains(file, &key.base, &key.wider);
                if said != [key.says.clone().unwrap()] {
                    faults.push(format!("{}, wider: {said:?}", key.name));
                }
            }
            let said = match key.harmless {
                Some(_) => gains(file, &key.base, &key.harmless),
                None => gains(file, &key.wider, &key.base),
            };
            if !said.is_empty() {
                faults.push(format!("{}, harmless: {said:?}", key.name));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn of_codex() {
    holds(include_str!("keys/codex.toml"));
}

#[test]
fn of_gemini_cli() {
    holds(include_str!("keys/gemini-cli.toml"));
}

#[test]
fn of_cursor() {
    holds(include_str!("keys/cursor.toml"));
}

#[test]
fn of_copilot() {
    holds(include_str!("keys/copilot.toml"));
}

#[test]
fn of_opencode() {
    holds(include_str!("keys/opencode.toml"));
}

#[test]
fn of_the_smaller_hosts() {
    holds(include_str!("keys/smaller.toml"));
}

#[test]
fn of_agent_steps() {
    holds(include_str!("keys/workflows.toml"));
}
