use super::{missing_field, tell};
use crate::checks::frontmatter::{self, Effect};
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::ClaudeCode;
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
        let ignored =
            Effect::doubt(&[agent.verdict.host], "ignore[s] the field").certainly(Lost::Part);
        let mut effects = match (agent.location.dialect, key) {
            // `agent/wrong-tools-key` has the first, and a command reads neither of the others.
            (_, "tools") | (Dialect::Command, "name" | "paths") => continue,
            (Dialect::ClaudeAgent | Dialect::CopilotAgent, "name" | "description") => {
                missing_field::effects(agent, key)
            }
            (Dialect::ClaudeAgent, "disallowedTools") => {
                vec![Effect::loss(
                    Lost::Part,
                    &[ClaudeCode],
                    "let[s] the agent use those tools",
                )]
            }
            _ => Vec::new(),
        };
        if effects.is_empty() {
            effects.push(ignored);
        }
        tell(report, agent, context, fault.with(effects));
    }
}
