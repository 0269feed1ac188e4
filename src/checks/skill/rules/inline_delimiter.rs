use super::tell;
use crate::checks::frontmatter::{Verdicts, refused};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "skill/inline-delimiter",
    Level::Error,
    include_str!("inline_delimiter.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let verdicts = Verdicts::of_skill(skill);
    if let Some(fault) = refused::early_end(&skill.entry, &skill.frontmatter, verdicts) {
        tell(report, skill, context, fault, Level::Note);
    }
}
