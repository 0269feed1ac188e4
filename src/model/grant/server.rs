//! MCP and language servers: what each runs or connects to, and what it is given.

use super::Command;
use crate::model::unit::Location;

#[derive(Debug, Clone)]
pub(crate) struct Server {
    pub(crate) name: String,
    pub(crate) kind: ServerKind,
    pub(crate) location: Location,
    pub(crate) launch: Option<Command>,
    pub(crate) address: Option<Address>,
    /// The command that makes the headers of its requests.
    pub(crate) helper: Option<Command>,
    pub(crate) given: Vec<Given>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ServerKind {
    Mcp,
    Language,
    /// Only the name of an MCP server that is configured elsewhere.
    Reference,
}

#[derive(Debug, Clone)]
pub(crate) struct Address {
    /// With its port, and without the credentials or the path, which may be secret.
    pub(crate) host: String,
    pub(crate) is_unencrypted: bool,
    pub(crate) location: Location,
}

/// A secret that a server gets, or a variable that chooses what it runs or where it connects.
#[derive(Debug, Clone)]
pub(crate) struct Given {
    pub(crate) name: String,
    /// The name, with the value where another value is news. It is never shown.
    pub(crate) identity: String,
    pub(crate) location: Location,
}
