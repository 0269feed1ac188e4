use super::audience;
use crate::checks::frontmatter::{self, Effect};
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::{ClaudeCode, Codex, GeminiCli};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "skill/byte-order-mark",
    Level::Error,
    include_str!("byte_order_mark.md"),
    Check::Skill(check),
);

const EFFECTS: &[Effect] = &[
    Effect::loss(Lost::Unit, &[Codex, GeminiCli], "drop[s] the skill"),
    Effect::doubt(&[ClaudeCode], "skip[s] the skill before release 2.1.239"),
];

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    if let Some(fault) = frontmatter::byte_order_mark(&skill.entry) {
        fault.report(
            report,
            &skill.entry,
            audience(skill, context),
            EFFECTS,
            Level::Warning,
        );
    }
}
