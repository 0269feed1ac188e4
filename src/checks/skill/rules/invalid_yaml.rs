use super::audience;
use crate::checks::frontmatter::{self, Effect};
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::{ClaudeCode, Codex, Copilot, Openclaw, Opencode, SkillsInstaller};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::syntax::frontmatter::Offence;

pub(super) const RULE: Rule = Rule::new(
    "skill/invalid-yaml",
    Level::Error,
    include_str!("invalid_yaml.md"),
    Check::Skill(check),
);

const LOSES_FIELDS: Effect = Effect::loss(Lost::Part, &[ClaudeCode], "lose[s] every field");
const EFFECTS: &[Effect] = &[
    Effect::loss(
        Lost::Unit,
        &[Codex, Copilot, Opencode, Openclaw, SkillsInstaller],
        "drop[s] the skill",
    ),
    LOSES_FIELDS,
];
const EFFECTS_IF_CODEX_REPAIRS: &[Effect] = &[
    Effect::loss(
        Lost::Unit,
        &[Copilot, Opencode, Openclaw, SkillsInstaller],
        "drop[s] the skill",
    ),
    LOSES_FIELDS,
];

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let is_repaired = |offence| {
        matches!(
            offence,
            Offence::Colon | Offence::Indicator('[' | '{' | '@' | '`')
        )
    };
    let codex_repairs = skill.frontmatter.error.is_none()
        && skill
            .frontmatter
            .unquoted
            .iter()
            .all(|value| is_repaired(value.offence));
    let effects = if codex_repairs {
        EFFECTS_IF_CODEX_REPAIRS
    } else {
        EFFECTS
    };
    for fault in frontmatter::invalid_yaml(&skill.frontmatter) {
        fault.report(
            report,
            &skill.entry,
            audience(skill, context),
            effects,
            Level::Warning,
        );
    }
}
