use super::{claude_agent, tell};
use crate::checks::frontmatter::{Effect, Verdicts, Violation};
use crate::checks::{Check, Context, Fix, Reporter, Rule, objections};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::common::verdict::Flaw;
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "agent/invalid-name",
    Level::Error,
    include_str!("invalid_name.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::of_prompt(unit, context, report, &[Ground::Name]);
    let Some(agent) = claude_agent(unit) else {
        return;
    };
    let Some((name, field)) = agent
        .own_name()
        .zip(agent.meant("name").or_else(|| agent.honoured("name")))
    else {
        return;
    };
    let is_plain = |c: char| c.is_lowercase() || c.is_numeric() || c == '-';
    let what = match name {
        _ if field.value.as_str().is_none() => return,
        _ if name.contains(':') => "has a `:`",
        _ if name.starts_with('-') => "starts with `-`",
        _ if !name.chars().all(is_plain) => "is not in lower case with hyphens",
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
    let mut effects = Verdicts::of_agent(agent).effects_of(&Flaw::InvalidName);
    if effects.is_empty() {
        effects.push(Effect::aside(
            &[ClaudeCode],
            "load[s] it, though its manual asks for another form",
        ));
    }
    tell(report, agent, context, fault.fixed_by(fix).with(effects));
}
