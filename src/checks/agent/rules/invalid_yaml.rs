use super::{tell, without_fields};
use crate::checks::frontmatter::{self, Effect};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::common::agent::Dialect;
use crate::model::finding::Level;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "agent/invalid-yaml",
    Level::Error,
    include_str!("invalid_yaml.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let Some(agent) = unit.agent() else { return };
    let is_repaired =
        agent.location.dialect == Dialect::Command && agent.frontmatter.error.is_none();
    let effect = if is_repaired {
        Effect::doubt(
            &[ClaudeCode],
            "lose[s] every field in releases that do not repair it",
        )
    } else {
        without_fields(agent)
    };
    let mut faults = frontmatter::invalid_yaml(&agent.frontmatter);
    faults.extend(frontmatter::unquoted_colons(&agent.frontmatter));
    for fault in faults {
        // `argument-hint: [a] [b]` is how commands are commonly written.
        let is_idiom = is_repaired && fault.subject == "argument-hint";
        let finding = tell(report, agent, context, fault, effect);
        if is_idiom {
            finding.level(Level::Note);
        }
    }
}
