use super::tell;
use crate::checks::frontmatter::{Verdicts, refused};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "agent/inline-delimiter",
    Level::Error,
    include_str!("inline_delimiter.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let Some(agent) = unit.agent() else { return };
    let verdicts = Verdicts::of_agent(agent);
    if let Some(fault) = refused::early_end(&agent.entry, &agent.frontmatter, verdicts) {
        tell(report, agent, context, fault);
    }
}
