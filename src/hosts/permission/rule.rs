//! One entry of a list of tools, in a form where two spellings of one thing are equal.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pattern::{covers_command, covers_path, covers_text, segments};
use crate::text::phrase::one_line;

/// A rule is held against this many patterns at most, so that comparing two lists stays linear.
const MOST_PATTERNS: usize = 512;

/// How many bytes of a pattern's literal start it is filed under.
const LONGEST_START: usize = 128;

/// Copilot's names, in lower case, for what Claude Code calls the first.
const COPILOT_ALIASES: [(&str, &[&str]); 7] = [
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

/// Copilot's tools that older files name without the set that they belong to.
const COPILOT_MEMBERS: [(&str, &str); 8] = [
    ("runinterminal", "Bash"),
    ("editfiles", "Edit"),
    ("createfile", "Edit"),
    ("fetch", "WebFetch"),
    ("githubrepo", "WebFetch"),
    ("codebase", "Grep"),
    ("usages", "Grep"),
    ("runsubagent", "Agent"),
];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Permission {
    /// Claude Code's name for it. One of Copilot's may be `set/member`.
    pub(crate) tool: String,
    /// What stands in parentheses; `None` if it limits nothing.
    pub(crate) limit: Option<String>,
}

impl Permission {
    pub(crate) fn whole(tool: &str) -> Self {
        Self {
            tool: tool.to_owned(),
            limit: None,
        }
    }

    /// `Agent(a, b)` is two.
    pub(crate) fn claude(entry: &str) -> Vec<Self> {
        let (tool, limit) = entry
            .strip_suffix(')')
            .and_then(|rest| rest.split_once('('))
            .unwrap_or((entry, ""));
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
        let limited = |limit: String| Self {
            tool: tool.clone(),
            limit: Some(limit).filter(|limit| !matches!(&**limit, "" | "*")),
        };
        limits.into_iter().map(limited).collect()
    }

    pub(crate) fn copilot(entry: &str) -> Self {
        let entry = entry.trim_end_matches("/*").to_lowercase();
        let (set, member) = entry.split_at(entry.find('/').unwrap_or(entry.len()));
        let alias = COPILOT_ALIASES
            .iter()
            .find(|(_, names)| names.contains(&set));
        let tool = match (
            alias,
            COPILOT_MEMBERS.iter().find(|(name, _)| *name == entry),
        ) {
            (Some((tool, _)), _) => format!("{tool}{member}"),
            (_, Some((name, tool))) => format!("{tool}/{name}"),
            _ => entry.clone(),
        };
        Self { tool, limit: None }
    }

    pub(crate) fn is_shell(&self) -> bool {
        matches!(&*self.tool, "Bash" | "PowerShell")
    }

    /// Whether it is a path on a tool whose paths Claude Code never looks at.
    pub(crate) fn is_never_consulted(&self) -> bool {
        self.limit.is_some()
            && matches!(&*self.tool, "Write" | "Glob" | "NotebookEdit" | "MultiEdit")
    }

    fn takes_paths(&self) -> bool {
        matches!(&*self.tool, "Read" | "Edit" | "Grep")
    }

    /// Whether it covers nothing but its equal.
    fn is_literal(&self) -> bool {
        !self.takes_paths()
            && !self.tool.contains('*')
            && self
                .limit
                .as_ref()
                .is_some_and(|limit| !limit.contains('*'))
    }

    /// Its text up to the first wildcard. That of every rule which it covers begins with the same.
    fn start(&self) -> Vec<u8> {
        let text = match &self.limit {
            Some(path) if self.takes_paths() => {
                format!("{} {}", self.tool, segments(path).1.join("/"))
            }
            Some(limit) => format!("{} {limit}", self.tool),
            None => self.tool.clone(),
        };
        let literal = text.split('*').next().unwrap_or_default();
        literal
            .trim_end_matches([' ', '/'])
            .bytes()
            .take(LONGEST_START)
            .collect()
    }

    pub(crate) fn covers(&self, other: &Self) -> bool {
        let holds_it = || {
            other
                .tool
                .strip_prefix(&self.tool)
                .is_some_and(|member| member.starts_with('/'))
        };
        if !covers_text(&self.tool, &other.tool) && !holds_it() {
            return false;
        }
        match (&self.limit, &other.limit) {
            (None, _) => true,
            (Some(_), None) => false,
            (Some(wide), Some(narrow)) if self.takes_paths() => covers_path(wide, narrow),
            (Some(wide), Some(narrow)) => covers_command(wide, narrow),
        }
    }
}

/// A list, as the set of all that it matches.
#[derive(Debug, Default)]
pub(crate) struct Permissions {
    exact: FxHashSet<Permission>,
    by_start: FxHashMap<Vec<u8>, Vec<Permission>>,
    widest: Vec<Permission>,
}

impl Permissions {
    pub(crate) fn covers(&self, other: &Permission) -> bool {
        self.exact.contains(other) || {
            let start = other.start();
            let filed = (0..=start.len()).filter_map(|length| self.by_start.get(&start[..length]));
            filed
                .flatten()
                .take(MOST_PATTERNS)
                .any(|pattern| pattern.covers(other))
        }
    }

    /// Whether it matches anything that `other` does.
    pub(crate) fn meets(&self, other: &Permission) -> bool {
        self.covers(other) || self.widest.iter().any(|pattern| other.covers(pattern))
    }
}

impl FromIterator<Permission> for Permissions {
    fn from_iter<I: IntoIterator<Item = Permission>>(permissions: I) -> Self {
        let mut all: Vec<_> = permissions.into_iter().collect();
        all.sort_by_key(|permission| permission.limit.as_ref().map(|limit| !limit.contains('*')));
        let mut by_start: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for pattern in all.iter().filter(|permission| !permission.is_literal()) {
            by_start
                .entry(pattern.start())
                .or_default()
                .push(pattern.clone());
        }
        Self {
            by_start,
            widest: all.iter().take(MOST_PATTERNS).cloned().collect(),
            exact: all.into_iter().collect(),
        }
    }
}
