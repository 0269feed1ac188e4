//! Claude Code's settings, plugins and marketplaces: what applies, what runs, and what its validator refuses.

use serde_json::{Value, json};

use super::Difference;
use super::recording::{Case, Claims, Recording, is_loaded, items};
use crate::support::{Repo, text};

const HOST: &str = "claude-code";

pub(super) fn differences(recording: &Recording) -> Vec<Difference> {
    let repo = Repo::without_git();
    let folder = |index: usize| format!("c{index}/");
    for (index, case) in recording.cases.iter().enumerate() {
        case.write(&repo, &format!("{}p/", folder(index)));
    }
    let all = Claims::of(&repo, HOST);
    let mut found = Vec::new();
    for (index, case) in recording.cases.iter().enumerate() {
        let own = |things: &[Value]| {
            let inside = things
                .iter()
                .filter(|thing| text(&thing["path"]).starts_with(&folder(index)));
            inside.cloned().collect()
        };
        let claims = Claims {
            units: own(&all.units),
            findings: own(&all.findings),
        };
        let detail =
            in_inventory(&recording.kind, case, &claims).or_else(|| in_findings(case, &claims));
        found.extend(detail.map(|detail| Difference {
            case: case.name.clone(),
            column: HOST.to_owned(),
            detail,
        }));
    }
    found
}

fn in_inventory(kind: &str, case: &Case, claims: &Claims) -> Option<String> {
    let real = &case.answers[HOST];
    let loaded = || claims.units.iter().filter(|unit| is_loaded(unit));
    let grants = |kind: &'static str| {
        loaded()
            .flat_map(|unit| items(&unit["grants"]))
            .filter(move |grant| grant["kind"] == kind)
    };
    let sorted = |mut names: Vec<&str>| {
        names.sort_unstable();
        names.dedup();
        json!(names)
    };
    let runs = |mark: &&str| {
        grants("hook").any(|hook| text(&hook["words"]).contains(&format!("ran-{mark}")))
    };
    let components =
        loaded().filter(|unit| matches!(text(&unit["kind"]), "skill" | "agent" | "command"));
    let ours = json!({
        "denies": grants("denial").any(|denial| denial["target"] == "WebFetch"),
        "hooks": sorted(["canary", "probe"].into_iter().filter(runs).collect()),
        "servers": sorted(grants("server").filter(|it| !text(&it["words"]).contains("language server")).map(|it| text(&it["target"])).collect()),
        "components": sorted(components.map(|unit| text(&unit["name"])).collect()),
    });
    if kind == "marketplaces" {
        return of_marketplace(real, claims);
    }
    let mut fields = real.as_object().unwrap().iter();
    let (key, value) = fields.find(|(key, value)| *key != "invalid" && ours[key] != **value)?;
    Some(format!(
        "{key}: the host has {value}, and the inventory {}",
        ours[key]
    ))
}

/// A plugin that no marketplace offers may still be loaded from its directory, so what counts is how many install.
fn of_marketplace(real: &Value, claims: &Claims) -> Option<String> {
    let marketplace = claims
        .units
        .iter()
        .find(|unit| unit["kind"] == "marketplace")?;
    let stops_an_entry = |cause: &Value| cause["rule"] != "plugin/duplicate-name";
    let ours = if marketplace["outcome"] == "dropped" {
        0
    } else if items(&marketplace["causes"]).iter().any(stops_an_entry)
        || !claims.units.iter().all(is_loaded)
    {
        1
    } else {
        2
    };
    let installed = items(&real["components"]).len();
    (ours != installed)
        .then(|| format!("the host installs {installed} plugins, and the inventory {ours}"))
}

/// What the validator refuses has a warning at least, and an error needs a loss in the inventory.
fn in_findings(case: &Case, claims: &Claims) -> Option<String> {
    let invalid = items(&case.answers[HOST]["invalid"]);
    let has = |level: &str| {
        claims
            .findings
            .iter()
            .any(|finding| finding["level"] == level)
    };
    let is_whole = claims.units.iter().all(|unit| unit["outcome"] == "loaded");
    if !invalid.is_empty() && !has("error") && !has("warning") {
        return Some(format!(
            "the validator refuses {}, and no finding says so",
            json!(invalid)
        ));
    }
    (has("error") && is_whole).then(|| "an error, though nothing is lost".to_owned())
}
