//! Claude Code's permission rules and modes.

use crate::hosts::common::fields::Fields;
use crate::hosts::common::{settings, tools};
use crate::model::grant::{
    Decision, ModeSetting, Permission, PermissionList, PermissionMode, Spelling,
};
use crate::text::phrase::one_line;

const SPELLING: Spelling = Spelling {
    command: "Bash(npm test *)",
    path: "Edit(docs/**)",
    site: "WebFetch(domain:example.org)",
    ..Spelling::NONE
};

/// The tools whose paths the host never looks at, so that a rule with one does nothing.
const WITHOUT_PATHS: [&str; 4] = ["Write", "Glob", "NotebookEdit", "MultiEdit"];

/// One entry in a form where two spellings of one thing are equal. `Agent(a, b)` is two permissions.
pub(in crate::hosts) fn parse(entry: &str) -> Vec<Permission> {
    let split = entry
        .strip_suffix(')')
        .and_then(|rest| rest.split_once('('));
    let (tool, limit) = split.unwrap_or((entry, ""));
    let tool = match tool.strip_prefix("mcp__") {
        Some(server) if !server.contains("__") && !server.contains('*') => format!("{tool}__*"),
        _ if tool == "Task" => "Agent".to_owned(),
        _ => tool.to_owned(),
    };
    let limit = one_line(limit);
    let limits = match (tool.as_str(), limit.strip_suffix(":*")) {
        ("WebFetch", _) => vec![limit.trim_start_matches("domain:").to_lowercase()],
        ("Agent", _) => limit
            .split(',')
            .map(|name| name.trim().to_owned())
            .collect(),
        (_, Some(prefix)) => vec![format!("{} *", prefix.trim_end()).trim_start().to_owned()],
        _ => vec![limit],
    };
    let mut permissions = Vec::new();
    for limit in limits {
        // In a path `**` is less than everything, and in a command it is the same as `*`.
        let is_shell = Permission::whole(&tool).is_shell();
        if matches!(limit.as_str(), "" | "*") || (is_shell && limit.trim_matches('*').is_empty()) {
            permissions.push(Permission::whole(&tool));
        } else if !WITHOUT_PATHS.contains(&tool.as_str()) {
            permissions.push(Permission {
                tool: tool.clone(),
                limit: Some(limit),
            });
        }
    }
    permissions
}

/// An entry of an agent's `tools` or `disallowedTools`, which stands for a whole tool whatever pattern it has.
pub(super) fn parse_tool(entry: &str) -> Vec<Permission> {
    match entry.split_once('(') {
        Some((tool, _)) if !matches!(tool, "Agent" | "Task") && entry.ends_with(')') => parse(tool),
        _ => parse(entry),
    }
}

/// An agent's `disallowedTools`. With `*` among them the host takes none of them away.
pub(super) fn denied_tools(fields: &Fields<'_>) -> PermissionList {
    let mut list = tools::list(fields, "disallowedTools", Decision::Deny, parse_tool);
    if list
        .entries
        .iter()
        .any(|entry| entry.permission.tool == "*")
    {
        list.entries.clear();
    }
    list
}

pub(super) fn list(fields: &Fields<'_>, key: &'static str, effect: Decision) -> PermissionList {
    let mut list = tools::list(fields, key, effect, parse);
    list.spelling = &SPELLING;
    if effect == Decision::Approve {
        // The host takes these two for no tool at all in a list of approvals.
        list.entries
            .retain(|entry| !matches!(entry.permission.tool.as_str(), "*" | "mcp__*"));
    }
    list
}

/// `can_classify` is false for a project's settings, which cannot choose `auto`.
pub(super) fn mode(fields: &Fields<'_>, key: &'static str, can_classify: bool) -> ModeSetting {
    let classify = if can_classify {
        PermissionMode::Classify
    } else {
        PermissionMode::Ask
    };
    let modes = [
        ("plan", PermissionMode::Refuse),
        ("dontAsk", PermissionMode::Refuse),
        ("acceptEdits", PermissionMode::AcceptEdits),
        ("auto", classify),
        ("bypassPermissions", PermissionMode::NeverAsk),
    ];
    settings::mode(fields, key, &modes)
}
