//! The `[rules]` and `[[ignore]]` tables.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::{ConfigError, Patterns};
use crate::model::finding::Level;
use crate::text::phrase::{self, code};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Setting {
    Off,
    Note,
    Warning,
    Error,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct RuleLevels(
    #[schemars(with = "BTreeMap<String, Setting>")] BTreeMap<Spanned<String>, Setting>,
);

impl RuleLevels {
    /// What the most exact entry says of a rule: `Some(None)` switches it off.
    pub(crate) fn of(&self, rule: &str) -> Option<Option<Level>> {
        let (_, setting) = self.most_exact(rule)?;
        Some(match setting {
            Setting::Off => None,
            Setting::Note => Some(Level::Note),
            Setting::Warning => Some(Level::Warning),
            Setting::Error => Some(Level::Error),
        })
    }

    /// The key of the entry that decides about a rule.
    pub(crate) fn entry_for(&self, rule: &str) -> Option<&str> {
        Some(self.most_exact(rule)?.0.get_ref())
    }

    fn most_exact(&self, rule: &str) -> Option<(&Spanned<String>, &Setting)> {
        let entries = self
            .0
            .iter()
            .filter(|(pattern, _)| selects(pattern.get_ref(), rule));
        entries.max_by_key(|(pattern, _)| (pattern.get_ref() == rule, pattern.get_ref().len()))
    }

    pub(super) fn named(&self) -> impl Iterator<Item = &Spanned<String>> {
        self.0.keys()
    }
}

/// Findings to report as `suppressed`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ignore {
    /// A rule id, or a pattern such as `script/*`.
    #[schemars(with = "String")]
    pub(super) rule: Spanned<String>,
    /// The files or units that it applies to, in gitignore syntax. By default, all.
    path: Option<Patterns>,
    /// Why these findings are accepted.
    #[expect(dead_code, reason = "it is there for the people who read the file")]
    reason: Option<String>,
}

impl Ignore {
    pub(crate) fn rule(&self) -> &str {
        self.rule.get_ref()
    }

    /// `None` is everywhere.
    pub(crate) fn paths(&self) -> Option<&Patterns> {
        self.path.as_ref()
    }

    pub(crate) fn covers(&self, rule: &str, paths: &[&str]) -> bool {
        selects(self.rule.get_ref(), rule)
            && self
                .path
                .as_ref()
                .is_none_or(|patterns| paths.iter().any(|path| patterns.matches(path, false)))
    }
}

/// Whether `pattern`, a rule id or the start of one followed by `*`, names `rule`.
pub(crate) fn selects(pattern: &str, rule: &str) -> bool {
    pattern
        .strip_suffix('*')
        .map_or(pattern == rule, |start| rule.starts_with(start))
}

pub(super) fn validate(pattern: &Spanned<String>, rule_ids: &[&str]) -> Result<(), ConfigError> {
    unknown_rule(pattern.get_ref(), rule_ids).map_or(Ok(()), |mistake| {
        Err(ConfigError::new(pattern.span(), mistake))
    })
}

/// What to tell someone whose `pattern` names none of the rules.
pub(crate) fn unknown_rule(pattern: &str, rule_ids: &[&str]) -> Option<String> {
    if rule_ids.iter().any(|id| selects(pattern, id)) {
        return None;
    }
    let families: Vec<_> = rule_ids
        .iter()
        .filter_map(|id| Some(format!("{}/*", id.split_once('/')?.0)))
        .collect();
    let names_a_family = pattern.ends_with(['*', '/']) || !pattern.contains(['/', '-']);
    let candidates = if names_a_family {
        families.iter().map(String::as_str).collect()
    } else {
        rule_ids.to_vec()
    };
    let without_family = rule_ids
        .iter()
        .copied()
        .find(|id| id.split_once('/').is_some_and(|(_, name)| name == pattern));
    let nearest = code(
        without_family
            .or_else(|| phrase::nearest(pattern, candidates))
            .unwrap_or_default(),
    );
    Some(format!(
        "unknown rule {}. Did you mean {nearest}? `skillwire rules` lists them all.",
        code(pattern)
    ))
}
