//! The configuration of Codex, Gemini CLI, Copilot and OpenCode, and the instruction files of every host that runs.

use serde_json::{Value, json};

use super::Difference;
use super::recording::{Case, Claims, Recording, is_loaded, items};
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
                compare(case, real, &Claims::of(&repo, host)).map(|detail| Difference {
                    case: case.name.clone(),
                    column: host.clone(),
                    detail,
                }),
            );
        }
    }
    found
}

fn compare(case: &Case, real: &Value, claims: &Claims) -> Option<String> {
    let stops = |finding: &Value| {
        let message = text(&finding["message"]);
        STOPS.iter().any(|words| message.contains(words))
    };
    // The inventory lists a plugin that its marketplace fails to install, and gives the cause with the marketplace.
    let installs_none = claims.units.iter().any(|unit| {
        let stops_it = |cause: &Value| text(&cause["message"]).contains("fails to install");
        unit["kind"] == "marketplace"
            && (!is_loaded(unit) || items(&unit["causes"]).iter().any(stops_it))
    });
    let loaded = || {
        claims
            .units
            .iter()
            .filter(|unit| is_loaded(unit) && !(installs_none && unit["root"] == "p"))
    };
    let of_kind = |kind: &'static str| loaded().filter(move |unit| unit["kind"] == kind);
    let names = |kind| sorted(of_kind(kind).filter_map(|unit| unit["name"].as_str()));
    let grants = || {
        loaded()
            .flat_map(|unit| items(&unit["grants"]))
            .filter(|grant| grant["obstacle"].is_null())
    };
    let granted = |kind: &'static str| grants().filter(move |grant| grant["kind"] == kind);
    // It also lists what a setting switches off, beside that setting.
    let runs_hooks = !granted("setting").any(|it| text(&it["words"]).contains("with no hook"));
    let is_on = |name: &&str| {
        !granted("setting").any(|it| it["key"] == "disabledMcpServers" && it["target"] == *name)
    };
    let marks = granted("hook")
        .filter(|_| runs_hooks)
        .filter_map(|hook| text(&hook["words"]).split_once("ran-"))
        .filter_map(|(_, rest)| {
            rest.split(|c: char| !c.is_alphanumeric() && c != '-')
                .next()
        });
    let ours = json!({
        "starts": !claims.findings.iter().any(stops),
        "hooks": sorted(marks),
        "servers": sorted(granted("server").map(|server| text(&server["target"])).filter(is_on)),
        "agents": names("agent"),
        "commands": names("command"),
        "skills": names("skill"),
        "denies": granted("denial").next().is_some(),
        "instructions": sorted(of_kind("instructions").flat_map(read_whole_at_start).filter(|path| case.files[*path] != "")),
    });
    let mut fields = real.as_object().unwrap().iter();
    let (key, value) = fields.find(|(key, value)| ours[key] != **value)?;
    Some(format!(
        "{key}: the host has {value}, and skillwire {}",
        ours[key]
    ))
}

/// The recordings start at the top, so they never see what a host reads on its way into a directory.
fn read_whole_at_start(unit: &Value) -> Vec<&str> {
    let path = unit["real_path"].as_str().unwrap_or(text(&unit["path"]));
    if unit["root"] != "." {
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
