//! What was not checked, and where the facts from outside came from.

use schemars::JsonSchema;
use serde::Serialize;

/// Something that could not be read or reached. It never reads as clean.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub(crate) struct Gap {
    pub(crate) kind: &'static str,
    /// Whether another run may get through, as after an outage. Such a gap makes the verdict `incomplete`.
    pub(crate) transient: bool,
    pub(crate) path: Option<String>,
    pub(crate) reason: String,
    /// A command that would check it.
    pub(crate) command: Option<String>,
}

impl Gap {
    /// A gap that stays until someone changes the repository or the command.
    pub(crate) fn lasting(kind: &'static str, reason: impl Into<String>) -> Self {
        Self {
            kind,
            transient: false,
            path: None,
            reason: reason.into(),
            command: None,
        }
    }

    pub(crate) fn transient(kind: &'static str, reason: impl Into<String>) -> Self {
        Self {
            transient: true,
            ..Self::lasting(kind, reason)
        }
    }

    pub(crate) fn at(self, path: impl Into<String>) -> Self {
        Self {
            path: Some(path.into()),
            ..self
        }
    }

    pub(crate) fn command(self, command: impl Into<String>) -> Self {
        Self {
            command: Some(command.into()),
            ..self
        }
    }
}

/// The source and age of facts from outside the repository.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub(crate) struct Provenance {
    pub(crate) name: String,
    pub(crate) state: SourceState,
    pub(crate) age_seconds: Option<u64>,
    pub(crate) error: Option<String>,
}

/// How a source was read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SourceState {
    /// From files on this machine.
    Local,
    /// Fetched during this run.
    Live,
    /// From the cache, and recent enough to need no request.
    Cached,
    /// From the cache, because the request for newer facts failed or the run is offline.
    RefreshFailed,
    /// Not read at all.
    Unavailable,
}
