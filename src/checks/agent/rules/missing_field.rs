use super::{SKIPS, tell};
use crate::checks::frontmatter::{Effect, Violation};
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::{ClaudeCode, Copilot};
use crate::hosts::common::agent::{Agent, Dialect};
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "agent/missing-field",
    Level::Error,
    include_str!("missing_field.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let Some(agent) = unit.agent() else { return };
    let required: &[&str] = match agent.location.dialect {
        _ if agent.frontmatter.fields.is_none() => &[],
        Dialect::ClaudeAgent => &["name", "description"],
        Dialect::CopilotAgent => &["description"],
        Dialect::Command => &[],
    };
    for &key in required {
        let (span, what) = match agent.meant(key) {
            None => (
                agent.frontmatter.top(&agent.entry),
                format!("The frontmatter has no {}.", code(key)),
            ),
            Some(field) => match field.value.as_text() {
                Some(text) if !text.trim().is_empty() => continue,
                Some(_) => (field.key_span, format!("{} is empty.", code(key))),
                None => (
                    field.key_span,
                    format!("{} is {}, not text.", code(key), field.value.kind()),
                ),
            },
        };
        let help = match key {
            "name" => format!("Set it, for example to {}.", code(agent.file_stem())),
            _ => "Say what the agent does and when to use it.".to_owned(),
        };
        let finding = tell(
            report,
            agent,
            context,
            Violation::new(span, what, help).about(key),
            effect(agent, key),
        );
        if key == "name" && agent.is_plugin_agent() {
            finding.level(Level::Note);
        }
    }
}

pub(super) fn effect(agent: &Agent, key: &str) -> Effect {
    match (agent.location.dialect, agent.location.root.is_plugin, key) {
        (Dialect::CopilotAgent, ..) => Effect::loss(Lost::Part, &[Copilot], "require[s] one"),
        (_, true, "name") => Effect::doubt(&[ClaudeCode], "use[s] the file name instead"),
        (_, true, _) => Effect::doubt(&[ClaudeCode], "cannot tell when to use the agent"),
        _ => SKIPS,
    }
}
