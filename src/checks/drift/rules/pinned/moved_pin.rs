//! The change moves a pin: what happened to the cited code between the two commits.

use std::collections::BTreeSet;

use serde_json::json;

use crate::checks::drift::formats::pin::{Citation, Pin, same_commit};
use crate::checks::drift::pinned::{Drift, Fate, Followed, Guard, Tally, wording};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::is_markdown;
use crate::model::finding::Level;
use crate::model::unit::Unit;

pub(crate) const RULE: Rule = Rule::new(
    "drift/moved-pin",
    Level::Note,
    include_str!("moved_pin.md"),
    Check::Change(check),
);

fn check(_: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let Some((old, new)) = super::before(context).zip(context.facts.drift.as_deref()) else {
        return;
    };
    let Some((from, to)) = moved(old, new) else {
        return;
    };
    let followed = || old.pinning.citations.iter().zip(&new.across_move);
    let changed = || followed().filter(|(_, one)| one.fate.is_changed());
    let tally = Tally::of(&new.across_move);
    let is_elsewhere = from.key() != to.key();
    let mut message = match is_elsewhere {
        true => format!(
            "The pin moves from {} of {} to {} of {}.",
            from.shown(),
            from.source_name(),
            to.shown(),
            to.source_name()
        ),
        false if from.commit == to.commit => {
            format!(
                "The pin {} of {} records other file contents.",
                to.shown(),
                to.source_name()
            )
        }
        false => format!(
            "The pin of {} moves from {} to {}.",
            to.source_name(),
            from.shown(),
            to.shown()
        ),
    };
    if tally.checked() > 0 {
        let Tally {
            changed: edited,
            moved,
            ..
        } = tally;
        message += &format!(
            " Between the two, {edited} of {} cited lines changed; {moved} only moved. ",
            tally.checked()
        );
        message += &wording::recount(changed());
    } else if !old.followed.is_empty() {
        message += " The cited code could not be compared between the two.";
    }
    let left = left_behind(followed(), new);
    if !left.is_empty() {
        message = format!(
            "{} These citations keep their old line numbers, and so now point at other code. {}",
            message.trim_end(),
            wording::recount(left.iter().copied())
        );
    }
    let found = report
        .at(&to.file, to.span, message.trim_end())
        .data("from", from.commit.as_str())
        .data("to", to.commit.as_str())
        .data("counts", json!(tally))
        .data("citations", wording::details(changed()));
    if is_elsewhere {
        // A pin to a source that nobody checks out would be a way past the guard.
        let evades = old.guard == Guard::Halted && new.guard == Guard::Skipped;
        found.level(if evades { Level::Error } else { Level::Warning });
        found.help("Check that this repository is the source that the skill describes.");
    } else if !left.is_empty() {
        found.level(Level::Warning).help(
            "Restore the old pin and run `skillwire pin`, which moves the citations with it.",
        );
    } else if tally.changed > 0 {
        found.help("Check that the skill still describes the changed lines.");
        if !edits_prose(old, new, changed()) {
            found.level(Level::Warning);
        }
    }
}

/// The first pin that differs, before and after.
fn moved<'a>(old: &'a Drift, new: &'a Drift) -> Option<(&'a Pin, &'a Pin)> {
    let [before, after] = [old, new].map(|drift| drift.pinning.own_pins().collect::<Vec<_>>());
    let is_lone = before.len() == 1 && after.len() == 1;
    let mut pairs = before.iter().filter_map(|&from| {
        Some((
            from,
            *after.iter().find(|to| is_lone || to.key() == from.key())?,
        ))
    });
    // Recording blobs, or dropping them, moves nothing unless the code differs.
    let differs = new
        .across_move
        .iter()
        .any(|one| one.fate.is_changed() || one.fate.is_moved());
    let by_blobs = is_lone && differs && old.pinning.blobs != new.pinning.blobs;
    pairs.find(|(from, to)| {
        by_blobs || from.key() != to.key() || !same_commit(&from.commit, &to.commit)
    })
}

/// The citations whose lines moved, and which the head writes as the base did.
fn left_behind<'a>(
    followed: impl Iterator<Item = (&'a Citation, &'a Followed)>,
    new: &Drift,
) -> Vec<(&'a Citation, &'a Followed)> {
    let cited = super::targets(Some(new), |_| true);
    let is_left = |(citation, one): &(&Citation, &Followed)| matches!(&one.fate, Fate::Moved(now) if cited.contains(&citation.target()) && !cited.contains(&now.target()));
    followed.filter(is_left).collect()
}

/// Whether the author reworded the skill, or dropped the changed citations: the signs that they were seen.
fn edits_prose<'a>(
    old: &Drift,
    new: &Drift,
    mut changed: impl Iterator<Item = (&'a Citation, &'a Followed)>,
) -> bool {
    let cited: BTreeSet<_> = new
        .pinning
        .citations
        .iter()
        .map(|citation| citation.path.as_str())
        .collect();
    let is_dropped = |(citation, one): (&Citation, &Followed)| match &one.fate {
        Fate::Changed(edited) => {
            !cited.contains(edited.now.as_ref().map_or(&*citation.path, |now| &now.path))
        }
        _ => true,
    };
    prose(old) != prose(new) || changed.all(is_dropped)
}

/// The lines of the Markdown that cites, without citations and pins.
fn prose(drift: &Drift) -> Vec<String> {
    let in_markdown: Vec<_> = drift
        .pinning
        .citations
        .iter()
        .filter(|one| is_markdown(&one.file.path))
        .collect();
    let files = in_markdown.chunk_by(|a, b| a.file.path == b.file.path);
    let texts = files.map(|citations| {
        let blanks: Vec<_> = citations
            .iter()
            .flat_map(|citation| {
                citation
                    .label_spans()
                    .into_iter()
                    .flatten()
                    .chain([citation.span])
            })
            .map(|span| (span, ""))
            .collect();
        citations[0]
            .file
            .edited(citations[0].file.content(), &blanks)
    });
    let is_prose = |line: &&str| !line.trim_start().starts_with("source_");
    texts
        .flat_map(|text| {
            text.lines()
                .filter(is_prose)
                .map(str::to_owned)
                .collect::<Vec<_>>()
        })
        .collect()
}
