use rustc_hash::{FxHashMap, FxHashSet};

use super::comparison::{self, GrantComparison};
use super::gain::Gain;
use super::settings;
use crate::checks::power::capability::Topic;
use crate::checks::power::servers::{aspects, describe};
use crate::checks::power::wording;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::grant::{Grants, ServerKind};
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
                can: wording::SERVER_BY_NAME.replace("{}", &name).into(),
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
