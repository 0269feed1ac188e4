use super::{audience, missing_description, missing_name};
use crate::checks::frontmatter::{self, Effect};
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::{self, ClaudeCode, Codex, Copilot, Cursor, Openclaw, SkillsInstaller};
use crate::hosts::common::skill::{KEYS, Skill};
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "skill/misspelled-key",
    Level::Warning,
    include_str!("misspelled_key.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    for (fault, key) in frontmatter::misspelled_keys(&skill.frontmatter, KEYS) {
        let passed_over =
            [Effect::doubt(readers_of(key), "ignore[s] the field").certainly(Lost::Part)];
        let effects = match key {
            "name" => missing_name::EFFECTS,
            "description" => missing_description::EFFECTS,
            _ => &passed_over,
        };
        fault.report(
            report,
            &skill.entry,
            audience(skill, context),
            effects,
            // The author meant the field for the hosts that know it, wherever the skill lies.
            Level::Warning,
        );
    }
}

fn readers_of(key: &str) -> &'static [Host] {
    match key {
        "command-dispatch" | "command-tool" | "command-arg-mode" => &[Openclaw],
        "metadata" => &[Codex, Openclaw, SkillsInstaller],
        "argument-hint" | "context" | "license" | "compatibility" => &[ClaudeCode, Copilot],
        "user-invocable" => &[ClaudeCode, Copilot, Openclaw],
        "disable-model-invocation" => &[ClaudeCode, Copilot, Cursor, Openclaw],
        "paths" => &[ClaudeCode, Cursor],
        _ => &[ClaudeCode],
    }
}
