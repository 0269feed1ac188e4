use super::tell;
use crate::checks::frontmatter::{Effect, Violation};
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::common::agent::Dialect;
use crate::hosts::common::tools;
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::text::phrase::{code, short_list};

pub(super) const RULE: Rule = Rule::new(
    "agent/unusable-tools",
    Level::Warning,
    include_str!("unusable_tools.md"),
    Check::Unit(check),
);

/// The tools that an agent's list most often names.
const TOOLS: [&str; 10] = [
    "Agent",
    "Bash",
    "Edit",
    "Glob",
    "Grep",
    "Read",
    "Skill",
    "WebFetch",
    "WebSearch",
    "Write",
];

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let Some(agent) = unit
        .agent()
        .filter(|agent| agent.location.dialect == Dialect::ClaudeAgent)
    else {
        return;
    };
    let Some(field) = agent.honoured("tools") else {
        return;
    };
    if field.value.is_null() {
        let help = "List its tools, or remove the key to give it all of them. Write `[]` if none is meant.";
        let effect =
            Effect::doubt(&[ClaudeCode], "give[s] the agent no tools").certainly(Lost::Part);
        let violation = Violation::new(field.key_span, "`tools` has no value.", help);
        tell(report, agent, context, violation.with([effect]));
        return;
    }
    let entries = tools::entries(&agent.entry, &field.value);
    let miscased = entries.iter().filter_map(|&(span, written)| {
        let right = TOOLS
            .iter()
            .find(|tool| tool.eq_ignore_ascii_case(written) && **tool != written)?;
        Some((span, written, *right))
    });
    let miscased: Vec<_> = miscased.collect();
    let Some(&(first, ..)) = miscased.first() else {
        return;
    };
    let what = format!(
        "Tool names are case-sensitive, and `tools` has {}.",
        short_list(miscased.iter().map(|(_, written, _)| code(written)), 4)
    );
    let help = format!(
        "Write {}.",
        short_list(miscased.iter().map(|(.., right)| code(right)), 4)
    );
    let effect = if miscased.len() == entries.len() {
        Effect::loss(
            Lost::Part,
            &[ClaudeCode],
            "find[s] no tool there, and cannot start the agent",
        )
    } else {
        Effect::doubt(&[ClaudeCode], "start[s] the agent without them").certainly(Lost::Part)
    };
    tell(
        report,
        agent,
        context,
        Violation::new(first, what, help).with([effect]),
    );
}
