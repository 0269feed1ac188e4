use super::tell;
use crate::checks::frontmatter::{self, Verdicts};
use crate::checks::{Check, Context, Reporter, Rule, objections};
use crate::hosts::common::agent::Dialect;
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "agent/missing-frontmatter",
    Level::Error,
    include_str!("missing_frontmatter.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::report(unit, context, report, &[Ground::NoFrontmatter]);
    let Some(agent) = unit.agent() else { return };

    let Some(fault) =
        frontmatter::missing(&agent.entry, &agent.frontmatter, Verdicts::of_agent(agent))
    else {
        return;
    };
    let is_attempted = agent.frontmatter.opening.is_some();
    // A command needs no frontmatter, and may well start with a horizontal rule.
    let has_a_field = || {
        agent.entry.lines().nth(1).is_some_and(|(_, line)| {
            agent
                .keys
                .iter()
                .any(|key| line.starts_with(&format!("{key}:")))
        })
    };
    if agent.is_documentation()
        || (agent.location.dialect == Dialect::Command && !(is_attempted && has_a_field()))
    {
        return;
    }
    let before = context.before.and_then(|before| before.unit?.agent());
    // With no sign that it was ever an agent, it may be a placeholder, or a page that the agents share.
    let is_doubtful = !is_attempted && before.is_none_or(|old| old.frontmatter.opening.is_none());
    if is_doubtful && agent.entry.text.trim().is_empty() {
        return;
    }
    let finding = tell(report, agent, context, fault);
    if is_doubtful {
        finding.level(finding.level.min(Level::Warning));
    }
}
