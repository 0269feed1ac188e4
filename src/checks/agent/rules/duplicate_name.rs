use super::{claude_agent, tell};
use crate::checks::frontmatter::{Effect, Violation};
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::ClaudeCode;
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "agent/duplicate-name",
    Level::Error,
    include_str!("duplicate_name.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let Some(agent) = claude_agent(unit) else {
        return;
    };
    let Some(other) = context.namesake.filter(|_| !agent.is_documentation()) else {
        return;
    };
    let name = agent.name();
    let span = agent.meant("name").map_or_else(
        || agent.frontmatter.top(&agent.entry),
        |field| field.value.span,
    );
    let fault = Violation::new(
        span,
        format!("{} is also the name of {}.", code(&name), code(other)),
        "Give one of them another name.",
    );
    // A plugin's agent has its subdirectory in its name.
    if agent.location.root.is_plugin && paths::parent(other) != paths::parent(&agent.path) {
        return;
    }
    let effect = Effect::loss(
        Lost::Part,
        &[ClaudeCode],
        "load[s] only one of the two, and either may win",
    );
    tell(report, agent, context, fault.about(&name).with([effect])).data("other", other);
}
