//! Pins and citations.

mod citations;
mod fetch;
mod forged;
mod guard;
mod hints;
mod layout;
mod mentions;
mod own_repository;
mod pin;
mod property;
mod verdict;

use serde_json::{Value, json};

use crate::support::{Repo, Run, skill, text};

const SKILL: &str = "skills/sdk/SKILL.md";
const METADATA: &str = "skills/sdk/metadata.json";
const MAP: &str = "forge-data/sdk/provenance-map.json";
const API: &str = "src/api.py";
const ALLOW: &str = "--allow-workspace-drift";
const NONE: [&str; 0] = [];

/// Twenty lines, of which line N defines `callN`.
fn api() -> String {
    (1..=20)
        .map(|line| format!("def call{line}(host): pass\n"))
        .collect()
}

/// A skill's repository, and the source that its `metadata.json` pins.
struct Pinned {
    repo: Repo,
    source: Repo,
    pin: String,
}

impl Pinned {
    fn new(body: &str) -> Self {
        let (repo, source) = (Repo::new(), Repo::new());
        let pin = source.write(API, api()).commit();
        repo.write(SKILL, skill("sdk", body));
        let pinned = Self { repo, source, pin };
        pinned.metadata(json!({}));
        pinned
    }

    /// Writes `metadata.json` with the pin, and with `fields` over it.
    fn metadata(&self, fields: Value) -> &Self {
        let mut metadata =
            json!({"source_repo": "https://github.com/acme/sdk", "source_commit": self.pin});
        metadata
            .as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
        self.repo.write(METADATA, format!("{metadata:#}\n"));
        self
    }

    /// Runs a command with the checkout, for JSON.
    fn run(&self, args: &[&str]) -> Run {
        let source = format!("acme/sdk={}", self.source.root().display());
        self.repo
            .run(&[args, &["--format", "json", "--source", &source]].concat())
    }
}

/// The `drift` of the one unit that has it.
fn drift(run: &Run) -> Value {
    let mut found: Vec<_> = run
        .list("units")
        .into_iter()
        .filter(|unit| !unit["drift"].is_null())
        .collect();
    assert_eq!(found.len(), 1, "{run:#?}");
    found.remove(0)["drift"].take()
}

/// Same, moved, changed and invalid.
fn counts(run: &Run) -> [u64; 4] {
    let drift = drift(run);
    ["same", "moved", "changed", "invalid"].map(|fate| drift["citations"][fate].as_u64().unwrap())
}

fn gap_kinds(run: &Run) -> Vec<String> {
    run.list("gaps")
        .iter()
        .map(|gap| text(&gap["kind"]).to_owned())
        .collect()
}

#[track_caller]
fn assert_says(said: &Value, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text(said).contains(phrase), "{said} lacks {phrase:?}");
    }
}
