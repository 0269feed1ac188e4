//! The edits that clear a finding.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::syntax::source::Region;

/// Edits that clear a finding.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct Fix {
    pub(crate) title: String,
    /// Whether `--fix` applies it. Other fixes need a person's judgement, and are only suggested.
    pub(crate) safe: bool,
    /// They are in the finding's file, but for those of a `stale/` or `release/` finding, which may be in others.
    pub(crate) edits: Vec<Edit>,
    /// A new path for the finding's file.
    pub(crate) rename_to: Option<String>,
    /// For each file that it edits or renames, the checksum of the text that its edits count their lines in.
    #[serde(skip)]
    pub(crate) made_for: BTreeMap<String, u64>,
    /// Whether it mends only some of the finding's places.
    #[serde(skip)]
    pub(crate) is_partial: bool,
}

/// Text that replaces a region.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct Edit {
    pub(crate) path: String,
    #[serde(flatten)]
    pub(crate) region: Region,
    pub(crate) text: String,
}

/// A fix in the form that a review comment takes: whole lines for whole lines.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Suggestion {
    pub(crate) line: usize,
    /// The last line that is replaced.
    pub(crate) end_line: usize,
    /// The new lines, without their line ends.
    pub(crate) lines: Vec<String>,
}
