//! The change takes a pin away, and the checks that go with it.

use crate::checks::drift::formats::pin::COMMIT;
use crate::checks::drift::pinned::Guard;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::{Location, Unit};
use crate::syntax::Span;
use crate::text::phrase::list;

pub(crate) const RULE: Rule = Rule::new(
    "drift/removed-pin",
    Level::Warning,
    include_str!("removed_pin.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let Some((skill, old)) = unit.and_then(Unit::skill).zip(super::before(context)) else {
        return;
    };
    let new = context.facts.drift.as_ref().map(|drift| &drift.pinning);
    // A pin that cannot be read has a finding of its own.
    let is_unread = new.is_some_and(|new| new.faults.iter().any(|fault| fault.hides_pin));
    if is_unread || (skill.frontmatter.fields.is_none() && old.pinning.metadata.is_none()) {
        return;
    }
    let kept: Vec<_> = new
        .iter()
        .flat_map(|new| new.own_pins())
        .map(|pin| pin.key())
        .collect();
    // A lone pin that names another repository has moved.
    if kept.len() == 1 && old.pinning.own_pins().count() == 1 {
        return;
    }
    let lost: Vec<_> = old
        .pinning
        .own_pins()
        .filter(|pin| !kept.contains(&pin.key()))
        .collect();
    if lost.is_empty() {
        return;
    }
    let location = match new.and_then(|new| new.home.as_ref()) {
        Some(home) => {
            let span = home
                .fields
                .field(COMMIT)
                .map_or(Span::point(0), |field| field.span());
            Location::Text(home.file.clone(), span)
        }
        None => Location::Text(
            skill.entry.clone(),
            skill.frontmatter.opening.unwrap_or_default(),
        ),
    };
    let pins = list(
        lost.iter()
            .map(|pin| format!("{} of {}", pin.shown(), pin.source_name())),
    );
    report
        .location(
            location,
            format!("This change removes the pin to {pins}, so skillwire can no longer report when the skill goes stale."),
        )
        .help("Keep the pin, or move it with `skillwire pin`.")
        .data("commits", lost.iter().map(|pin| pin.commit.as_str()).collect::<Vec<_>>())
        // Otherwise deleting the pin would be a way past the guard.
        .level(if old.guard == Guard::Halted { Level::Error } else { Level::Warning });
}
