use crate::checks::{Check, Context, Lost, Reporter, Rule, links};
use crate::hosts::{Host, Hosts};
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "instructions/broken-link",
    Level::Error,
    include_str!("broken_link.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let dead = || {
        unit.objections
            .iter()
            .filter(|it| it.ground == Ground::DeadLink)
    };
    let Some(first) = dead().next() else { return };
    let link = first.location.path();
    let message = format!(
        "{} is a link that leads nowhere, so a host finds nothing there.",
        code(link)
    );
    let told = report
        .location(first.location.clone(), message)
        .help("Point the link at what it is meant for, or remove it.");
    links::explain(link, context, told);
    let hosts: Hosts = dead().filter_map(|it| Host::named(it.host)).collect();
    if (hosts & Hosts::tested()).is_empty() {
        told.level(told.level.min(Level::Warning));
    }
    for host in hosts.iter() {
        told.loses(host, Lost::Unit);
    }
}
