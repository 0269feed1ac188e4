use super::tell;
use crate::checks::frontmatter::{Verdicts, refused};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "skill/too-large",
    Level::Error,
    include_str!("too_large.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let verdicts = Verdicts::of_skill(skill);
    if let Some(fault) = refused::too_large(&skill.entry, verdicts) {
        tell(report, skill, context, fault, Level::Note);
    }
}
