//! Cited lines kept their text, but stand elsewhere.

use super::{before, is_repinned, targets};
use crate::finding::Level;
use crate::formats::skill::Skill;
use crate::phrase::code;
use crate::pinned::{Fate, Origin, Tally, wording};
use crate::rules::{Check, Context, Reporter, Rule};

pub(in crate::rules::drift) const RULE: Rule =
    Rule::new("drift/moved-citation", Level::Note, include_str!("moved_citation.md"), Check::Skill(check));

fn check(_: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let Some(drift) = context.facts.drift.as_deref() else { return };
    let Some((first, followed)) = drift.with_fate(Fate::is_moved).next() else { return };
    // Nearly any edit of a cited file shifts lines, and its author has nothing to answer for.
    let is_shifted_by_change = context.before.is_some()
        && drift.sources[followed.pin].origin == Origin::Own
        && !is_repinned(drift, context)
        && targets(before(context), Fate::is_moved).is_empty();
    if is_shifted_by_change {
        return;
    }
    let tally = Tally::of(&drift.followed);
    let (since, moves) = (drift.since(Fate::is_moved), wording::recount(drift.with_fate(Fate::is_moved)));
    let command = code(&format!("skillwire pin {}", drift.pinning.argument()));
    report
        .at(
            &first.file,
            first.span,
            format!("{} of {} cited lines only moved {since}. {moves}", tally.moved, tally.checked()),
        )
        .help(format!("{command} moves the pin and the line numbers together."))
        .data("citations", wording::details(drift.with_fate(Fate::is_moved)));
}
