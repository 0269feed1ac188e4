use super::tell;
use crate::checks::frontmatter::{Effect, Violation};
use crate::checks::{Check, Context, Fix, Lost, Reporter, Rule};
use crate::hosts::common::agent::{Agent, Dialect};
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "agent/wrong-tools-key",
    Level::Error,
    include_str!("wrong_tools_key.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    match unit.agent() {
        Some(command) if command.location.dialect == Dialect::Command => {
            on_command(command, report)
        }
        Some(agent) => on_agent(agent, context, report),
        None => {}
    }
}

fn on_agent(agent: &Agent, context: &Context<'_>, report: &mut Reporter) {
    let Some(field) = agent.stray_tools_key() else {
        return;
    };
    let what = format!(
        "{} is not a key of an agent, so it restricts nothing.",
        code(&field.key)
    );
    let fault = Violation::new(field.key_span, what, "Write `tools`.").fixed_by(Fix::safe(
        "Write `tools`",
        field.key_span,
        "tools",
    ));
    let effect = Effect::loss(
        Lost::Part,
        &[agent.verdict.host],
        "give[s] the agent every tool",
    );
    tell(report, agent, context, fault.with([effect]));
}

fn on_command(command: &Agent, report: &mut Reporter) {
    let frontmatter = &command.frontmatter;
    let Some(field) = frontmatter
        .field("tools")
        .filter(|_| frontmatter.field("allowed-tools").is_none())
    else {
        return;
    };
    report
        .at(
            &command.entry,
            field.key_span,
            "`tools` is a key of agents. On a command it neither limits nor approves any tool."
                .to_owned(),
        )
        .level(Level::Warning)
        .help("Write `allowed-tools` to approve these tools in advance, or remove the key.")
        .fix(Fix::suggested(
            "Write `allowed-tools`",
            field.key_span,
            "allowed-tools",
        ));
}
