//! The texts that an expression may come to.

use std::collections::BTreeSet;

/// Stands for a part of a text that is not known. It is a letter, so that code with holes still parses.
pub(crate) const HOLE: char = '\u{a66e}';
pub(super) const UNKNOWN: &str = "\u{a66e}";
/// A path in a directory that is made for one run.
pub(super) const TEMPORARY: &str = "/tmp/\u{a66e}";

/// How many texts one expression is followed to.
const MOST: usize = 256;
/// What a text has beyond this many bytes becomes a hole.
const LONGEST: usize = 64 * 1024;

/// Without any, the expression has no value, as `None` has.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Texts {
    each: BTreeSet<String>,
    is_cut_short: bool,
}

impl Texts {
    pub(super) fn one(text: impl Into<String>) -> Self {
        let mut texts = Self::default();
        texts.add(text.into());
        texts
    }

    pub(super) fn unknown() -> Self {
        Self::one(UNKNOWN)
    }

    /// What the variable `name` holds on most machines.
    pub(super) fn of_variable(name: &str) -> Self {
        Self::one(match name {
            "HOME" | "USERPROFILE" => "~",
            "CLAUDE_CONFIG_DIR" => "~/.claude",
            "CODEX_HOME" => "~/.codex",
            "XDG_CONFIG_HOME" => "~/.config",
            "TMPDIR" | "TEMP" | "TMP" | "RUNNER_TEMP" => "/tmp",
            "PWD" | "CLAUDE_PROJECT_DIR" | "CLAUDE_PLUGIN_ROOT" => ".",
            _ => UNKNOWN,
        })
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        self.each.iter().map(String::as_str)
    }

    /// Any one of them, for a word that is taken to have only one.
    pub(super) fn first(&self) -> &str {
        self.iter().find(|it| !it.is_empty()).unwrap_or_default()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.each.is_empty()
    }

    /// Whether something is known of one of them.
    pub(super) fn is_known(&self) -> bool {
        self.iter().any(|text| !text.is_empty() && text != UNKNOWN)
    }

    /// Whether there were more than are kept.
    pub(super) fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// What it costs to copy them, in steps.
    pub(super) fn weight(&self) -> usize {
        self.iter().map(|text| 1 + text.len() / 256).sum()
    }

    pub(super) fn add(&mut self, mut text: String) {
        if text.len() > LONGEST {
            text.truncate(text.floor_char_boundary(LONGEST));
            text.push(HOLE);
        }
        if self.each.len() < MOST {
            self.each.insert(text);
        } else {
            self.is_cut_short |= !self.each.contains(&text);
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.is_cut_short |= other.is_cut_short;
        other.each.into_iter().for_each(|text| self.add(text));
    }

    /// Leaves out what is empty or not known at all.
    pub(super) fn keep_known(&mut self) {
        self.each.retain(|text| !text.is_empty() && text != UNKNOWN);
    }

    /// These or `default`. What a user may give in the place of a default is the user's own choice, and is left out.
    pub(super) fn or(mut self, default: Self) -> Self {
        self.merge(default);
        if self.is_known() {
            self.keep_known();
        }
        self
    }

    pub(super) fn or_unknown(self) -> Self {
        if self.is_empty() {
            Self::unknown()
        } else {
            self
        }
    }

    pub(super) fn map(&self, change: impl Fn(&str) -> String) -> Self {
        let mut changed = Self {
            is_cut_short: self.is_cut_short,
            ..Self::default()
        };
        self.iter().for_each(|text| changed.add(change(text)));
        changed
    }

    /// Each of these with each of `other`. If those are too many, `other` counts as unknown, since hosts and
    /// directories stand on the left.
    pub(super) fn combine(&self, other: &Self, with: impl Fn(&str, &str) -> String) -> Self {
        let bytes = (self.weight() * other.each.len()).max(other.weight() * self.each.len());
        if self.each.len() * other.each.len() > MOST || bytes > 4 * MOST {
            return self.map(|left| with(left, UNKNOWN));
        }
        let mut combined = Self {
            is_cut_short: other.is_cut_short,
            ..Self::default()
        };
        for right in other.iter() {
            combined.merge(self.map(|left| with(left, right)));
        }
        combined
    }

    pub(super) fn then(&self, other: &Self) -> Self {
        self.combine(other, |left, right| match left.ends_with(HOLE) {
            true => [left, right.trim_start_matches(HOLE)].concat(),
            false => [left, right].concat(),
        })
    }

    /// As paths. One that starts at the home directory takes the place of what is before it.
    pub(super) fn join(&self, other: &Self) -> Self {
        self.combine(other, |dir, rest| {
            if dir.is_empty() || rest.starts_with('~') {
                return rest.to_owned();
            }
            format!(
                "{}/{}",
                dir.trim_end_matches('/'),
                rest.trim_start_matches('/')
            )
        })
    }

    /// The directories that hold these paths.
    pub(super) fn parents(&self) -> Self {
        self.map(|path| match path.trim_end_matches('/').rsplit_once('/') {
            Some((dir, _)) => dir.to_owned(),
            None => UNKNOWN.to_owned(),
        })
    }
}
