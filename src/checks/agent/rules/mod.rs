//! The rules of `agent/`.

mod broken_reference;
mod duplicate_name;
mod ignored_field;
mod inline_delimiter;
mod invalid_name;
mod invalid_yaml;
mod late_frontmatter;
mod misread_tools;
mod missing_field;
mod missing_frontmatter;
mod misspelled_key;
mod not_utf8;
mod too_large;
mod truncated_description;
mod unavailable_tool;
mod unknown_key;
mod wrong_tools_key;
mod wrong_type;

use crate::checks::frontmatter::{Audience, Fault};
use crate::checks::{Context, Diagnostic, Reporter, Rule};
use crate::hosts::Readers;
use crate::hosts::common::agent::{Agent, Dialect};
use crate::model::finding::Level;
use crate::model::unit::Unit;

pub(crate) const RULES: &[&Rule] = &[
    &too_large::RULE,
    &not_utf8::RULE,
    &missing_frontmatter::RULE,
    &late_frontmatter::RULE,
    &inline_delimiter::RULE,
    &invalid_yaml::RULE,
    &misspelled_key::RULE,
    &unknown_key::RULE,
    &wrong_tools_key::RULE,
    &misread_tools::RULE,
    &wrong_type::RULE,
    &missing_field::RULE,
    &truncated_description::RULE,
    &invalid_name::RULE,
    &duplicate_name::RULE,
    &ignored_field::RULE,
    &broken_reference::RULE,
    &unavailable_tool::RULE,
];

/// Reports `fault` to the agent's one host.
fn tell<'r>(
    report: &'r mut Reporter,
    agent: &Agent,
    context: &Context<'_>,
    fault: Fault,
) -> &'r mut Diagnostic {
    let audience = Audience::new(context.run.config, Readers::new(&[agent.verdict.host], &[]));
    fault.report(report, &agent.entry, audience, Level::Note)
}

fn claude_agent(unit: &Unit) -> Option<&Agent> {
    unit.agent()
        .filter(|agent| agent.location.dialect == Dialect::ClaudeAgent)
}
