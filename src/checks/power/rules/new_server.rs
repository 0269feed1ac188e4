use rustc_hash::{FxHashMap, FxHashSet};

use super::comparison::{self, GrantComparison};
use super::gain::{Gain, across_hosts, new_essence};
use super::settings;
use crate::checks::power::capability::Topic;
use crate::checks::power::risk::{AbilityKind, Risk};
use crate::checks::power::servers::{self, aspects};
use crate::checks::power::wording::{self, Can};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::grant::{Grants, Server, ServerKind};
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "power/new-server",
    Level::Warning,
    include_str!("new_server.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    for comparison in comparison::of(unit, context) {
        settings::check(Topic::Server, &comparison, report);
        if let Some(new) = comparison.new.filter(|new| !new.servers.is_empty()) {
            check_servers(&comparison, new, report);
        }
    }
}

fn check_servers(comparison: &GrantComparison<'_>, new: &Grants, report: &mut Reporter) {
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
                can: Can::new(
                    wording::SERVER_BY_NAME.replace("{}", &name),
                    AbilityKind::Server,
                    Risk::Medium,
                    [&server.name],
                ),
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
        // The same program in another spelling or release brings little, nor does what it was given before.
        if let Some(old) =
            namesake.filter(|old| !added.is_empty() && runs_the_same(comparison, old, server))
        {
            let had: FxHashSet<_> = aspects(old)
                .into_iter()
                .map(|aspect| aspect.identity)
                .collect();
            let launch = server.launch.as_ref().map(|launch| &launch.identity);
            for aspect in &mut added {
                if Some(&aspect.identity) == launch || had.contains(&aspect.identity) {
                    aspect.risk = Risk::Low;
                }
            }
        }
        let Some((first, can)) = added.first().zip(servers::can(&added)) else {
            continue;
        };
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
            can,
            because,
            subject: server.name.clone(),
        };
        let others = added
            .iter()
            .map(|aspect| &aspect.identity)
            .filter(|identity| Some(*identity) != runs);
        let mut alike: Vec<_> = others
            .cloned()
            .chain(server.launch.as_ref().map(across_hosts))
            .collect();
        alike.sort();
        comparison
            .tell(report, gain)
            .alike(alike.join("\0"))
            .data("server", server.name.as_str());
    }
}

fn runs_the_same(comparison: &GrantComparison<'_>, old: &Server, new: &Server) -> bool {
    let ran = old
        .launch
        .as_ref()
        .and_then(|launch| comparison.old_essence(launch));
    ran.is_some() && ran == new.launch.as_ref().and_then(new_essence)
}
