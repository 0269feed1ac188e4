//! A pin or a provenance map cannot be used as it is written.

use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;

pub(crate) const RULE: Rule = Rule::new(
    "drift/invalid-pin",
    Level::Error,
    include_str!("invalid_pin.md"),
    Check::Skill(check),
);

fn check(_: &Skill, context: &Context<'_>, report: &mut Reporter) {
    for fault in context
        .facts
        .drift
        .iter()
        .flat_map(|drift| &drift.pinning.faults)
    {
        report
            .location(fault.location.clone(), &fault.message)
            .subject(&fault.subject)
            .help(fault.help)
            .level(if fault.hides_pin {
                Level::Error
            } else {
                Level::Warning
            });
    }
}
