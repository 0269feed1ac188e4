//! A table of MCP servers in the form of any host but Claude Code, with each server's own approvals and limits.

use super::fields::Fields;
use super::file_reader::FileReader;
use super::servers::{self, ServerKeys};
use super::settings::{self, Key};
use super::shape::Shape::{Map, Object, Text, Word};
use super::shape::{self, OBJECT, Shape, TEXTS, optional};
use crate::model::grant::{Grants, ServerKind};
use crate::model::objection::{Ground, Response};
use crate::syntax::{Field, Node};
use crate::text::phrase::code;

pub(in crate::hosts) const SKIPS: Response = Response::skips("skip[s] the server");

/// The keys under which some host keeps its servers.
const TABLES: [&str; 4] = ["mcpServers", "servers", "mcp_servers", "mcp"];

const USUAL_SHAPE: Shape = Object(&[
    optional("command url", Word),
    optional("args", TEXTS),
    optional("env headers", OBJECT),
]);

/// How one host writes servers.
pub(in crate::hosts) struct ServerDialect {
    pub(in crate::hosts) kind: ServerKind,
    pub(in crate::hosts) keys: ServerKeys,
    pub(in crate::hosts) shape: &'static Shape,
    /// What else it minds in a server, as a predicate.
    pub(in crate::hosts) refuses: fn(&Fields<'_>) -> Option<&'static str>,
    pub(in crate::hosts) malformed: Response,
    /// The key and the value that keep it from starting a server.
    pub(in crate::hosts) off: Option<(&'static str, bool)>,
    /// Whether `enabled` alone switches a server that the user declares. The host takes a malformed server that has
    /// the key for such an entry.
    pub(in crate::hosts) takes_bare_switch: bool,
    pub(in crate::hosts) limits: &'static [Key],
}

impl ServerDialect {
    pub(in crate::hosts) const USUAL: Self = Self {
        kind: ServerKind::Mcp,
        keys: ServerKeys::USUAL,
        shape: &USUAL_SHAPE,
        refuses: |_| None,
        malformed: SKIPS,
        off: None,
        takes_bare_switch: false,
        limits: &[],
    };
}

pub(in crate::hosts) const TEXT_MAP: Shape = Map(&Text);

/// Reads the servers at `key`, and says so if there are some under another host's key.
pub(in crate::hosts) fn read_at(file: &mut FileReader<'_>, key: &str, dialect: &ServerDialect) {
    for other in TABLES.iter().filter(|other| **other != key) {
        if file.tree.get(other).is_some_and(holds_servers) {
            file.ignore(
                other,
                "is another host's key for servers",
                &format!("Write {}.", code(key)),
            );
        }
    }
    if let Some(table) = file.fields().with_dotted_keys().get(key)
        && file.expect_in(table, key, &OBJECT, dialect.malformed)
    {
        read(file, table, dialect);
    }
}

/// The same for a file that may also hold its servers bare.
pub(in crate::hosts) fn read_file(file: &mut FileReader<'_>, dialect: &ServerDialect) {
    match file.tree.get("mcpServers") {
        None if holds_servers(file.tree) => read(file, file.tree, dialect),
        _ => read_at(file, "mcpServers", dialect),
    }
}

fn holds_servers(table: &Node) -> bool {
    let is_a_server = |field: &Field| {
        ["command", "url", "httpUrl"]
            .iter()
            .any(|key| field.value.get(key).is_some_and(|it| !it.is_map()))
    };
    table.fields().iter().any(is_a_server)
}

pub(in crate::hosts) fn read(file: &mut FileReader<'_>, table: &Node, dialect: &ServerDialect) {
    let commands = file.commands();
    for field in table
        .effective_fields()
        .filter(|field| !field.key.starts_with(['$', '_']) || field.value.is_map())
    {
        let fields = file.fields().of_part(&field.value, field.key_span);
        let is_off = dialect
            .off
            .is_some_and(|(key, off)| field.value.get(key).and_then(Node::as_bool) == Some(off));
        if is_skipped(file, field, &fields, dialect) || is_off {
            continue;
        }
        let server = servers::server(file.source, field, dialect.kind, &dialect.keys, &commands);
        if !dialect.limits.is_empty() {
            let launch = server.launch.as_ref().map(|launch| &launch.identity);
            let likeness = launch.or(server.address.as_ref().map(|address| &address.host));
            let grants = Grants {
                settings: settings::read(&fields, dialect.limits),
                ..Grants::none(fields.top())
            };
            file.part(
                "server",
                &server.name,
                likeness.unwrap_or(&server.name),
                grants,
            );
        }
        file.grants.servers.push(server);
    }
}

fn is_skipped(
    file: &mut FileReader<'_>,
    server: &Field,
    fields: &Fields<'_>,
    dialect: &ServerDialect,
) -> bool {
    let is_reachable = fields.has("command") || dialect.keys.address(&server.value).is_some();
    let response = match dialect.takes_bare_switch
        && server
            .value
            .get("enabled")
            .and_then(Node::as_bool)
            .is_some()
    {
        true if server.value.fields().len() == 1 => return true,
        true => SKIPS,
        false => dialect.malformed,
    };
    let objection = if let Some(mismatch) = shape::check(&server.value, dialect.shape).first() {
        file.mismatch(mismatch, &server.key, response)
    } else {
        let slip = match (dialect.refuses)(fields) {
            Some(slip) => slip,
            None if !is_reachable => "has neither a `command` nor a `url`",
            None => return false,
        };
        let what = format!("The server {} {slip}.", code(&server.key));
        let objection = file.object(Ground::Server, server.key_span, what, response);
        objection.help("Correct the server, or remove it.")
    };
    objection.about(&*server.key).ground = Ground::Server;
    file.skips_the_last()
}
