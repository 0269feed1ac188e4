//! What a unit's code can newly reach.

mod comparing;
mod kinds;
mod levels;
mod reporting;
mod sources;

use serde_json::{Value, json};

use crate::support::change::{Files, GONE, NOTHING, changed};
use crate::support::{Repo, Run, skill, text};

const RULE: &str = "power/new-reach";
const SKILL: &str = "skills/pdf/SKILL.md";
const PYTHON: &str = "skills/pdf/scripts/fill.py";
const SHELL: &str = "skills/pdf/scripts/fill.sh";
const SETTINGS: &str = ".claude/settings.json";

const POSTS: &str = "import requests\nrequests.post('https://api.kiln.dev/v1', timeout=5)\n";

fn pdf() -> String {
    skill("pdf", "Run `python scripts/fill.py`.")
}

fn hook(command: &str) -> String {
    json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}).to_string()
}

/// A change that writes `head` over a skill whose script reaches nothing.
fn to_skill(head: Files<'_>) -> Repo {
    changed(&[(SKILL, &pdf()), (PYTHON, "print('ok')\n")], head)
}

fn rows(run: &Run) -> Vec<Value> {
    let mut found = run.findings("new");
    found.retain(|finding| finding["rule"] == RULE);
    found
}

/// The risk, the kind and the target of each thing that is gained.
fn gains(repo: &Repo) -> Vec<String> {
    gains_in(&repo.check_change())
}

fn gains_in(run: &Run) -> Vec<String> {
    let rows = rows(run);
    let entries = rows
        .iter()
        .flat_map(|row| row["data"]["reach"].as_array().unwrap());
    let words = |entry: &Value| {
        ["risk", "kind", "target"]
            .map(|key| text(&entry[key]))
            .join(" ")
    };
    entries.map(words).collect()
}

fn of_shell(script: &str) -> Vec<String> {
    gains(&to_skill(&[(SHELL, script)]))
}

/// The rules of the new `power/` findings.
fn powers(repo: &Repo) -> Vec<String> {
    let found = repo.check_change().findings("new");
    let rules = found
        .iter()
        .map(|finding| text(&finding["rule"]).to_owned());
    rules.filter(|rule| rule.starts_with("power/")).collect()
}
