use super::tell;
use crate::checks::frontmatter::{Effect, Verdicts, Violation};
use crate::checks::{Check, Context, Reporter, Rule, objections};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::common::agent::{Agent, Dialect};
use crate::hosts::common::verdict::Flaw;
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::Unit;
use crate::syntax::Field;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "agent/missing-field",
    Level::Error,
    include_str!("missing_field.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::of_prompt(unit, context, report, &[Ground::MissingField]);
    let Some(agent) = unit.agent() else { return };
    for key in ["name", "description"] {
        let read = || {
            agent
                .loaded()?
                .field(key)
                .filter(|_| agent.frontmatter.fields.is_none())
        };
        let field = agent.meant(key).or_else(read);
        // A command needs no field, and `agent/misspelled-key` has one that is under another key.
        let is_optional =
            agent.location.dialect == Dialect::Command && field.is_none_or(Field::is_blank);
        if is_optional || field.is_some_and(|field| field.key != key) {
            continue;
        }
        let effects = effects(agent, key);
        if effects.is_empty() {
            continue;
        }
        let (span, what) = match field {
            None => (
                agent.frontmatter.top(&agent.entry),
                format!("The frontmatter has no {}.", code(key)),
            ),
            Some(field) if field.is_blank() => (field.key_span, format!("{} is empty.", code(key))),
            Some(field) => (
                field.key_span,
                format!("{} is {}, not text.", code(key), field.value.kind()),
            ),
        };
        let help = match (key, field.filter(|field| !field.is_blank())) {
            (_, Some(_)) => "Quote the value.".to_owned(),
            ("name", _) => format!("Set it, for example to {}.", code(agent.file_stem())),
            _ => "Say what the agent does and when to use it.".to_owned(),
        };
        tell(
            report,
            agent,
            context,
            Violation::new(span, what, help).about(key).with(effects),
        );
    }
}

/// What it costs that `key`, which is `name` or `description`, is missing or is not text.
pub(super) fn effects(agent: &Agent, key: &str) -> Vec<Effect> {
    let verdicts = Verdicts::of_agent(agent);
    let name = agent
        .frontmatter
        .get("name")
        .or_else(|| agent.loaded()?.get("name"));
    match (key, name) {
        ("description", _) => verdicts.effects_of(&Flaw::MissingDescription),
        _ if agent.is_plugin_agent()
            && agent.frontmatter.fields.is_some()
            && agent.frontmatter.field("name").is_none_or(Field::is_blank) =>
        {
            vec![Effect::aside(&[ClaudeCode], "use[s] the file name instead")]
        }
        (_, Some(name)) if name.as_str().is_none() && !name.is_null() => {
            verdicts.effects_of(&Flaw::InvalidName)
        }
        _ => verdicts.effects_of(&Flaw::MissingName),
    }
}
