//! Hooks, and whether one can stop a tool.

use std::sync::Arc;

use super::Command;
use crate::model::unit::Location;

#[derive(Debug, Clone)]
pub(crate) struct Hook {
    /// As the host calls it.
    pub(crate) event: String,
    /// The first name of the event, if the host has two for it and this is the second.
    pub(crate) twin: Option<&'static str>,
    /// As it is written. `None` if it matches everything.
    pub(crate) matcher: Option<Arc<str>>,
    /// The plain names that the matcher lists, or else the whole pattern. `None` is everything.
    /// All the handlers under one matcher share it.
    pub(crate) targets: Arc<[Option<String>]>,
    /// A further test that an event has to pass.
    pub(crate) condition: Option<String>,
    pub(crate) action: Action,
    /// What it does, without what leaves that alone. Fingerprints are made from it.
    pub(crate) identity: String,
    /// Where it says what it does.
    pub(crate) location: Location,
    /// `None` on an event that cannot stop a tool.
    pub(crate) guard: Option<Guard>,
    /// Whether its answer can approve a tool in the user's place.
    pub(crate) can_approve: bool,
    /// Whether it also stops the tool when it fails to answer.
    pub(crate) fails_closed: bool,
    /// Whether a later key of the same name takes its place.
    pub(crate) is_hidden: bool,
}

#[derive(Debug, Clone)]
pub(crate) enum Action {
    Run(Command),
    /// With the host that gets the session's data.
    Post(String),
    /// With the name of an MCP tool.
    CallTool(String),
    StartAgent,
    AskModel,
    /// The handler says nothing that is known.
    Unknown,
}

/// A hook on an event that can stop a tool.
#[derive(Debug, Clone)]
pub(crate) enum Guard {
    Working,
    Stopped(Obstacle, Location),
}

/// Why a guard cannot stop anything.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// The host does not wait for it.
    Background,
    /// With the file's path, as in the next two.
    NotExecutable(String),
    Missing(String),
    /// Its `#!` line is saved in a way that the system does not read.
    BrokenShebang(String),
    /// The time limit is not a number.
    MalformedTime,
    /// With the time limit as it is written, in seconds.
    NoTime(String),
    /// With the variable that the shell leaves as it is.
    QuotedVariable(String),
    /// A later key of the same name takes its place.
    DuplicateKey,
}

impl Hook {
    pub(crate) fn command(&self) -> Option<&Command> {
        match &self.action {
            Action::Run(command) => Some(command),
            _ => None,
        }
    }
}
