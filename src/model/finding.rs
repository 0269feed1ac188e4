//! The result of a run. Its serialised form is the public JSON contract, and only grows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fix::{Fix, Suggestion};
use crate::syntax::source::Region;

/// How much a finding matters.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    /// Advice. It is never posted inline or uploaded.
    Note,
    /// A maintainer would want to act.
    Warning,
    /// A host drops or misreads the file, a declared gate is crossed, or it is a security fact.
    Error,
}

impl Level {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// How a finding relates to the change. Only `new` fails a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    New,
    Existing,
    /// The change removes it. Its position is one in the base.
    Fixed,
    Suppressed,
}

/// What renderers need of the line that a finding starts on, so that they read no file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Excerpt {
    /// The line without its line end; of a very long line, the part around the finding.
    pub(crate) text: String,
    /// The bytes of `text` that the finding covers.
    pub(crate) marked: std::ops::Range<usize>,
    /// The finding's columns on this line in UTF-16 units, from 1, as SARIF counts them.
    pub(crate) utf16_columns: std::ops::Range<usize>,
    /// Code scanning's `primaryLocationLineHash`. Only what goes into SARIF has one.
    pub(crate) line_hash: Option<String>,
}

/// One fault, or one thing that a reviewer should know.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Finding {
    pub(crate) rule: &'static str,
    pub(crate) level: Level,
    pub(crate) status: Status,
    pub(crate) path: String,
    #[serde(flatten)]
    pub(crate) region: Region,
    /// The path of the unit that it belongs to.
    pub(crate) unit: Option<String>,
    /// Its identity, which stays the same when lines move or the message is reworded.
    pub(crate) fingerprint: String,
    /// What is wrong and what follows from it. The only markup is the code span.
    pub(crate) message: String,
    /// What to do about it.
    pub(crate) help: Option<String>,
    /// Facts for programs; the keys depend on the rule.
    pub(crate) data: serde_json::Map<String, serde_json::Value>,
    pub(crate) fix: Option<Fix>,
    /// `None` when the file has no readable text.
    #[serde(skip)]
    pub(crate) excerpt: Option<Excerpt>,
    /// The fix as whole lines, when it stays inside the finding's file.
    #[serde(skip)]
    pub(crate) suggestion: Option<Suggestion>,
    #[serde(skip)]
    pub(crate) likeness: Option<Likeness>,
    /// Where its effect shows, if that is elsewhere than its cause.
    #[serde(skip)]
    pub(crate) places: Vec<Line>,
}

/// A line of a file of the head.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) path: String,
    pub(crate) number: usize,
}

/// How many of a finding's places its message names.
pub(crate) const PLACES_IN_MESSAGE: usize = 3;

/// What a gain has in common with the same gain for another host, so that the two are told as one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Likeness {
    /// The root or the named thing that gains.
    pub(crate) holder: String,
    pub(crate) gain: String,
    /// Set if the message starts with the name of a host.
    pub(crate) speaker: Option<&'static str>,
}

impl Finding {
    /// The part of the rule id before the `/`.
    pub(crate) fn family(&self) -> &'static str {
        self.rule
            .split_once('/')
            .map_or(self.rule, |(family, _)| family)
    }
}
