use super::tell;
use crate::checks::frontmatter::{Verdicts, refused};
use crate::checks::{Check, Context, Reporter, Rule, objections};
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "agent/wrong-type",
    Level::Error,
    include_str!("wrong_type.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::of_prompt(
        unit,
        context,
        report,
        &[Ground::WrongType, Ground::WrongValue],
    );
    let Some(agent) = unit.agent() else { return };
    let verdicts = Verdicts::of_agent(agent);
    for fault in refused::wrong_types(&agent.entry, &agent.frontmatter, verdicts) {
        let finding = tell(report, agent, context, fault);
        // Only Copilot's CLI was run, and the agent says that it is for another of its forms.
        if agent.honoured("target").is_some() {
            finding.level(finding.level.min(Level::Warning));
        }
    }
}
