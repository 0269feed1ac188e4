use super::tell;
use crate::checks::frontmatter::{Verdicts, yaml};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "skill/invalid-yaml",
    Level::Error,
    include_str!("invalid_yaml.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let verdicts = Verdicts::of_skill(skill);
    for fault in yaml::faults(&skill.entry, &skill.frontmatter, verdicts).others {
        tell(report, skill, context, fault, Level::Note);
    }
}
