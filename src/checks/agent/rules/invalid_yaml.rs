use super::tell;
use crate::checks::frontmatter::{Effect, Verdicts, yaml};
use crate::checks::{Check, Context, Reporter, Rule, objections};
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "agent/invalid-yaml",
    Level::Error,
    include_str!("invalid_yaml.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::report(unit, context, report, &[Ground::Yaml]);
    let Some(agent) = unit.agent() else { return };
    let faults = yaml::faults(&agent.entry, &agent.frontmatter, Verdicts::of_agent(agent));
    for mut fault in faults.others.into_iter().chain(faults.unquoted_colons) {
        if fault.effects.is_empty() {
            let does = match agent.frontmatter.error {
                Some(_) => "load[s] it after repairing the YAML, which may change its meaning",
                None => "repair[s] it, though other programs may not",
            };
            fault
                .effects
                .push(Effect::aside(&[agent.verdict.host], does));
        }
        tell(report, agent, context, fault);
    }
}
