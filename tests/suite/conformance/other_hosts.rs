//! The configuration of Codex, Gemini CLI, Copilot and OpenCode, and the instruction files of every host that runs.

use serde_json::{Value, json};

use super::Difference;
use super::recording::{Claims, Recording, is_loaded, items};
use crate::support::{Repo, text};

/// How a message says that nothing of the host works.
const STOPS: [&str; 2] = ["refuses to start", "fails to load its whole configuration"];

pub(super) fn differences(recording: &Recording) -> Vec<Difference> {
    let mut found = Vec::new();
    for case in &recording.cases {
        // Some files count only at the top of a repository, so the cases cannot share one.
        let repo = Repo::without_git();
        case.write(&repo, "");
        for (host, real) in &case.answers {
            found.extend(
                compare(real, &Claims::of(&repo, host)).map(|detail| Difference {
                    case: case.name.clone(),
                    column: host.clone(),
                    detail,
                }),
            );
        }
    }
    found
}

fn compare(real: &Value, claims: &Claims) -> Option<String> {
    let stops = |finding: &Value| {
        let message = text(&finding["message"]);
        finding["level"] == "error" && STOPS.iter().any(|words| message.contains(words))
    };
    let loaded = || claims.units.iter().filter(|unit| is_loaded(unit));
    let of_kind = |kind: &'static str| loaded().filter(move |unit| unit["kind"] == kind);
    let names = |kind| sorted(of_kind(kind).filter_map(|unit| unit["name"].as_str()));
    let grants = || {
        loaded()
            .flat_map(|unit| items(&unit["grants"]))
            .filter(|grant| grant["obstacle"].is_null())
    };
    let granted = |kind: &'static str| grants().filter(move |grant| grant["kind"] == kind);
    let marks = granted("hook")
        .filter_map(|hook| text(&hook["words"]).split_once("ran-"))
        .filter_map(|(_, rest)| {
            rest.split(|c: char| !c.is_alphanumeric() && c != '-')
                .next()
        });
    let ours = json!({
        "starts": !claims.findings.iter().any(stops),
        "hooks": sorted(marks),
        "servers": sorted(granted("server").map(|server| text(&server["target"]))),
        "agents": names("agent"),
        "commands": names("command"),
        "skills": names("skill"),
        "denies": granted("denial").next().is_some(),
        "instructions": sorted(of_kind("instructions").flat_map(read_whole_at_start)),
    });
    let mut fields = real.as_object().unwrap().iter();
    let (key, value) = fields.find(|(key, value)| ours[key] != **value)?;
    Some(format!(
        "{key}: the host has {value}, and skillwire {}",
        ours[key]
    ))
}

/// The recordings start at the top, so they never see what a host reads on its way into `sub/`.
fn read_whole_at_start(unit: &Value) -> Vec<&str> {
    let path = unit["real_path"].as_str().unwrap_or(text(&unit["path"]));
    if text(&unit["path"]).starts_with("sub/") {
        return Vec::new();
    }
    let is_cut = items(&unit["causes"])
        .iter()
        .any(|cause| cause["rule"] == "instructions/past-cut");
    let own = (!is_cut).then_some(path);
    own.into_iter()
        .chain(items(&unit["imports"]).iter().map(text))
        .collect()
}

fn sorted<'a>(names: impl Iterator<Item = &'a str>) -> Value {
    json!(names.collect::<std::collections::BTreeSet<_>>())
}
