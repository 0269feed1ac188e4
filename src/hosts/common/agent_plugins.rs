//! Agent Plugins 1.0: the `plugin.json` at a plugin's root that Codex, Copilot and Cursor all read.

use super::fields::Fields;
use super::file_reader::FileReader;
use super::host_file::{HostFile, JSON};
use super::plugin_layout::{Component, PluginLayout};
use super::server_table::{self, ServerDialect, TEXT_MAP};
use super::servers::ServerKeys;
use super::shape::Shape::{Closed, Object, OneOf, Text, Word};
use super::shape::{OBJECT, Shape, TEXTS, optional, required};
use crate::hosts::Host;
use crate::model::files::Files;
use crate::model::objection::Response;
use crate::model::unit::Kind;
use crate::syntax::Field;
use crate::text::address::host_of;
use crate::text::paths;

const REJECTS: Response = Response::drops("reject[s] the plugin");
const NO_SERVERS: Response = Response::drops("start[s] none of the plugin's servers");

pub(super) const MANIFEST: HostFile =
    HostFile::new("plugin.json", Kind::Plugin, JSON, manifest).if_unparsed(REJECTS);

pub(crate) static LAYOUT: PluginLayout = PluginLayout {
    manifests: &[MANIFEST],
    components: &[Component::fixed(&[HostFile::new(
        "mcp.json",
        Kind::Mcp,
        JSON,
        servers,
    )
    .if_unparsed(NO_SERVERS)])],
    names_skills: false,
    needs_dot: false,
};

const MANIFEST_SHAPE: Shape = Object(&[
    required("name", Word),
    optional("version description homepage repository license", Text),
    optional("author", Closed(&[optional("name email url", Text)])),
    optional("keywords", TEXTS),
]);

const FILE_SHAPE: Shape = Closed(&[required("$schema", Text), required("mcpServers", OBJECT)]);

const SERVERS: ServerDialect = ServerDialect {
    keys: ServerKeys {
        naming: &[],
        expands: |_| Vec::new(),
        ..ServerKeys::USUAL
    },
    shape: &Closed(&[
        required("type", OneOf("stdio streamable-http sse")),
        optional("command cwd url", Word),
        optional("args", TEXTS),
        optional("env headers", TEXT_MAP),
    ]),
    refuses,
    ..ServerDialect::USUAL
};

/// Whether `dir` has such a manifest. It is known by its schema, even where it does not parse.
pub(in crate::hosts) fn is_at(files: &dyn Files, dir: &str) -> bool {
    struct HasManifest(bool);
    let path = paths::join(dir, MANIFEST.path);
    let names_the_schema = || {
        let source = files.text(&path);
        HasManifest(source.is_ok_and(|source| source.text.contains("agent-plugins.org/schemas/")))
    };
    !paths::name(dir).starts_with('.')
        && files.kind(&path).is_some()
        && files.memo().of(&path, names_the_schema).0
}

/// The directories in which the plugin in `dir` keeps what only one host takes. The format does not say what is in them.
pub(in crate::hosts) fn vendor_directories(files: &dyn Files, dir: &str) -> Vec<(String, Host)> {
    let vendors = [
        ("com.github", Host::Copilot),
        ("com.openai", Host::Codex),
        ("com.cursor", Host::Cursor),
    ];
    if !is_at(files, dir) {
        return Vec::new();
    }
    let of_vendor = |name: &str| vendors.iter().find(|(domain, _)| name.starts_with(domain));
    let entries = files.list(dir);
    entries
        .iter()
        .filter_map(|entry| Some((entry.name.to_string(), of_vendor(&entry.name)?.1)))
        .collect()
}

fn manifest(file: &mut FileReader<'_>) {
    file.expect(&MANIFEST_SHAPE, REJECTS);
    file.check_name(
        |name| !name.is_empty() && !is_a_name(name),
        "is not a name that the format takes",
        REJECTS,
        "Use up to 64 small letters and digits, with a single `-` or `.` between them.",
    );
    let may_grant = |vendor: &Field| {
        [
            "hooks",
            "mcpServers",
            "apps",
            "agents",
            "commands",
            "extensions",
        ]
        .iter()
        .any(|key| vendor.value.get(key).is_some())
    };
    if file.fields().inside("extensions").any(may_grant) {
        file.leave_unread("the format does not say what a host does with `extensions`");
    }
    for key in ["skills", "agents", "commands", "hooks", "mcpServers"] {
        let help = "Put skills in `skills`, servers in `mcp.json`, and what only one host takes under `extensions`.";
        file.ignore(key, "is no key of an Agent Plugins manifest", help);
    }
}

fn is_a_name(name: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    name.len() <= 64
        && name.starts_with(is_plain)
        && name.ends_with(is_plain)
        && name.chars().all(|c| is_plain(c) || ".-".contains(c))
        && !name.contains("--")
        && !name.contains("..")
}

fn servers(file: &mut FileReader<'_>) {
    file.expect(&FILE_SHAPE, NO_SERVERS);
    if let Some(table) = file.tree.get("mcpServers") {
        server_table::read(file, table, &SERVERS);
    }
}

fn refuses(server: &Fields<'_>) -> Option<&'static str> {
    let is_one_word = |command: &str| {
        !command.contains([' ', '$']) && (command.starts_with("./") || !command.contains('/'))
    };
    let is_local = |url| {
        ["localhost", "127.", "[::1]"]
            .iter()
            .any(|start| host_of(url).starts_with(start))
    };
    match (server.text("command"), server.text("url")) {
        (Some(command), _) if !is_one_word(command) => {
            Some("has a `command` that is not one bare word or a path that starts with `./`")
        }
        (_, Some(url)) if url.starts_with("http:") && !is_local(url) => {
            Some("has an address that is not encrypted")
        }
        _ => None,
    }
}
