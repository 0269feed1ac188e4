//! `skillwire rules` and `skillwire explain`.

use serde::Serialize;

use crate::checks::settings::unknown_rule;
use crate::checks::{self, Rule};
use crate::model::error::{Error, Result};
use crate::model::finding::Level;

/// A rule, as these commands describe it.
#[derive(Debug, Serialize)]
pub(crate) struct Entry {
    pub(crate) id: &'static str,
    pub(crate) level: Level,
    pub(crate) summary: &'static str,
    pub(crate) protected: bool,
    pub(crate) opt_in: bool,
    pub(crate) covers: &'static [&'static str],
    /// Markdown; only `explain` gives it.
    pub(crate) page: Option<&'static str>,
}

impl Entry {
    fn of(rule: &Rule) -> Self {
        let Rule {
            id,
            level,
            opt_in,
            covers,
            ..
        } = *rule;
        Self {
            id,
            level,
            summary: rule.summary(),
            protected: rule.is_protected(),
            opt_in,
            covers,
            page: None,
        }
    }

    /// `error, protected`.
    pub(crate) fn traits(&self) -> String {
        let traits = [
            Some(self.level.name()),
            self.protected.then_some("protected"),
            self.opt_in.then_some("opt-in"),
        ];
        traits.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

pub(crate) fn rules() -> Vec<Entry> {
    checks::all().map(Entry::of).collect()
}

pub(crate) fn explain(id: &str) -> Result<Entry> {
    // An alert's id may add a band or a level to its rule's, as in `deps/advisory/medium`.
    let of_alert = || checks::find(id.rsplit_once('/')?.0);
    let rule = checks::find(id).or_else(of_alert).ok_or_else(|| {
        let is_a_pattern = || {
            "`explain` takes one rule id, not a pattern. `skillwire rules` lists them all."
                .to_owned()
        };
        Error::Usage(unknown_rule(id, &checks::ids()).unwrap_or_else(is_a_pattern))
    })?;
    Ok(Entry {
        page: Some(rule.doc),
        ..Entry::of(rule)
    })
}
