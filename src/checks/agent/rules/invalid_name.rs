use super::{SKIPS, tell};
use crate::checks::frontmatter::{Effect, Violation};
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::common::agent::Dialect;
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "agent/invalid-name",
    Level::Error,
    include_str!("invalid_name.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let Some(agent) = unit
        .agent()
        .filter(|agent| agent.location.dialect == Dialect::ClaudeAgent)
    else {
        return;
    };
    let Some((name, field)) = agent.own_name().zip(agent.meant("name")) else {
        return;
    };
    let is_plain = |c: char| c.is_lowercase() || c.is_numeric() || c == '-';
    let (what, is_refused) = match name {
        _ if name.contains(':') => ("has a `:`", true),
        _ if name.starts_with('-') => ("starts with `-`", true),
        _ if !name.chars().all(is_plain) => ("is not in lower case with hyphens", false),
        _ => return,
    };
    let lower = name.to_lowercase();
    let words: Vec<_> = lower
        .split(|c| !is_plain(c) || c == '-')
        .filter(|word| !word.is_empty())
        .collect();
    // Whatever calls the agent by its name has to change with it.
    let fix = (!words.is_empty())
        .then(|| Fix::suggested("Rename the agent", field.value.span, words.join("-")));
    let fault = Violation::new(
        field.value.span,
        format!("The name {} {what}.", code(name)),
        "Use lower-case letters, digits and inner hyphens.",
    );
    let is_skipped = is_refused && !agent.location.root.is_plugin;
    let effect = if is_skipped {
        SKIPS
    } else {
        Effect::doubt(&[ClaudeCode], "ask[s] for another form")
    };
    let finding = tell(report, agent, context, fault.fixed_by(fix), effect);
    if !is_refused {
        finding.level(Level::Note);
    }
}
