//! A skill that cites no line names something that its source has lost since the pin.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::checks::drift::pinned::{STALE_MENTION, wording};
use crate::checks::stale::StaleMention;
use crate::checks::{Check, Context, Diagnostic, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::syntax::Span;
use crate::text::phrase::{code, list, short_list};

pub(crate) const RULE: Rule = Rule::new(
    STALE_MENTION,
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
    let passed: Vec<_> = drift.left_behind.iter().collect();
    if let Some(finding) = tell(
        "This change moves the pin to a commit that lacks what the skill still names",
        &passed,
        None,
        report,
    ) {
        finding.subject("moved").help(
            "Update the skill. Once this is merged, skillwire can no longer report these, because it compares only from the new pin.",
        );
    }
    let Some(mentions) = &drift.mentions else {
        return;
    };
    // The engine decides whether the comment counts.
    for (at, mention) in &mentions.silenced {
        let lead = "The skill still names what its source has lost since the pin";
        if let Some(finding) = tell(lead, &[mention], Some(Span::point(*at)), report) {
            finding.subject(&mention.loss.name);
        }
    }

    let pins = mentions
        .stale
        .iter()
        .filter_map(|(pin, _)| drift.pinning.pins.get(*pin));
    let since: BTreeSet<_> = pins
        .map(|pin| format!("{} since the pin {}", pin.source_name(), pin.shown()))
        .collect();
    let stale: Vec<_> = mentions.stale.iter().map(|(_, mention)| mention).collect();
    let before = super::before(context).and_then(|old| old.mentions.as_ref());
    let known: BTreeSet<_> = before
        .iter()
        .flat_map(|it| &it.stale)
        .map(|(_, it)| wording::loss(it))
        .collect();
    let has_news =
        context.before.is_some() && stale.iter().any(|it| !known.contains(&wording::loss(it)));
    let command = code(&format!("skillwire pin {}", drift.pinning.argument()));
    if let Some(finding) = tell(
        &format!(
            "The skill still names what has been removed from {}",
            list(since)
        ),
        &stale,
        None,
        report,
    ) {
        finding
            .help(format!("Update the skill, then run {command}."))
            .always_new(has_news);
    }
}

/// One finding for all of `mentions`, at the first unless `at` is given.
fn tell<'r>(
    lead: &str,
    mentions: &[&StaleMention],
    at: Option<Span>,
    report: &'r mut Reporter,
) -> Option<&'r mut Diagnostic> {
    let first = mentions.first()?;
    let losses: BTreeSet<_> = mentions.iter().map(|it| wording::loss(it)).collect();
    let message = format!("{lead}: {}.", short_list(&losses, SPELT_OUT));
    let places: Value = mentions.iter().map(|it| it.to_json()).collect();
    Some(
        report
            .at(&first.page, at.unwrap_or(first.span), message)
            .data("places", places),
    )
}
