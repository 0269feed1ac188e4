//! MCP and language servers in the shape that most hosts share: `{name: {command, args, env, url, headers}}`.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::commands::Commands;
use super::fields::canonical;
use crate::model::grant::{Address, Given, Server, ServerKind, Trigger};
use crate::model::unit::Location;
use crate::syntax::{Field, Node, Source, Span, one_or_many};
use crate::text::address::host_of;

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
            servers.push(server(source, field, kind, commands));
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

fn server(
    source: &Arc<Source>,
    field: &Field,
    kind: ServerKind,
    commands: &Commands<'_>,
) -> Server {
    let at = |span| Location::Text(Arc::clone(source), span);
    let (name, node) = (field.key.to_string(), &field.value);
    let trigger = match kind {
        ServerKind::Language => Trigger::LanguageServer(name.clone()),
        _ => Trigger::McpServer(name.clone()),
    };
    let address = node.get("url").and_then(|url| {
        let text = url.as_str()?;
        Some(Address {
            host: host_of(text).to_owned(),
            is_unencrypted: text.starts_with("http:"),
            location: at(url.span),
        })
    });
    let helper = node.get("headersHelper");
    Server {
        launch: commands.of_node(trigger, source, node),
        address,
        helper: helper.and_then(|helper| {
            commands.of_node(Trigger::HeadersHelper(name.clone()), source, helper)
        }),
        given: given(source, node),
        ..bare(&name, kind, at(field.key_span))
    }
}

fn given(source: &Arc<Source>, server: &Node) -> Vec<Given> {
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
    let maps = ["env", "headers"]
        .into_iter()
        .filter_map(|key| server.get(key));
    for field in maps.flat_map(Node::effective_fields) {
        let name = field.key.to_uppercase();
        let value = canonical(&field.value);
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        if has(&STEERING_WORDS) {
            give(format!("{name}={value}"), &field.key, field.key_span);
        } else if has(&SECRET_WORDS) && !value.contains("${") {
            give(name.to_string(), &field.key, field.key_span);
        } else {
            for variable in variables(&value) {
                give(format!("${variable}"), variable, field.key_span);
            }
        }
    }
    if let Some(url) = server.get("url") {
        for variable in variables(url.as_str().unwrap_or_default()) {
            give(format!("${variable}"), variable, url.span);
        }
    }
    found
}

/// The user's variables that `text` expands.
fn variables(text: &str) -> impl Iterator<Item = &str> {
    let inner = text
        .split("${")
        .skip(1)
        .filter_map(|rest| rest.split('}').next()?.split(":-").next());
    // Copilot writes `${{ secrets.NAME }}`.
    let names = inner.map(|name| name.trim_matches(['{', ' ']));
    names.filter(|name| !name.starts_with("CLAUDE_PLUGIN_") && *name != "CLAUDE_PROJECT_DIR")
}
