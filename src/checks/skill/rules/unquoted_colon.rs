use super::audience;
use crate::checks::frontmatter::{self, Effect};
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::{ClaudeCode, Codex, Copilot, SkillsInstaller};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "skill/unquoted-colon",
    Level::Error,
    include_str!("unquoted_colon.md"),
    Check::Skill(check),
);

const EFFECTS: &[Effect] = &[
    Effect::loss(Lost::Unit, &[Copilot, SkillsInstaller], "drop[s] the skill"),
    Effect::doubt(&[ClaudeCode, Codex], "repair[s] it only in newer releases"),
];

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    for fault in frontmatter::unquoted_colons(&skill.frontmatter) {
        fault.report(
            report,
            &skill.entry,
            audience(skill, context),
            EFFECTS,
            Level::Note,
        );
    }
}
