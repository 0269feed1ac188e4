//! What a server does and is given, as things that can be compared and put into words.

use std::cmp::Reverse;

use super::risk::{self, AbilityKind, Risk};
use super::sensitive;
use super::wording::{self, Can};
use crate::model::grant::{Command, Server, ServerKind};
use crate::model::unit::Location;
use crate::text::phrase::{code, list, short_list};

/// One thing that a server does or is given.
pub(super) struct Aspect {
    pub(super) identity: String,
    pub(super) location: Location,
    pub(super) risk: Risk,
    kind: AbilityKind,
    target: String,
    /// Completes "it can now …", or else names what the server is given.
    words: String,
    is_given: bool,
}

pub(super) fn describe(aspects: &[Aspect]) -> String {
    let (mut given, done): (Vec<_>, Vec<_>) = aspects.iter().partition(|aspect| aspect.is_given);
    let mut phrases: Vec<_> = done.iter().map(|aspect| aspect.words.clone()).collect();
    if !given.is_empty() {
        given.sort_by_key(|aspect| Reverse(aspect.risk));
        let most = risk::named(given.iter().map(|aspect| aspect.risk), 2);
        let names = short_list(given.iter().map(|aspect| aspect.words.clone()), most);
        phrases.push(format!("pass {names} to the server"));
    }
    list(phrases)
}

/// `None` if there is no aspect.
pub(super) fn can(aspects: &[Aspect]) -> Option<Can> {
    let mut gravest_first: Vec<_> = aspects.iter().collect();
    gravest_first.sort_by_key(|aspect| Reverse(aspect.risk));
    let gravest = gravest_first.first()?;
    let targets = gravest_first.iter().map(|aspect| &aspect.target);
    Some(Can::new(
        describe(aspects),
        gravest.kind,
        gravest.risk,
        targets,
    ))
}

/// What the server runs or connects to, and then what else it is given. Empty if it does neither.
pub(super) fn aspects(server: &Server) -> Vec<Aspect> {
    let runs = |command: &Command, words| Aspect {
        identity: command.identity.clone(),
        location: command.location(),
        risk: Risk::High,
        kind: AbilityKind::Server,
        target: command.shown.clone(),
        words,
        is_given: false,
    };
    let mut found = Vec::new();
    if let Some(launch) = &server.launch {
        found.push(runs(launch, launching(server, launch)));
    }
    if let Some(address) = &server.address {
        found.push(Aspect {
            identity: format!("{} {}", address.is_unencrypted, address.host.to_lowercase()),
            location: address.location.clone(),
            risk: Risk::Medium,
            kind: AbilityKind::Network,
            target: address.host.clone(),
            words: format!("use the tools at {}", code(&address.host)),
            is_given: false,
        });
    }
    if found.is_empty() {
        return found;
    }
    if let Some(helper) = &server.helper {
        let words = format!("run {} for its headers", wording::command(helper));
        found.push(runs(helper, words));
    }
    for given in &server.given {
        let (kind, risk) = if sensitive::is_secret_name(&given.name) {
            (AbilityKind::Secret, Risk::High)
        } else {
            (
                AbilityKind::Environment,
                sensitive::risk_of_setting(&given.name),
            )
        };
        found.push(Aspect {
            identity: given.identity.clone(),
            location: given.location.clone(),
            risk,
            kind,
            target: given.name.clone(),
            words: code(&given.name),
            is_given: true,
        });
    }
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
