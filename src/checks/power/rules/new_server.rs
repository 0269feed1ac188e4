use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::Holder::{OpenAi, Plugin, Settings};
use super::fields::{canonical, plain_command, shown_command};
use super::gain::{Gain, Sides};
use super::watch::When::{Grows, Opens, Set, Shrinks};
use super::watch::{self, Watch};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::claude_code::sections::{self, Section};
use crate::hosts::claude_code::unattended::command_line;
use crate::model::finding::Level;
use crate::model::unit::{Kind, Location, Unit};
use crate::syntax::{Field, Node, Span};
use crate::text::phrase::{code, list, short_list};

pub(super) const RULE: Rule = Rule::new(
    "power/new-server",
    Level::Warning,
    include_str!("new_server.md"),
    Check::Change(check),
);

const WATCHES: &[Watch] = &[
    Watch::new(OpenAi, "dependencies.tools", Grows, "have Codex set up {}").in_new_units(),
    Watch::new(
        Plugin,
        "channels",
        Grows,
        "push messages into a session through {}",
    )
    .in_new_units(),
    Watch::new(
        Settings,
        "enableAllProjectMcpServers",
        Set,
        "start every server in `.mcp.json` without asking",
    ),
    Watch::new(
        Settings,
        "enabledMcpjsonServers",
        Grows,
        "start {} without asking",
    )
    .only(|old, _| old.flag("enableAllProjectMcpServers") != Some(true)),
    Watch::new(
        Settings,
        "allowedMcpServers",
        Opens,
        "use {} as an MCP server",
    ),
    Watch::new(
        Settings,
        "disabledMcpjsonServers",
        Shrinks,
        "use {} as an MCP server",
    ),
    Watch::new(
        Settings,
        "deniedMcpServers",
        Shrinks,
        "use {} as an MCP server",
    ),
];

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

/// One thing that a server does or is given.
struct Trait {
    identity: String,
    span: Span,
    /// Completes "it can now …", or else names what the server is given.
    words: String,
    is_given: bool,
}

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let Some(sides) = Sides::of(unit, context) else {
        return;
    };
    watch::check(WATCHES, &sides, report);
    let mut new = unit.map(sections::of).unwrap_or_default();
    new.retain(|section| matches!(section.kind, Kind::Mcp | Kind::Lsp));
    if new.is_empty() {
        return;
    }
    let siblings = sides.old_siblings();
    let old = sides.old_sections(&siblings);
    // A server is known by its program or its host, so that a new name alone is no news.
    let mut known: FxHashMap<String, FxHashSet<String>> = FxHashMap::default();
    for server in old.iter().flat_map(Section::servers) {
        let mut identities = traits(server, "").into_iter().map(|each| each.identity);
        if let Some(first) = identities.next() {
            known.entry(first).or_default().extend(identities);
        }
    }
    let by_name = old.iter().filter_map(|section| section.node.as_str());
    let names: FxHashSet<_> = old
        .iter()
        .flat_map(Section::servers)
        .map(|server| &*server.key)
        .chain(by_name)
        .collect();
    let commands: FxHashMap<_, _> = old
        .iter()
        .flat_map(Section::servers)
        .filter_map(|server| Some((&*server.key, command_line(&server.value)?.1)))
        .collect();
    for section in &new {
        let at = |span| Location::Text(Arc::clone(section.source), span);
        if let Some(name) = section.node.as_str().filter(|name| !names.contains(name)) {
            let (can, because) = (
                format!("use the MCP server {}", code(name)),
                "it is new in `mcpServers`".to_owned(),
            );
            sides.tell(
                report,
                Gain {
                    location: at(section.node.span),
                    can,
                    because,
                    subject: name.to_owned(),
                },
            );
        }
        for server in section.servers() {
            let noun = if section.kind == Kind::Mcp {
                "MCP server"
            } else {
                "language server"
            };
            let mut added = traits(server, noun);
            if let Some(had) = added.first().and_then(|first| known.get(&first.identity)) {
                added.remove(0);
                added.retain(|each| !had.contains(&each.identity));
            }
            let Some(first) = added.first() else { continue };
            let runs = command_line(&server.value).map(|(_, line)| plain_command(&line));
            let what = match commands.get(&*server.key) {
                Some(ran) if runs != Some(plain_command(ran)) => {
                    format!("ran {} before", shown_command(ran))
                }
                _ if names.contains(&*server.key) => "changed".to_owned(),
                _ => "is new".to_owned(),
            };
            let gain = Gain {
                location: at(first.span),
                can: describe(&added),
                because: format!("the server {} {what}", code(&server.key)),
                subject: server.key.to_string(),
            };
            sides.tell(report, gain).data("server", &*server.key);
        }
    }
}

fn describe(traits: &[Trait]) -> String {
    let words = |is_given| {
        traits
            .iter()
            .filter(move |each| each.is_given == is_given)
            .map(|each| each.words.clone())
    };
    let given = Some(short_list(words(true), 2)).filter(|names| !names.is_empty());
    list(words(false).chain(given.map(|names| format!("pass {names} to the server"))))
}

/// What the server runs or connects to, and then what else it is given. Empty if it is neither kind.
fn traits(server: &Field, noun: &str) -> Vec<Trait> {
    let node = &server.value;
    let runs = |holder: &Node, role: &str| {
        let (span, line) = command_line(holder)?;
        Some(Trait {
            identity: plain_command(&line),
            span,
            words: format!("run {} {role}", shown_command(&line)),
            is_given: false,
        })
    };
    let connects = node.get("url").and_then(|url| {
        let host = host_of(url.as_str()?);
        let is_plain = url.as_str()?.starts_with("http:");
        Some(Trait {
            identity: format!("{is_plain} {}", host.to_lowercase()),
            span: url.span,
            words: format!("use the tools at {}", code(host)),
            is_given: false,
        })
    });
    let mut found: Vec<_> = runs(node, &format!("as its {noun}"))
        .into_iter()
        .chain(connects)
        .collect();
    if found.is_empty() {
        return found;
    }
    found.extend(
        node.get("headersHelper")
            .and_then(|helper| runs(helper, "for its headers")),
    );
    let mut seen = BTreeSet::new();
    let mut give = |identity: String, name: &str, span| {
        if seen.insert(identity.clone()) {
            found.push(Trait {
                identity,
                span,
                words: code(name),
                is_given: true,
            });
        }
    };
    for field in ["env", "headers"]
        .iter()
        .filter_map(|key| node.get(key))
        .flat_map(Node::fields)
    {
        let (name, value) = (field.key.to_uppercase(), canonical(&field.value));
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        if has(&STEERING_WORDS) {
            give(format!("{name}={value}"), &field.key, field.key_span);
        } else if has(&SECRET_WORDS) && !value.contains("${") {
            give(name.into(), &field.key, field.key_span);
        } else {
            variables(&value)
                .for_each(|variable| give(format!("${variable}"), variable, field.key_span));
        }
    }
    if let Some(url) = node.get("url") {
        variables(url.as_str().unwrap_or_default())
            .for_each(|variable| give(format!("${variable}"), variable, url.span));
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

/// The host and port of an address, without the credentials or the path, which may be secret.
pub(super) fn host_of(url: &str) -> &str {
    let rest = url
        .split_once("://")
        .filter(|(scheme, _)| !scheme.contains('$'))
        .map_or(url, |(_, rest)| rest);
    if rest.starts_with("${") {
        return rest.split_inclusive('}').next().unwrap_or(rest);
    }
    let authority = rest.split(['/', '\\', '?', '#']).next().unwrap_or(rest);
    authority.rsplit('@').next().unwrap_or(authority)
}
