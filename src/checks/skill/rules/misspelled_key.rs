use super::tell;
use crate::checks::frontmatter::{self, Effect, Verdicts};
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::{self, ClaudeCode, Codex, Copilot, Cursor, Openclaw, SkillsInstaller};
use crate::hosts::common::skill::{KEYS, Skill};
use crate::hosts::common::verdict::Flaw;
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "skill/misspelled-key",
    Level::Warning,
    include_str!("misspelled_key.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let verdicts = Verdicts::of_skill(skill);
    for (violation, key) in frontmatter::misspelled_keys(&skill.frontmatter, KEYS) {
        let effects = match key {
            "name" => verdicts.effects_of(&Flaw::MissingName),
            "description" => verdicts.effects_of(&Flaw::MissingDescription),
            _ => vec![Effect::doubt(readers_of(key), "ignore[s] the field").certainly(Lost::Part)],
        };
        // The author meant the field for the hosts that know it, wherever the skill lies.
        tell(
            report,
            skill,
            context,
            violation.with(effects),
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
