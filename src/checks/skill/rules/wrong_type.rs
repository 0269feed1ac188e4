use super::tell;
use crate::checks::frontmatter::{Verdicts, refused};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "skill/wrong-type",
    Level::Error,
    include_str!("wrong_type.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let verdicts = Verdicts::of_skill(skill);
    for fault in refused::wrong_types(&skill.entry, &skill.frontmatter, verdicts) {
        tell(report, skill, context, fault, Level::Note);
    }
}
