use rustc_hash::{FxHashMap, FxHashSet};

use super::capability::Topic;
use super::comparison::{self, Comparison};
use super::gain::Gain;
use super::{settings, wording};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::grant::{Grants, Server, ServerKind};
use crate::model::unit::{Location, Unit};
use crate::text::phrase::{code, list, short_list};

pub(super) const RULE: Rule = Rule::new(
    "power/new-server",
    Level::Warning,
    include_str!("new_server.md"),
    Check::Change(check),
);

/// One thing that a server does or is given.
pub(in crate::checks::power) struct Aspect {
    identity: String,
    pub(in crate::checks::power) location: Location,
    /// Completes "it can now …", or else names what the server is given.
    words: String,
    is_given: bool,
}

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    for comparison in comparison::of(unit, context) {
        settings::check(Topic::Server, &comparison, report);
        if let Some(new) = comparison.new.filter(|new| !new.servers.is_empty()) {
            check_servers(&comparison, new, report);
        }
    }
}

fn check_servers(comparison: &Comparison<'_>, new: &Grants, report: &mut Reporter) {
    let before = comparison.in_force_before();
    let mut by_name = FxHashMap::default();
    // A server is known by its program or its host, so that a new name alone is no news.
    let mut known: FxHashMap<String, FxHashSet<String>> = FxHashMap::default();
    for server in before.iter().flat_map(|grants| &grants.servers) {
        by_name.insert(&server.name, server);
        let mut identities = aspects(server).into_iter().map(|aspect| aspect.identity);
        if let Some(first) = identities.next() {
            known.entry(first).or_default().extend(identities);
        }
    }

    for server in &new.servers {
        let (name, namesake) = (code(&server.name), by_name.get(&server.name));
        if server.kind == ServerKind::Reference && namesake.is_none() {
            let gain = Gain {
                location: server.location.clone(),
                can: format!("use the MCP server {name}").into(),
                because: "it is new among its servers".to_owned(),
                subject: server.name.clone(),
            };
            comparison.tell(report, gain);
        }

        let mut added = aspects(server);
        if let Some(had) = added.first().and_then(|first| known.get(&first.identity)) {
            added.remove(0);
            added.retain(|aspect| !had.contains(&aspect.identity));
        }
        let Some(first) = added.first() else { continue };
        let runs = server.launch.as_ref().map(|launch| &launch.identity);
        let because = match namesake.map(|old| &old.launch) {
            Some(Some(ran)) if runs != Some(&ran.identity) => {
                format!("the server {name} ran {} before", wording::command(ran))
            }
            Some(_) => format!("the server {name} changed"),
            None => comparison.why_new(format!("the server {name} is new"), || {
                format!("it has the server {name}")
            }),
        };
        let gain = Gain {
            location: first.location.clone(),
            can: describe(&added).into(),
            because,
            subject: server.name.clone(),
        };
        comparison
            .tell(report, gain)
            .data("server", server.name.as_str());
    }
}

pub(in crate::checks::power) fn describe(aspects: &[Aspect]) -> String {
    let (given, done): (Vec<_>, Vec<_>) = aspects.iter().partition(|aspect| aspect.is_given);
    let mut phrases: Vec<_> = done.iter().map(|aspect| aspect.words.clone()).collect();
    if !given.is_empty() {
        let names = short_list(given.iter().map(|aspect| aspect.words.clone()), 2);
        phrases.push(format!("pass {names} to the server"));
    }
    list(phrases)
}

/// What the server runs or connects to, and then what else it is given. Empty if it does neither.
pub(in crate::checks::power) fn aspects(server: &Server) -> Vec<Aspect> {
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
            wording::launch(server, launch),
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
