use super::tell;
use crate::checks::frontmatter::{self, Verdicts};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "agent/not-utf8",
    Level::Error,
    include_str!("not_utf8.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let Some(agent) = unit.agent() else { return };
    let verdicts = Verdicts::of_agent(agent);
    if let Some(fault) = frontmatter::not_utf8(&agent.entry, &agent.frontmatter, verdicts) {
        tell(report, agent, context, fault);
    }
}
