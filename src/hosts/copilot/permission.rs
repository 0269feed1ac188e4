//! Copilot's names for tools, as the permissions that every host shares.

use crate::model::grant::Permission;

/// Each tool, with Copilot's names for it in lower case.
const ALIASES: [(&str, &[&str]); 7] = [
    (
        "Bash",
        &["execute", "shell", "bash", "powershell", "runcommands"],
    ),
    ("Read", &["read", "notebookread"]),
    ("Edit", &["edit", "write", "multiedit", "notebookedit"]),
    ("Grep", &["search", "grep", "glob"]),
    ("Agent", &["agent", "task", "custom-agent"]),
    ("WebFetch", &["web", "webfetch", "websearch"]),
    ("TodoWrite", &["todo", "todos", "todowrite"]),
];

/// The tools that older files name without the set that they belong to.
const MEMBERS: [(&str, &str); 8] = [
    ("runinterminal", "Bash"),
    ("editfiles", "Edit"),
    ("createfile", "Edit"),
    ("fetch", "WebFetch"),
    ("githubrepo", "WebFetch"),
    ("codebase", "Grep"),
    ("usages", "Grep"),
    ("runsubagent", "Agent"),
];

pub(in crate::hosts) fn parse(entry: &str) -> Vec<Permission> {
    let entry = entry.trim_end_matches("/*").to_lowercase();
    let (set, member) = entry.split_at(entry.find('/').unwrap_or(entry.len()));
    let tool = if let Some((tool, _)) = ALIASES.iter().find(|(_, names)| names.contains(&set)) {
        format!("{tool}{member}")
    } else if let Some((name, tool)) = MEMBERS.iter().find(|(name, _)| *name == entry) {
        format!("{tool}/{name}")
    } else {
        entry
    };
    vec![Permission { tool, limit: None }]
}
