//! The guard: a checkout of the source is not at the pin.

use serde_json::{Value, json};

use super::{before, is_repinned};
use crate::checks::drift::pinned::{Drift, Guard, Tally};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::text::phrase::code;

pub(crate) const RULE: Rule = Rule::new(
    "drift/workspace-mismatch",
    Level::Error,
    include_str!("workspace_mismatch.md"),
    Check::Skill(check),
);

fn check(_: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let Some(drift) = context
        .facts
        .drift
        .as_deref()
        .filter(|drift| drift.guard == Guard::Halted)
    else {
        return;
    };
    let Some((pin, _)) = drift.mismatches().next() else {
        return;
    };
    let (state, remedy) = drift.halt();
    let tally = Tally::of(&drift.followed);
    let outlook = match tally.changed {
        _ if tally.checked() == 0 || tally.checked() < drift.followed.len() => "",
        0 => " No cited line changed between the two.",
        _ => " Cited lines changed between the two.",
    };
    let heads = |drift: &Drift| {
        drift
            .mismatches()
            .map(|(_, source)| source.head.clone())
            .collect::<Vec<_>>()
    };
    let moves_source = before(context).is_some_and(|old| heads(old) != heads(drift));
    let listed = drift.mismatches().map(|(pin, source)| {
        json!({"repository": pin.repository.as_ref().map(|one| one.name()), "pinned": pin.commit, "head": source.head})
    });
    let command = code(&format!("skillwire pin {}", drift.pinning.argument()));
    report
        .at(&pin.file, pin.span, state + outlook)
        .help(format!(
            "{remedy} To follow the source instead, run {command}."
        ))
        .data("status", json!(Guard::Halted))
        .data("mismatches", listed.collect::<Value>())
        .always_new(moves_source || is_repinned(drift, context));
}
