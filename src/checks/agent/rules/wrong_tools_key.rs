use super::tell;
use crate::checks::frontmatter::{Effect, Violation};
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::agent::{Agent, Dialect};
use crate::hosts::host::Host::{ClaudeCode, Copilot};
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::syntax::Field;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "agent/wrong-tools-key",
    Level::Error,
    include_str!("wrong_tools_key.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    match unit.agent() {
        Some(command) if command.seat.dialect == Dialect::Command => on_command(command, report),
        Some(agent) => on_agent(agent, context, report),
        None => {}
    }
}

/// The key with which an agent that has no `tools` tries to limit them.
pub(crate) fn stray_tools_key(agent: &Agent) -> Option<&Field> {
    let is_meant = |field: &&Field| {
        let letters = field.key.replace(['-', '_', ' '], "").to_lowercase();
        let rest = letters
            .strip_prefix("allowed")
            .or(letters.strip_prefix("allow"))
            .unwrap_or(&letters);
        rest.starts_with('t') && rest.len() <= 6 && strsim::damerau_levenshtein(rest, "tools") <= 1
    };
    let fields = agent
        .frontmatter
        .fields
        .as_ref()
        .filter(|fields| fields.field("tools").is_none())?;
    fields.fields().iter().find(is_meant)
}

fn on_agent(agent: &Agent, context: &Context<'_>, report: &mut Reporter) {
    let Some(field) = stray_tools_key(agent) else {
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
    let hosts = if agent.seat.dialect == Dialect::CopilotAgent {
        [Copilot]
    } else {
        [ClaudeCode]
    };
    tell(
        report,
        agent,
        context,
        fault,
        Effect::loss(&hosts, "give[s] the agent every tool"),
    );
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
