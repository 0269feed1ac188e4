//! What a server does and is given, as things that can be compared and put into words.

use super::wording;
use crate::model::grant::{Command, Server, ServerKind};
use crate::model::unit::Location;
use crate::text::phrase::{code, list, short_list};

/// One thing that a server does or is given.
pub(super) struct Aspect {
    pub(super) identity: String,
    pub(super) location: Location,
    /// Completes "it can now …", or else names what the server is given.
    words: String,
    is_given: bool,
}

pub(super) fn describe(aspects: &[Aspect]) -> String {
    let (given, done): (Vec<_>, Vec<_>) = aspects.iter().partition(|aspect| aspect.is_given);
    let mut phrases: Vec<_> = done.iter().map(|aspect| aspect.words.clone()).collect();
    if !given.is_empty() {
        let names = short_list(given.iter().map(|aspect| aspect.words.clone()), 2);
        phrases.push(format!("pass {names} to the server"));
    }
    list(phrases)
}

/// What the server runs or connects to, and then what else it is given. Empty if it does neither.
pub(super) fn aspects(server: &Server) -> Vec<Aspect> {
    let does = |identity: String, location, words| Aspect {
        identity,
        location,
        words,
        is_given: false,
    };
    let mut found = Vec::new();
    if let Some(launch) = &server.launch {
        found.push(does(
            launch.identity.clone(),
            launch.location(),
            launching(server, launch),
        ));
    }
    if let Some(address) = &server.address {
        let identity = format!("{} {}", address.is_unencrypted, address.host.to_lowercase());
        found.push(does(
            identity,
            address.location.clone(),
            format!("use the tools at {}", code(&address.host)),
        ));
    }
    if found.is_empty() {
        return found;
    }
    if let Some(helper) = &server.helper {
        let words = format!("run {} for its headers", wording::command(helper));
        found.push(does(helper.identity.clone(), helper.location(), words));
    }
    found.extend(server.given.iter().map(|given| Aspect {
        identity: given.identity.clone(),
        location: given.location.clone(),
        words: code(&given.name),
        is_given: true,
    }));
    found
}

fn launching(server: &Server, launch: &Command) -> String {
    let noun = if server.kind == ServerKind::Language {
        "language server"
    } else {
        "MCP server"
    };
    format!("run {} as its {noun}", wording::command(launch))
}
