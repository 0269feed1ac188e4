//! MCP and language servers in the shape that most hosts share: `{name: {command, args, env, url, headers}}`.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::commands::Commands;
use super::fields::canonical;
use crate::model::grant::{Address, Given, Server, ServerKind, Trigger};
use crate::model::unit::Location;
use crate::syntax::{Field, Node, Source, Span, one_or_many};
use crate::text::address::host_of;
use crate::text::phrase::lists;

/// Parts of the name of a variable or a header that holds a secret.
const SECRET_WORDS: [&str; 7] = [
    "TOKEN",
    "KEY",
    "SECRET",
    "PASSW",
    "AUTH",
    "CREDENTIAL",
    "COOKIE",
];

/// Parts of the name of a variable that chooses what runs, or where it connects.
const STEERING_WORDS: [&str; 10] = [
    "PATH",
    "NODE_OPTIONS",
    "PRELOAD",
    "DYLD_",
    "BASH_ENV",
    "URL",
    "HOST",
    "PROXY",
    "REGISTRY",
    "ENDPOINT",
];

/// Which keys of a server hold what.
pub(in crate::hosts) struct ServerKeys {
    /// Maps of variables or headers.
    pub(in crate::hosts) maps: &'static [&'static str],
    pub(in crate::hosts) addresses: &'static [&'static str],
    /// Keys whose values are the names of the user's variables, or of a file of them.
    pub(in crate::hosts) naming: &'static [&'static str],
    /// The user's variables that a value expands.
    pub(in crate::hosts) expands: fn(&str) -> Vec<&str>,
    pub(in crate::hosts) helper: Option<&'static str>,
    /// Whether `command` may be a list, and `cwd` says where it runs.
    pub(in crate::hosts) is_loose: bool,
}

impl ServerKeys {
    const CLAUDE_CODE: Self = Self {
        maps: &["env", "headers"],
        addresses: &["url"],
        naming: &[],
        expands: variables,
        helper: Some("headersHelper"),
        is_loose: false,
    };

    pub(in crate::hosts) const USUAL: Self = Self {
        naming: &["envFile"],
        expands: editor_variables,
        helper: None,
        is_loose: true,
        ..Self::CLAUDE_CODE
    };

    pub(in crate::hosts) fn address<'n>(&self, server: &'n Node) -> Option<&'n Node> {
        self.addresses.iter().find_map(|key| server.get(key))
    }
}

/// The servers in `node`: a map of them, the name of one, or a list of either.
pub(in crate::hosts) fn read(
    source: &Arc<Source>,
    node: &Node,
    kind: ServerKind,
    commands: &Commands<'_>,
) -> Vec<Server> {
    let mut servers = Vec::new();
    for item in one_or_many(node) {
        if let Some(name) = item.as_str() {
            let location = Location::Text(Arc::clone(source), item.span);
            servers.push(bare(name, ServerKind::Reference, location));
        }
        for field in item.effective_fields().filter(|field| field.value.is_map()) {
            servers.push(server(
                source,
                field,
                kind,
                &ServerKeys::CLAUDE_CODE,
                commands,
            ));
        }
    }
    servers
}

fn bare(name: &str, kind: ServerKind, location: Location) -> Server {
    Server {
        name: name.to_owned(),
        kind,
        location,
        launch: None,
        address: None,
        helper: None,
        given: Vec::new(),
    }
}

pub(super) fn server(
    source: &Arc<Source>,
    field: &Field,
    kind: ServerKind,
    keys: &ServerKeys,
    commands: &Commands<'_>,
) -> Server {
    let at = |span| Location::Text(Arc::clone(source), span);
    let (name, node) = (field.key.to_string(), &field.value);
    let trigger = match kind {
        ServerKind::Language => Trigger::LanguageServer(name.clone()),
        _ => Trigger::McpServer(name.clone()),
    };
    let address = keys.address(node).and_then(|url| {
        let text = url.as_str()?;
        Some(Address {
            host: host_of(text).to_owned(),
            is_unencrypted: text.starts_with("http:"),
            location: at(url.span),
        })
    });
    let helper = keys.helper.and_then(|key| node.get(key));
    let in_place = commands.in_directory(node.text("cwd").filter(|_| keys.is_loose));
    let launch = match node.get("command") {
        Some(list) if keys.is_loose && !list.items().is_empty() => {
            in_place.of_list(trigger, source, list)
        }
        _ => in_place.of_node(trigger, source, node),
    };
    Server {
        launch,
        address,
        helper: helper.and_then(|helper| {
            commands.of_node(Trigger::HeadersHelper(name.clone()), source, helper)
        }),
        given: given(source, node, keys),
        ..bare(&name, kind, at(field.key_span))
    }
}

fn given(source: &Arc<Source>, server: &Node, keys: &ServerKeys) -> Vec<Given> {
    let mut found = Vec::new();
    let mut seen = FxHashSet::default();
    let mut give = |identity: String, name: &str, span: Span| {
        if seen.insert(identity.clone()) {
            let location = Location::Text(Arc::clone(source), span);
            found.push(Given {
                name: name.to_owned(),
                identity,
                location,
            });
        }
    };
    let maps = keys.maps.iter().filter_map(|key| server.get(key));
    for field in maps.flat_map(Node::effective_fields) {
        let name = field.key.to_uppercase();
        let value = canonical(&field.value);
        let expanded = (keys.expands)(&value);
        let is_written_out = expanded.is_empty() && !value.contains("${");
        if steers(&name) {
            give(format!("{name}={value}"), &field.key, field.key_span);
        } else if is_written_out && SECRET_WORDS.iter().any(|word| name.contains(word)) {
            give(name.to_string(), &field.key, field.key_span);
        } else {
            for variable in expanded {
                give(format!("${variable}"), variable, field.key_span);
            }
        }
    }
    if let Some(url) = keys.address(server) {
        for variable in (keys.expands)(url.as_str().unwrap_or_default()) {
            give(format!("${variable}"), variable, url.span);
        }
    }
    for value in keys.naming.iter().filter_map(|key| server.get(key)) {
        let of_map = value.fields().iter().map(|field| &field.value);
        for node in one_or_many(value).iter().chain(of_map) {
            if let Some(variable) = node.as_str().or(node.text("name")) {
                give(format!("${variable}"), variable, node.span);
            }
        }
    }
    found
}

/// Whether a variable of this name, in capitals, chooses what runs or where it connects.
pub(super) fn steers(name: &str) -> bool {
    STEERING_WORDS.iter().any(|word| name.contains(word))
}

/// The user's variables that `text` expands.
fn variables(text: &str) -> Vec<&str> {
    let inner = text
        .split("${")
        .skip(1)
        .filter_map(|rest| rest.split('}').next()?.split(":-").next());
    // Copilot writes `${{ secrets.NAME }}`.
    let names = inner.map(|name| name.trim_matches(['{', ' ']));
    names
        .filter(|name| !name.starts_with("CLAUDE_PLUGIN_") && *name != "CLAUDE_PROJECT_DIR")
        .collect()
}

/// The same where `${env:NAME}` is one too, and the others stand for directories.
pub(in crate::hosts) fn editor_variables(text: &str) -> Vec<&str> {
    const DIRECTORIES: &str = "workspaceFolder workspaceFolderBasename workspacePath userHome pathSeparator / extensionPath \
        PLUGIN_ROOT PLUGIN_DATA CURSOR_PLUGIN_ROOT";
    let names = variables(text)
        .into_iter()
        .filter(|name| !lists(DIRECTORIES, name));
    names
        .map(|name| name.strip_prefix("env:").unwrap_or(name))
        .collect()
}
