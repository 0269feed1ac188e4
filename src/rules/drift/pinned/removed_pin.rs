//! The change takes a pin away, and the checks that go with it.

use crate::finding::Level;
use crate::formats::Span;
use crate::formats::pin::COMMIT;
use crate::formats::unit::{Place, Unit};
use crate::phrase::list;
use crate::pinned::Guard;
use crate::rules::{Check, Context, Reporter, Rule};

pub(in crate::rules::drift) const RULE: Rule = Rule::new(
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
    let place = match new.and_then(|new| new.home.as_ref()) {
        Some(home) => {
            let span = home
                .fields
                .field(COMMIT)
                .map_or(Span::point(0), |field| field.span());
            Place::Text(home.file.clone(), span)
        }
        None => Place::Text(
            skill.entry.clone(),
            skill.frontmatter.opening.unwrap_or_default(),
        ),
    };
    let pins = list(
        lost.iter()
            .map(|pin| format!("{} of {}", pin.shown(), pin.source_name())),
    );
    report
        .place(
            place,
            format!("This change removes the pin to {pins}, so nothing will tell when the skill goes stale."),
        )
        .help("Keep the pin, or move it with `skillwire pin`.")
        .data("commits", lost.iter().map(|pin| pin.commit.as_str()).collect::<Vec<_>>())
        // Otherwise deleting the pin would be a way past the guard.
        .level(if old.guard == Guard::Halted { Level::Error } else { Level::Warning });
}
