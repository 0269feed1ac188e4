//! How much a gain matters, and what kind of thing it is. Both are public, as `data.risk` and `data.ability`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::finding::Finding;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Risk {
    /// Little beyond what the holder had, or what the host gives by default.
    Low,
    /// Neither low nor high.
    Medium,
    /// Any command unasked, no sandbox, a lost guard, a destructive or publishing approval, a new unattended
    /// command, or credentials.
    High,
}

impl Risk {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }

    /// `None` for a finding that is no power.
    pub(in crate::checks) fn of(finding: &Finding) -> Option<Self> {
        Self::deserialize(finding.data.get("risk")?).ok()
    }
}

/// How many of a list's `high` entries a message names. More would not fit in a comment.
pub(super) const MOST_NAMED: usize = 100;

/// How many entries of a list to name: `usual`, or more so that no `high` one is only counted. The list has its
/// gravest entries first.
pub(super) fn named(risks: impl Iterator<Item = Risk>, usual: usize) -> usize {
    let high = risks.filter(|risk| *risk == Risk::High).count();
    high.clamp(usual, MOST_NAMED)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum AbilityKind {
    Shell,
    Edit,
    Read,
    Network,
    Secret,
    Delegate,
    Tool,
    Mode,
    Hook,
    Guard,
    /// One that runs with nobody asked, and is no hook or server.
    Command,
    Server,
    Source,
    Sandbox,
    Environment,
    /// What an agent starts with, and for how long it runs.
    Session,
    Trigger,
    /// Packages are fetched while code runs.
    Install,
    /// An executable, an archive or bytecode.
    Binary,
}

impl AbilityKind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Shell => "shell",
            Self::Edit => "edit",
            Self::Read => "read",
            Self::Network => "network",
            Self::Secret => "secret",
            Self::Delegate => "delegate",
            Self::Tool => "tool",
            Self::Mode => "mode",
            Self::Hook => "hook",
            Self::Guard => "guard",
            Self::Command => "command",
            Self::Server => "server",
            Self::Source => "source",
            Self::Sandbox => "sandbox",
            Self::Environment => "environment",
            Self::Session => "session",
            Self::Trigger => "trigger",
            Self::Install => "install",
            Self::Binary => "binary",
        }
    }
}
