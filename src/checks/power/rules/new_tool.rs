use super::ability::Ability;
use super::fields::{Fields, Holder};
use super::gain::{Gain, Sides};
use super::tools::{Named, Tools, set_of};
use crate::checks::agent::stray_tools_key;
use crate::checks::{Check, Context, Reporter, Rule, frontmatter};
use crate::hosts::agent::Agent;
use crate::hosts::claude_code::plugins;
use crate::hosts::permission::Permission;
use crate::model::files::Files;
use crate::model::finding::Level;
use crate::model::unit::{Location, Unit};
use crate::syntax::Span;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "power/new-tool",
    Level::Warning,
    include_str!("new_tool.md"),
    Check::Change(check),
);

const HELP: &str = "If that is not meant, list only the tools that it needs in `tools`.";

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let Some(sides) = Sides::of(unit, context) else {
        return;
    };
    match unit
        .and_then(Tools::of_unit)
        .zip(unit.and_then(Unit::agent))
    {
        Some((tools, agent)) => of_agent(&sides, agent, &tools, report),
        None => {
            if let Some(gain) = of_fork(&sides) {
                sides.tell(report, gain);
            }
        }
    }
}

fn of_agent(sides: &Sides<'_>, agent: &Agent, new: &Tools, report: &mut Reporter) {
    let old = sides.old.and_then(Tools::of_unit);
    let at = |span| Location::Text(agent.entry.clone(), span);
    let subject = "tools".to_owned();
    if new.listed.is_none() {
        let is_news = match &old {
            Some(old) => old.listed.is_some(),
            // The fault that loses a new agent's `tools` has a finding of its own.
            None => {
                agent.loaded().is_some()
                    && stray_tools_key(agent).is_none()
                    && !set_of(&new.denied).covers(&Permission::whole("Bash"))
            }
        };
        if is_news {
            let (span, because) = why_all(agent, old.is_some());
            sides
                .tell(
                    report,
                    Gain {
                        location: at(span),
                        can: new.everything(),
                        because,
                        subject,
                    },
                )
                .help(HELP)
                .data("entries", vec!["*"]);
        }
        return;
    }
    let mut added = new.added_to(old.as_ref().unwrap_or(&Tools {
        listed: Some(Vec::new()),
        denied: Vec::new(),
    }));
    added.retain(|entry| old.is_some() || Ability::rank(&entry.permission) == Ability::AnyCommand);
    let Some(added) = Named::new(added) else {
        return;
    };
    let because = match old {
        Some(_) => format!("{} new in `tools`", added.are()),
        None if sides.before.unit.is_some() => {
            format!(
                "{} in the `tools` of this agent, which did not load before",
                added.are()
            )
        }
        None => format!("{} in the `tools` of this new agent", added.are()),
    };
    sides
        .tell(
            report,
            Gain {
                location: at(added.span()),
                can: added.can(),
                because,
                subject,
            },
        )
        .help(HELP)
        .data("entries", added.written());
}

/// Why an agent has every tool, and where that shows.
fn why_all(agent: &Agent, had_a_list: bool) -> (Span, String) {
    let block = &agent.frontmatter;
    let top = frontmatter::top(&agent.entry, block);
    if agent.loaded().is_none() {
        let slip = block
            .error
            .as_ref()
            .map(|error| error.span)
            .or(block.unquoted.first().map(|value| value.at));
        let span = slip
            .or(block.preamble.map(|above| Span::point(above.start)))
            .unwrap_or(top);
        return (
            span,
            "its frontmatter no longer loads, and `tools` is lost with it".to_owned(),
        );
    }
    match (block.field("tools"), stray_tools_key(agent)) {
        (Some(field), _) if field.value.is_null() => (
            field.key_span,
            "`tools` has no value, where `[]` means none".to_owned(),
        ),
        (Some(field), _) => (field.span(), "`tools` has `*`".to_owned()),
        (_, Some(stray)) => (
            stray.key_span,
            format!(
                "`tools` became {}, which restricts nothing",
                code(&stray.key)
            ),
        ),
        _ if had_a_list => (
            block.closing.unwrap_or(top),
            "`tools` is gone, and an agent without it inherits them all".to_owned(),
        ),
        _ => (
            top,
            "this new agent has no `tools`, so it inherits them all".to_owned(),
        ),
    }
}

/// A skill that now runs in another agent. What one agent gains is told of that agent alone.
fn of_fork(sides: &Sides<'_>) -> Option<Gain> {
    let (old, new) = sides.fields(Holder::Skill)?;
    let (was, is) = (fork_of(&old)?, fork_of(&new));
    if Some(was) == is {
        return None;
    }
    let had = tools_in(sides.before.change.base(), sides.old?, Some(was))?;
    let has = tools_in(sides.context.files, sides.new?, is);
    let can = match &has {
        None if had.listed.is_none() && had.denied.is_empty() => return None,
        None => "use the tools of an agent that is not in this repository".to_owned(),
        Some(has) if has.listed.is_none() && had.listed.is_some() => has.everything(),
        Some(has) => Named::new([has.added_to(&had), has.freed_from(&had)].concat())?.can(),
    };
    let because = match is {
        Some(name) => format!("it runs in {} instead of {}", code(name), code(was)),
        None => format!("it no longer runs in {}", code(was)),
    };
    let location = new.near(if is.is_some() { "agent" } else { "context" });
    Some(Gain {
        location,
        can,
        because,
        subject: "agent".to_owned(),
    })
}

fn fork_of<'a>(fields: &'a Fields<'_>) -> Option<&'a str> {
    fields
        .text("agent")
        .filter(|_| fields.text("context") == Some("fork"))
}

fn tools_in(files: &dyn Files, skill: &Unit, agent: Option<&str>) -> Option<Tools> {
    let home = skill.prompt()?.home;
    match (
        agent.and_then(|name| plugins::agent_named(files, &home, name)),
        agent,
    ) {
        (Some(own), _) => Some(Tools::of(&own)),
        (_, None | Some("general-purpose")) => Some(Tools::all_but(&[])),
        (_, Some("Explore" | "Plan")) => Some(Tools::all_but(&["Edit", "Write"])),
        _ => None,
    }
}
