//! A pin or a provenance map cannot be used as it is written.

use crate::finding::Level;
use crate::formats::skill::Skill;
use crate::rules::{Check, Context, Reporter, Rule};

pub(in crate::rules::drift) const RULE: Rule = Rule::new(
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
            .place(fault.place.clone(), &fault.message)
            .subject(&fault.subject)
            .help(fault.help)
            .level(if fault.hides_pin {
                Level::Error
            } else {
                Level::Warning
            });
    }
}
