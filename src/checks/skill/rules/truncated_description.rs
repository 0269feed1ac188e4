use super::{audience, long_description};
use crate::checks::frontmatter::{self, Effect};
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::{
    ClaudeCode, Codex, Copilot, GeminiCli, Openclaw, Opencode, SkillsInstaller,
};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "skill/truncated-description",
    Level::Error,
    include_str!("truncated_description.md"),
    Check::Skill(check),
);

const EFFECTS: &[Effect] = &[Effect::loss(
    Lost::Part,
    &[
        ClaudeCode,
        Codex,
        Copilot,
        GeminiCli,
        Opencode,
        Openclaw,
        SkillsInstaller,
    ],
    "never see[s] the rest",
)];
const IN_CLAUDE_CODE: &[Effect] = &[Effect::loss(
    Lost::Part,
    &[ClaudeCode],
    "never see[s] the rest",
)];

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    // `claude-code` adds `when_to_use` to the description.
    for (key, effects) in [("description", EFFECTS), ("when_to_use", IN_CLAUDE_CODE)] {
        let Some(mut cut) = skill
            .meant(key)
            .and_then(|field| frontmatter::cut_description(&skill.entry, field))
        else {
            continue;
        };
        if cut.whole_length > long_description::MOST_CHARS {
            cut.fault.fix = None;
        }
        let finding = cut.fault.about(key).report(
            report,
            &skill.entry,
            audience(skill, context),
            effects,
            Level::Warning,
        );
        if cut.looks_deliberate {
            finding.level(Level::Note).losses.clear();
        }
    }
}
