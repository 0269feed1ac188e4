use super::{WITHOUT_FRONTMATTER, audience};
use crate::checks::{Check, Context, Reporter, Rule, frontmatter};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "skill/missing-frontmatter",
    Level::Error,
    include_str!("missing_frontmatter.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    if let Some(fault) = frontmatter::missing(&skill.entry, &skill.frontmatter) {
        fault.report(
            report,
            &skill.entry,
            audience(skill, context),
            WITHOUT_FRONTMATTER,
            Level::Note,
        );
    }
}
