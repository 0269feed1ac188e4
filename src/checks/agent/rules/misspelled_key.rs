use super::{missing_field, tell};
use crate::checks::frontmatter::{self, Effect};
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::{ClaudeCode, Copilot};
use crate::hosts::common::agent::Dialect;
use crate::model::finding::Level;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "agent/misspelled-key",
    Level::Warning,
    include_str!("misspelled_key.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let Some(agent) = unit.agent() else { return };
    for (fault, key) in frontmatter::misspelled_keys(&agent.frontmatter, agent.keys) {
        let effect = match (agent.location.dialect, key) {
            // `agent/wrong-tools-key` has the first, and a command reads neither of the others.
            (_, "tools") | (Dialect::Command, "name" | "paths") => continue,
            (Dialect::ClaudeAgent, "name" | "description") => missing_field::effect(agent, key),
            (Dialect::ClaudeAgent, "disallowedTools") => Effect::loss(
                Lost::Part,
                &[ClaudeCode],
                "let[s] the agent use those tools",
            ),
            (Dialect::CopilotAgent, _) => {
                Effect::doubt(&[Copilot], "ignore[s] the field").certainly(Lost::Part)
            }
            _ => Effect::doubt(&[ClaudeCode], "ignore[s] the field").certainly(Lost::Part),
        };
        tell(report, agent, context, fault, effect);
    }
}
