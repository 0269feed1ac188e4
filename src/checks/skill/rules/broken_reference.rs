use crate::checks::pages::Pages;
use crate::checks::{Check, Rule, dead_paths};
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "skill/broken-reference",
    Level::Error,
    include_str!("broken_reference.md"),
    Check::Skill(|skill, context, report| {
        dead_paths::report(&Pages::of_skill(skill), context, report)
    }),
);
