//! The rules about a skill's own pin and citations. Each gives a skill one finding, however many citations it has.

pub(crate) mod broken_version;
pub(crate) mod changed_citation;
pub(crate) mod changed_copy;
pub(crate) mod invalid_citation;
pub(crate) mod invalid_pin;
pub(crate) mod missing_metadata;
pub(crate) mod moved_citation;
pub(crate) mod moved_pin;
pub(crate) mod removed_pin;
pub(crate) mod stale_mention;
pub(crate) mod workspace_mismatch;

use std::collections::BTreeSet;

use crate::checks::Context;
use crate::checks::drift::formats::pin::Citation;
use crate::checks::drift::pinned::{Drift, Fate, Followed};
use crate::model::report::UnitReport;
use crate::model::unit::Unit;

pub(crate) fn describe(_: &Unit, context: &Context<'_>, report: &mut UnitReport) {
    report.drift = context.facts.drift.as_deref().map(Drift::summary);
}

/// The base's facts, when this is the head of a change.
fn before<'a>(context: &Context<'a>) -> Option<&'a Drift> {
    context.before?.facts.drift.as_deref()
}

/// What the citations with some fate point at.
fn targets(drift: Option<&Drift>, wanted: fn(&Fate) -> bool) -> BTreeSet<String> {
    drift
        .into_iter()
        .flat_map(|drift| drift.with_fate(wanted))
        .map(|(citation, _)| citation.target())
        .collect()
}

type Cited<'a> = Vec<(&'a Citation, &'a Followed)>;

/// The citations with some fate: those that did not have it in the base or are edited again, and the rest.
fn fresh_and_old<'a>(
    drift: &'a Drift,
    context: &Context<'_>,
    wanted: fn(&Fate) -> bool,
) -> (Cited<'a>, Cited<'a>) {
    let state = |(citation, one): (&Citation, &Followed)| match &one.fate {
        Fate::Changed(edited) => (citation.target(), edited.new.clone()),
        _ => (citation.target(), String::new()),
    };
    let stood: BTreeSet<_> = before(context)
        .into_iter()
        .flat_map(|old| old.with_fate(wanted))
        .map(state)
        .collect();
    drift
        .with_fate(wanted)
        .partition(|&cited| !stood.contains(&state(cited)))
}

/// Whether the change edits the pin or what the skill cites.
fn is_repinned(drift: &Drift, context: &Context<'_>) -> bool {
    let pins = |drift: &Drift| {
        drift
            .pinning
            .pins
            .iter()
            .map(|pin| (pin.key(), pin.commit.clone()))
            .collect::<Vec<_>>()
    };
    let cited = |drift| targets(Some(drift), |_| true);
    context.before.is_some()
        && before(context).is_none_or(|old| pins(old) != pins(drift) || cited(old) != cited(drift))
}
