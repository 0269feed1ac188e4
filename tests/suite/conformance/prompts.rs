//! Skills, commands and agents: what loads, under which name, with which description and tools.

use serde_json::{Value, json};

use super::Difference;
use super::recording::{Case, Claims, Recording, is_loaded, items};
use crate::support::{Repo, text};

const TOOLS: [&str; 4] = ["Bash", "Edit", "Read", "Write"];

/// The rules for a loss that every host may share, so that no other host's answer shows it.
const SHARED_LOSSES: [&str; 5] = [
    "truncated-description",
    "inline-delimiter",
    "duplicate-name",
    "wrong-tools-key",
    "misspelled-key",
];

pub(super) fn differences(recording: &Recording) -> Vec<Difference> {
    let mut found = Vec::new();
    for column in recording.columns() {
        let repo = Repo::without_git();
        let (host, folder) = match column {
            _ if recording.kind == "copilot-agents" => (column, ""),
            "claude-code" => (column, ".claude/"),
            "claude-code (plugin)" => {
                repo.write("p/.claude-plugin/plugin.json", r#"{"name": "p"}"#);
                ("claude-code", "p/")
            }
            "skills-installer" => (column, ""),
            _ => (column, ".agents/"),
        };
        for case in &recording.cases {
            case.write(&repo, folder);
        }
        let claims = Claims::of(&repo, host);
        for case in &recording.cases {
            let detail = in_inventory(case, column, &claims)
                .or_else(|| in_findings(case, column, host, &claims));
            found.extend(detail.map(|detail| Difference {
                case: case.name.clone(),
                column: column.to_owned(),
                detail,
            }));
        }
    }
    found
}

fn of_case<'a>(case: &'a Case, things: &'a [Value]) -> impl Iterator<Item = &'a Value> {
    things.iter().filter(|thing| {
        let mut words = text(&thing["path"]).split(['/', '.']);
        words.any(|word| word.trim_end_matches("-twin") == case.name)
    })
}

fn in_inventory(case: &Case, column: &str, claims: &Claims) -> Option<String> {
    let real = items(&case.answers[column]);
    let loaded = of_case(case, &claims.units).filter(|unit| is_loaded(unit));
    let ours: Vec<_> = loaded
        .map(|unit| json!({"name": unit["name"], "description": unit["description"], "tools": tools(unit)}))
        .collect();
    // skillwire decodes a file that is not UTF-8, where a host shows replacement marks.
    let is_utf8 = case
        .files
        .values()
        .all(|content| content.get("base64").is_none());
    let agrees = |real: &Value| {
        let fields = real.as_object().unwrap().iter();
        let compared: Vec<_> = fields
            .filter(|(key, _)| is_utf8 || *key != "description")
            .collect();
        ours.iter().any(|ours| {
            compared
                .iter()
                .all(|(key, value)| shown(&ours[key]) == shown(value))
        })
    };
    (ours.len() != real.len() || !real.iter().all(agrees)).then(|| {
        format!(
            "the host has {}, and the inventory {}",
            json!(real),
            json!(ours)
        )
    })
}

/// Hosts differ in how they show white space and control characters.
fn shown(value: &Value) -> Value {
    let Some(text) = value.as_str() else {
        return value.clone();
    };
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
        .into()
}

fn tools(unit: &Value) -> Vec<&'static str> {
    let grants = items(&unit["grants"]);
    let has = |kind: &str, tool: &str| {
        let names_it = |grant: &Value| {
            let target = grant["target"].as_str().unwrap_or_default();
            target == "*" || target.split('(').next() == Some(tool)
        };
        grants
            .iter()
            .any(|grant| grant["kind"] == kind && names_it(grant))
    };
    TOOLS
        .into_iter()
        .filter(|tool| has("tool", tool) && !has("denial", tool))
        .collect()
}

/// A host that drops the file is named in an error, and one that reads it well in none.
fn in_findings(case: &Case, column: &str, host: &str, claims: &Claims) -> Option<String> {
    let naming: Vec<_> = of_case(case, &claims.findings)
        .filter(|finding| items(&finding["data"]["hosts"]).contains(&json!(host)))
        .collect();
    let Some(real) = items(&case.answers[column]).first() else {
        let is_listed = of_case(case, &claims.units).next().is_some();
        return (is_listed && naming.is_empty())
            .then(|| "the host drops it, and no finding says so".to_owned());
    };
    let answers = case.answers.values().flat_map(items);
    let reads_it_well = real["description"].is_string()
        && answers
            .clone()
            .all(|other| shown(&other["description"]) == shown(&real["description"]))
        && real
            .get("tools")
            .is_none_or(|tools| *tools == json!(["Read"]));
    let is_shared = |finding: &Value| {
        SHARED_LOSSES
            .iter()
            .any(|rule| text(&finding["rule"]).ends_with(rule))
    };
    let error = naming
        .iter()
        .find(|finding| finding["level"] == "error" && !is_shared(finding))?;
    reads_it_well.then(|| {
        format!(
            "the host reads it well, and an error says: {}",
            error["message"]
        )
    })
}
