//! The frontmatter status: the Agent Skills specification, read strictly.

use serde::Serialize;

use super::Severity;
use crate::hosts::common::skill::{Skill, normal_name};
use crate::syntax::{Node, yaml};
use crate::text::phrase::code;

const KEYS: [&str; 6] = [
    "name",
    "description",
    "license",
    "compatibility",
    "metadata",
    "allowed-tools",
];

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Validation {
    /// `pass`, `warn` or `fail`.
    pub(crate) status: &'static str,
    pub(crate) issues: Vec<Issue>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Issue {
    pub(crate) severity: Severity,
    pub(crate) field: String,
    pub(crate) message: String,
}

pub(super) fn validate(skill: &Skill) -> Validation {
    let mut issues = Vec::new();
    let mut add = |severity, field: &str, message: String| {
        issues.push(Issue {
            severity,
            field: field.to_owned(),
            message,
        })
    };
    match fields(&skill.entry.text) {
        Err(message) => add(Severity::High, "frontmatter", message),
        Ok(fields) => {
            let text = |key| {
                fields
                    .get(key)
                    .and_then(Node::as_str)
                    .filter(|text| !text.trim().is_empty())
            };
            let is_over = |key, most| text(key).is_some_and(|text| text.chars().count() > most);
            for key in ["name", "description"]
                .into_iter()
                .filter(|key| text(key).is_none())
            {
                add(
                    Severity::High,
                    key,
                    format!("`{key}` is missing, blank or not a string."),
                );
            }
            for fault in text("name")
                .map(|name| name_faults(name, skill.dir_name()))
                .unwrap_or_default()
            {
                add(Severity::High, "name", format!("`name` {fault}."));
            }
            for (key, most) in [("description", 1024), ("compatibility", 500)] {
                if is_over(key, most) {
                    add(
                        Severity::Medium,
                        key,
                        format!("`{key}` has more than {most} characters."),
                    );
                }
            }
            if fields
                .get("compatibility")
                .is_some_and(|node| !node.is_null() && node.as_str().is_none())
            {
                add(
                    Severity::Medium,
                    "compatibility",
                    "`compatibility` is not a string.".to_owned(),
                );
            }
            for field in fields
                .fields()
                .iter()
                .filter(|field| !KEYS.contains(&&*field.key))
            {
                add(
                    Severity::Low,
                    &field.key,
                    format!("{} is not a key of the specification.", code(&field.key)),
                );
            }
        }
    }
    let status = match issues.iter().any(|issue| issue.severity == Severity::High) {
        true => "fail",
        false if issues.is_empty() => "pass",
        false => "warn",
    };
    Validation { status, issues }
}

/// Unlike the rules' reading, this recovers from nothing and lets the last of two keys win.
fn fields(text: &str) -> Result<Node, String> {
    let is_delimiter = |line: &str| line.trim_end_matches(['\r', '\n']) == "---";
    let mut lines = text.split_inclusive('\n');
    let start = lines
        .next()
        .filter(|line| is_delimiter(line))
        .ok_or("The file does not start with the line `---`.")?
        .len();
    let end = start
        + lines
            .take_while(|line| !is_delimiter(line))
            .map(str::len)
            .sum::<usize>();
    if end == text.len() {
        return Err("No `---` line closes the frontmatter.".to_owned());
    }
    let documents = yaml::parse_text(&text[start..end], start)
        .map_err(|error| format!("It is not YAML: {}.", error.message))?;
    documents
        .into_iter()
        .next()
        .filter(Node::is_map)
        .ok_or_else(|| "It is not a map of keys.".to_owned())
}

fn name_faults(name: &str, directory: Option<&str>) -> Vec<&'static str> {
    let name = normal_name(name);
    let faults = [
        (name.chars().count() > 64, "has more than 64 characters"),
        (name != name.to_lowercase(), "is not in lower case"),
        (
            name.starts_with('-') || name.ends_with('-'),
            "starts or ends with `-`",
        ),
        (name.contains("--"), "contains `--`"),
        (
            !name.chars().all(|c| c.is_alphanumeric() || c == '-'),
            "has a character other than a letter, a digit or `-`",
        ),
        (
            directory.is_some_and(|directory| normal_name(directory) != name),
            "differs from the name of its directory",
        ),
    ];
    faults
        .into_iter()
        .filter(|(found, _)| *found)
        .map(|(_, fault)| fault)
        .collect()
}
