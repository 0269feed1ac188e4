//! Cited lines have other text than at the pin.

use super::{fresh_and_old, is_repinned};
use crate::checks::drift::pinned::{Fate, Origin, Tally, wording};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::model::unit::Location;
use crate::text::phrase::code;

pub(crate) const RULE: Rule = Rule::new(
    "drift/changed-citation",
    Level::Warning,
    include_str!("changed_citation.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let Some(drift) = context.facts.drift.as_deref() else {
        return;
    };
    let (fresh, old) = fresh_and_old(drift, context, Fate::is_changed);
    let Some(&(first, _)) = fresh.first().or(old.first()) else {
        return;
    };
    // Whoever edits the source sees the comment on their own line, in a file that their diff shows.
    let edited_line = fresh.iter().find_map(|(_, followed)| match &followed.fate {
        Fate::Changed(edited) if drift.sources[followed.pin].origin == Origin::Own => {
            let location = edited.location.as_ref()?;
            context
                .before?
                .change
                .file(location.path())
                .map(|_| location.clone())
        }
        _ => None,
    });
    let tally = Tally::of(&drift.followed);
    let moved = if tally.moved > 0 {
        format!("; {} only moved", tally.moved)
    } else {
        String::new()
    };
    let lead = match &edited_line {
        Some(_) if !is_repinned(drift, context) => {
            format!(
                "This change edits source that {} cites. ",
                code(&skill.path)
            )
        }
        Some(_) => format!("{} cites this source. ", code(&skill.path)),
        None => String::new(),
    };
    let message = format!(
        "{lead}{} of {} cited lines changed {}{moved}. {}",
        tally.changed,
        tally.checked(),
        drift.since(Fate::is_changed),
        wording::recount(fresh.iter().chain(&old).copied())
    );
    let command = code(&format!(
        "skillwire pin {} --accept-changed",
        drift.pinning.argument()
    ));
    report
        .location(
            edited_line.unwrap_or_else(|| Location::Text(first.file.clone(), first.span)),
            message,
        )
        .help(format!(
            "Check what the skill says about those lines, then run {command}."
        ))
        .data(
            "citations",
            wording::details(drift.with_fate(Fate::is_changed)),
        )
        .always_new(context.before.is_some() && !fresh.is_empty());
}
