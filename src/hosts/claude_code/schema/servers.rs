//! The form of MCP servers. The host skips a malformed one in a file of servers, and refuses a plugin whose manifest
//! declares one.

use super::{Defect, Toll, check};
use crate::hosts::common::shape::Shape::{Map, Number, Object, Text, Word};
use crate::hosts::common::shape::{OBJECT, Shape, TEXTS, optional, required};
use crate::syntax::Field;

pub(super) const FILE: Shape = Object(&[optional("mcpServers", OBJECT)]);

const LOCAL: Shape = Object(&[
    required("command", Word),
    optional("args", TEXTS),
    optional("env", Map(&Text)),
    optional("timeout", Number),
]);

const REMOTE: Shape = Object(&[
    required("url", Text),
    optional("headers", Map(&Text)),
    optional("headersHelper", Text),
    optional("oauth", OBJECT),
    optional("timeout", Number),
]);

#[derive(Debug)]
pub(crate) enum ServerProblem<'a> {
    /// The server is this kind of value.
    NotAnObject(&'static str),
    /// It is a map of servers, under a key that is not the one that holds them here.
    Wrapper,
    NoType,
    UnknownType(&'a str),
    Field(Defect),
}

pub(crate) fn problem(server: &Field) -> Option<ServerProblem<'_>> {
    let node = &server.value;
    if !node.is_map() {
        return Some(ServerProblem::NotAnObject(node.kind()));
    }
    let has = |key| node.get(key).is_some();
    let shape = match node.text("type") {
        None if has("command") => &LOCAL,
        None if has("url") => return Some(ServerProblem::NoType),
        None if matches!(&*server.key, "servers" | "mcpServers") => {
            return Some(ServerProblem::Wrapper);
        }
        None | Some("stdio") => &LOCAL,
        Some("http" | "streamable-http" | "sse" | "ws") => &REMOTE,
        Some(other) => return Some(ServerProblem::UnknownType(other)),
    };
    let defects = check(node, shape, Toll::Value);
    defects.into_iter().next().map(ServerProblem::Field)
}
