use super::tell;
use crate::checks::frontmatter::{Effect, Violation};
use crate::checks::{Check, Context, Lost, Reporter, Rule, objections};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::common::agent::IGNORED_IN_PLUGINS;
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "agent/ignored-field",
    Level::Warning,
    include_str!("ignored_field.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::of_prompt(unit, context, report, &[Ground::Ignored]);
    let Some(agent) = unit.agent().filter(|agent| agent.is_plugin_agent()) else {
        return;
    };
    let fields = IGNORED_IN_PLUGINS
        .iter()
        .filter_map(|key| agent.frontmatter.field(key));
    for field in
        fields.filter(|field| !field.value.is_null() && field.value.as_str() != Some("default"))
    {
        let what = format!("{} has no effect in a plugin's agent.", code(&field.key));
        let fault = Violation::new(
            field.key_span,
            what,
            "Remove it, or move the agent to `.claude/agents`.",
        );
        tell(
            report,
            agent,
            context,
            fault.about(&field.key).with([Effect::doubt(
                &[ClaudeCode],
                "read[s] it only in a project's or a user's agent",
            )
            .certainly(Lost::Part)]),
        );
    }
}
