use super::tell;
use crate::checks::frontmatter::{Verdicts, cut};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::agent::Dialect;
use crate::model::finding::Level;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "agent/truncated-description",
    Level::Error,
    include_str!("truncated_description.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let Some(agent) = unit.agent() else { return };
    let Some(field) = agent.meant("description") else {
        return;
    };
    let Some(cut) = cut::of(
        &agent.entry,
        &agent.frontmatter,
        field,
        Verdicts::of_agent(agent),
    ) else {
        return;
    };
    let finding = tell(report, agent, context, cut.fault);
    if cut.looks_deliberate {
        finding.level(Level::Note).losses.clear();
    } else if agent.location.dialect == Dialect::Command {
        // People choose a command by its name.
        finding.level(finding.level.min(Level::Warning));
    }
}
