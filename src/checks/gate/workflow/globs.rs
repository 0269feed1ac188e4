//! GitHub's filter patterns, and whether a list of them matches all that another pattern does.
//!
//! That is tried on samples: paths that the pattern matches, with a name that no pattern spells out in the place of
//! each wildcard.

use std::cell::OnceCell;

use regex::RegexSet;
use rustc_hash::FxHashSet;

/// In a longer list, a pattern covers only its equal.
const MOST_PATTERNS: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Globs {
    pub(super) entries: Vec<String>,
    written: FxHashSet<String>,
    compiled: OnceCell<Option<RegexSet>>,
}

impl Globs {
    pub(super) fn new(entries: Vec<String>) -> Self {
        Self {
            written: entries.iter().cloned().collect(),
            entries,
            compiled: OnceCell::new(),
        }
    }

    /// An exception, which begins with `!`, is covered by exceptions alone.
    pub(super) fn covers(&self, pattern: &str) -> bool {
        if self.written.contains(pattern) {
            return true;
        }
        let Some(compiled) = self.compiled.get_or_init(|| self.compile()) else {
            return false;
        };
        let (sign, pattern) = signed(pattern);
        // A class and a repetition are read as a wildcard, which matches no less.
        let pattern = match pattern.find(['[', '?', '+', '\\']) {
            Some(at) => format!(
                "{}**",
                pattern[..at]
                    .rsplit_once('/')
                    .map_or(String::new(), |(folder, _)| format!("{folder}/"))
            ),
            None => pattern.to_owned(),
        };
        [("", "*"), ("*/*/", "*/*/*")]
            .iter()
            .all(|(folders, anything)| {
                let sample = pattern
                    .replace("**/", folders)
                    .replace("**", anything)
                    .replace('*', "\u{1}");
                compiled.is_match(&format!("{sign}{sample}"))
            })
    }

    /// Whether it matches `name`, and makes no exception for it.
    pub(super) fn lists(&self, name: &str) -> bool {
        self.covers(name) && !self.covers(&format!("!{name}"))
    }

    fn compile(&self) -> Option<RegexSet> {
        let translate = |entry: &String| {
            let (sign, pattern) = signed(entry);
            let pattern = regex::escape(pattern)
                .replace(r"\*\*/", "(?:.*/)?")
                .replace(r"\*\*", ".*")
                .replace(r"\*", "[^/]*");
            format!("^{sign}{pattern}$")
        };
        (self.entries.len() <= MOST_PATTERNS)
            .then(|| RegexSet::new(self.entries.iter().map(translate)).ok())?
    }
}

fn signed(pattern: &str) -> (char, &str) {
    pattern
        .strip_prefix('!')
        .map_or(('=', pattern), |rest| ('!', rest))
}
