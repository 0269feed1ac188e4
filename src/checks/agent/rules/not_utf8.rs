use super::{tell, without_fields};
use crate::checks::{Check, Context, Reporter, Rule, frontmatter};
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
    if let Some(fault) = frontmatter::utf16(&agent.entry, &agent.frontmatter) {
        tell(report, agent, context, fault, without_fields(agent));
    }
}
