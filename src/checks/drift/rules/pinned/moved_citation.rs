//! Cited lines kept their text, but stand elsewhere.

use super::{Cited, before, is_repinned, targets};
use crate::checks::drift::formats::pin::Form;
use crate::checks::drift::pinned::{Drift, Fate, Origin, Tally, wording};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::text::phrase::code;

pub(crate) const RULE: Rule = Rule::new(
    "drift/moved-citation",
    Level::Note,
    include_str!("moved_citation.md"),
    Check::Skill(check),
);

fn check(_: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let Some(drift) = context.facts.drift.as_deref() else {
        return;
    };
    let Some((first, followed)) = drift.with_fate(Fate::is_moved).next() else {
        return;
    };
    let command = code(&format!("skillwire pin {}", drift.pinning.argument()));
    let miscounted = before(context)
        .map(|old| miscounted(old, drift))
        .unwrap_or_default();
    if let Some((first, _)) = miscounted.first() {
        let message = format!(
            "This change cites lines that have moved {}, but a citation's line numbers refer to the pinned commit. {}",
            drift.since(Fate::is_moved),
            wording::recount(miscounted.iter().copied())
        );
        report
            .at(&first.file, first.span, message)
            .level(Level::Warning)
            .help(format!(
                "If you took the numbers from the file as it is now, undo your edits to citations, run {command}, \
                 and then add the new ones."
            ))
            .data("citations", wording::details(drift.with_fate(Fate::is_moved)))
            .always_new(true);
        return;
    }
    // Nearly any edit of a cited file shifts lines, and its author has nothing to answer for.
    let is_shifted_by_change = context.before.is_some()
        && drift.sources[followed.pin].origin == Origin::Own
        && !is_repinned(drift, context)
        && targets(before(context), Fate::is_moved).is_empty();
    if is_shifted_by_change {
        return;
    }
    let tally = Tally::of(&drift.followed);
    let (since, moves) = (
        drift.since(Fate::is_moved),
        wording::recount(drift.with_fate(Fate::is_moved)),
    );
    report
        .at(
            &first.file,
            first.span,
            format!(
                "{} of {} cited lines only moved {since}. {moves}",
                tally.moved,
                tally.checked()
            ),
        )
        .help(format!(
            "{command} moves the pin and the line numbers together."
        ))
        .data(
            "citations",
            wording::details(drift.with_fate(Fate::is_moved)),
        );
}

/// The citations that a change writes under an unmoved pin, of lines that are elsewhere now. Their author has today's
/// file open, so they most likely mean other code than they cite, and `pin` would carry the mistake along.
fn miscounted<'a>(old: &Drift, new: &'a Drift) -> Cited<'a> {
    let commits = |drift: &Drift| {
        drift
            .pinning
            .pins
            .iter()
            .map(|pin| pin.commit.clone())
            .collect::<Vec<_>>()
    };
    if commits(old) != commits(new) || old.pinning.blobs != new.pinning.blobs {
        return Vec::new();
    }
    let stood = targets(Some(old), |_| true);
    new.citations()
        .filter(|(citation, one)| {
            matches!(&one.fate, Fate::Moved(now) if now.lines != citation.lines)
                && citation.form == Form::Inline
                && new.sources[one.pin].origin == Origin::Own
                && !stood.contains(&citation.target())
        })
        .collect()
}
