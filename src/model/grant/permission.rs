//! One entry of a list of tools, in a form where two spellings of one thing are equal.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pattern::{covers_command, covers_path, covers_text, segments};

/// A rule is held against this many patterns at most, so that comparing two lists stays linear.
const MOST_PATTERNS: usize = 512;

/// How many bytes of a pattern's literal start it is filed under.
const LONGEST_START: usize = 128;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Permission {
    /// Every host's tools go by Claude Code's names. One tool of a set is `set/member`.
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

    /// All of `tool` if `limit` is nothing but wildcards.
    pub(crate) fn limited(tool: &str, limit: &str) -> Self {
        Self {
            tool: tool.to_owned(),
            limit: (!limit.trim_matches(['*', ' ']).is_empty()).then(|| limit.to_owned()),
        }
    }

    pub(crate) fn is_shell(&self) -> bool {
        matches!(&*self.tool, "Bash" | "PowerShell")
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
