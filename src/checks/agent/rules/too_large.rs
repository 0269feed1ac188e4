use super::tell;
use crate::checks::frontmatter::{Verdicts, refused};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "agent/too-large",
    Level::Error,
    include_str!("too_large.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let Some(agent) = unit.agent() else { return };
    let verdicts = Verdicts::of_agent(agent);
    if let Some(fault) = refused::too_large(&agent.entry, verdicts) {
        tell(report, agent, context, fault);
    }
}
