//! A citation is wrong at the pin itself.

use super::fresh_and_old;
use crate::checks::drift::pinned::{Fate, wording};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::text::phrase::code;

pub(crate) const RULE: Rule = Rule::new(
    "drift/invalid-citation",
    Level::Warning,
    include_str!("invalid_citation.md"),
    Check::Skill(check),
);

fn check(_: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let Some(drift) = context.facts.drift.as_deref() else {
        return;
    };
    let (fresh, old) = fresh_and_old(drift, context, Fate::is_invalid);
    let Some((first, _)) = fresh.first().or(old.first()) else {
        return;
    };
    let number = fresh.len() + old.len();
    let message = format!(
        "{number} of {} citations {} at nothing, even at the pinned commit. {}",
        drift.followed.len(),
        if number == 1 { "points" } else { "point" },
        wording::recount(fresh.iter().chain(&old).copied())
    );
    report
        .at(&first.file, first.span, message)
        .help(format!(
            "Give each path from the root of the source, and each line as it is at the pin. For code that is newer than \
             the pin, run {}.",
            code(&format!("skillwire pin {}", drift.pinning.argument()))
        ))
        .data("citations", wording::details(drift.with_fate(Fate::is_invalid)))
        .always_new(context.before.is_some() && !fresh.is_empty());
}
