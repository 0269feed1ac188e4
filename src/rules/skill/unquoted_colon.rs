use super::audience;
use crate::finding::Level;
use crate::formats::skill::Skill;
use crate::host::Host::{ClaudeCode, Codex, Copilot, SkillsInstaller};
use crate::rules::frontmatter::{self, Effect};
use crate::rules::{Check, Context, Reporter, Rule};

pub(super) const RULE: Rule = Rule::new(
    "skill/unquoted-colon",
    Level::Error,
    include_str!("unquoted_colon.md"),
    Check::Skill(check),
);

const EFFECTS: &[Effect] = &[
    Effect::loss(&[Copilot, SkillsInstaller], "drop[s] the skill"),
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
