//! Hooks: `{Event: [{matcher, hooks: [handler]}]}`, wherever that map stands.

use crate::syntax::Node;

/// The list is open: releases add to it.
pub(crate) const EVENTS: &[&str] = &[
    "SessionStart",
    "Setup",
    "InstructionsLoaded",
    "UserPromptSubmit",
    "UserPromptExpansion",
    "MessageDisplay",
    "PreToolUse",
    "PermissionRequest",
    "PermissionDenied",
    "PostToolUse",
    "PostToolUseFailure",
    "PostToolBatch",
    "Notification",
    "SubagentStart",
    "SubagentStop",
    "TaskCreated",
    "TaskCompleted",
    "Stop",
    "StopFailure",
    "TeammateIdle",
    "ConfigChange",
    "CwdChanged",
    "DirectoryAdded",
    "FileChanged",
    "WorktreeCreate",
    "WorktreeRemove",
    "PreCompact",
    "PostCompact",
    "SessionEnd",
    "Elicitation",
    "ElicitationResult",
];

/// The keys that each type of handler needs. The list of types is open.
pub(crate) const REQUIRED: [(&str, &[&str]); 5] = [
    ("command", &["command"]),
    ("http", &["url"]),
    ("mcp_tool", &["server", "tool"]),
    ("prompt", &["prompt"]),
    ("agent", &["prompt"]),
];

#[derive(Debug, Clone, Copy)]
pub(crate) struct Hook<'a> {
    pub(crate) event: &'a str,
    /// `None` if it matches everything.
    pub(crate) matcher: Option<&'a str>,
    pub(crate) handler: &'a Node,
}

/// The handlers in a map of events.
pub(crate) fn handlers(events: &Node) -> Vec<Hook<'_>> {
    let mut hooks = Vec::new();
    for event in events.fields() {
        for group in event.value.items() {
            let matcher = group
                .text("matcher")
                .filter(|matcher| !matches!(*matcher, "" | "*" | ".*"));
            let handlers = group
                .get("hooks")
                .map_or(&[][..], Node::items)
                .iter()
                .filter(|node| node.is_map());
            hooks.extend(handlers.map(|handler| Hook {
                event: &event.key,
                matcher,
                handler,
            }));
        }
    }
    hooks
}

impl<'a> Hook<'a> {
    /// The plain names that its matcher lists, or else the whole pattern. `None` if it matches everything.
    pub(crate) fn targets(&self) -> Option<Vec<&'a str>> {
        let matcher = self.matcher?;
        let is_plain = matcher
            .chars()
            .all(|c| c.is_alphanumeric() || "_-|, ".contains(c));
        Some(if is_plain {
            matcher.split(['|', ',']).map(str::trim).collect()
        } else {
            vec![matcher]
        })
    }
}
