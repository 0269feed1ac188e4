//! The rules of `agent/`.

mod broken_reference;
mod duplicate_name;
mod ignored_field;
mod invalid_name;
mod invalid_yaml;
mod late_frontmatter;
mod missing_field;
mod missing_frontmatter;
mod misspelled_key;
mod not_utf8;
mod wrong_tools_key;

use crate::checks::frontmatter::{Audience, Effect, Violation};
use crate::checks::{Context, Diagnostic, Lost, Reporter, Rule};
use crate::hosts::Host::{ClaudeCode, Copilot};
use crate::hosts::Readers;
use crate::hosts::common::agent::{Agent, Dialect};
use crate::model::finding::Level;

pub(crate) const RULES: &[&Rule] = &[
    &not_utf8::RULE,
    &missing_frontmatter::RULE,
    &late_frontmatter::RULE,
    &invalid_yaml::RULE,
    &misspelled_key::RULE,
    &wrong_tools_key::RULE,
    &missing_field::RULE,
    &invalid_name::RULE,
    &duplicate_name::RULE,
    &ignored_field::RULE,
    &broken_reference::RULE,
];

const SKIPS: Effect = Effect::loss(
    Lost::Unit,
    &[ClaudeCode],
    "skip[s] the agent without a message",
);

/// What the host does when it can read no field.
fn without_fields(agent: &Agent) -> Effect {
    match agent.location.dialect {
        Dialect::ClaudeAgent if agent.location.root.is_plugin => Effect::loss(
            Lost::Part,
            &[ClaudeCode],
            "load[s] the agent under its file name, with every tool",
        ),
        Dialect::ClaudeAgent => SKIPS,
        Dialect::CopilotAgent => {
            Effect::loss(Lost::Part, &[Copilot], "get[s] none of the agent's fields")
        }
        Dialect::Command => Effect::loss(
            Lost::Part,
            &[ClaudeCode],
            "load[s] the command with no fields",
        ),
    }
}

/// Reports `fault` with what the agent's one host does about it.
fn tell<'r>(
    report: &'r mut Reporter,
    agent: &Agent,
    context: &Context<'_>,
    fault: Violation,
    effect: Effect,
) -> &'r mut Diagnostic {
    let host = if agent.location.dialect == Dialect::CopilotAgent {
        Copilot
    } else {
        ClaudeCode
    };
    let audience = Audience::new(context.run.config, Readers::new(&[host], &[]));
    fault.report(report, &agent.entry, audience, &[effect], Level::Note)
}
