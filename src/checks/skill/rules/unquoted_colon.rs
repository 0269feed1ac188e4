use super::tell;
use crate::checks::frontmatter::{Verdicts, yaml};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "skill/unquoted-colon",
    Level::Error,
    include_str!("unquoted_colon.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let verdicts = Verdicts::of_skill(skill);
    for fault in yaml::faults(&skill.entry, &skill.frontmatter, verdicts).unquoted_colons {
        tell(report, skill, context, fault, Level::Note);
    }
}
