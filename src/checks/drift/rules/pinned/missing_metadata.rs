//! A generated skill has lost the file that holds its pin.

use super::before;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::syntax::Span;

pub(crate) const RULE: Rule = Rule::new(
    "drift/missing-metadata",
    Level::Warning,
    include_str!("missing_metadata.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    // A change that deletes a pin has `drift/removed-pin`.
    let was_pinned = before(context).is_some_and(|old| old.pinning.own_pins().next().is_some());
    if !was_pinned
        && context
            .facts
            .drift
            .as_ref()
            .is_some_and(|drift| drift.pinning.lacks_metadata)
    {
        let message = "A provenance map, an `active` link or the export manifest marks this skill as generated, but it \
             has no `metadata.json`, so it has no pinned commit to check its source against.";
        report
            .at(
                &skill.entry,
                skill.frontmatter.opening.unwrap_or(Span::point(0)),
                message,
            )
            .help("Restore the file, or run `skillwire pin` to write a pin in the frontmatter.");
    }
}
