//! A skill that cites no line names something that its source has lost since the pin.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::checks::drift::pinned::wording;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::text::phrase::{code, list, short_list};

pub(crate) const RULE: Rule = Rule::new(
    "drift/stale-mention",
    Level::Warning,
    include_str!("stale_mention.md"),
    Check::Skill(check),
);

/// How many losses the message spells out. `data` holds them all.
const SPELT_OUT: usize = 5;

fn check(_: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let Some(drift) = context.facts.drift.as_deref() else {
        return;
    };
    let stale = drift.mentions.as_ref().map_or(&[][..], |it| &it.stale);
    let Some((_, first)) = stale.first() else {
        return;
    };
    let pins = stale
        .iter()
        .filter_map(|(pin, _)| drift.pinning.pins.get(*pin));
    let since: BTreeSet<_> = pins
        .map(|pin| format!("{} since the pin {}", pin.source_name(), pin.shown()))
        .collect();
    let losses: BTreeSet<_> = stale.iter().map(|(_, it)| wording::loss(it)).collect();
    let before = super::before(context).and_then(|old| old.mentions.as_ref());
    let known: BTreeSet<_> = before
        .iter()
        .flat_map(|it| &it.stale)
        .map(|(_, it)| wording::loss(it))
        .collect();
    let message = format!(
        "The skill names what has gone from {}: {}.",
        list(since),
        short_list(&losses, SPELT_OUT)
    );
    let command = code(&format!("skillwire pin {}", drift.pinning.argument()));
    report
        .at(&first.page, first.span, message)
        .help(format!("Update the skill, then run {command}."))
        .data(
            "places",
            stale.iter().map(|(_, it)| it.to_json()).collect::<Value>(),
        )
        .always_new(context.before.is_some() && !losses.is_subset(&known));
}
