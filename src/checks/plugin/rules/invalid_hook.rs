use std::sync::Arc;

use super::declared::{Malformed, Refused, field_fault};
use crate::checks::{Check, Context, Fix, Reporter, Rule, objections};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::claude_code::hooks::EVENTS;
use crate::hosts::claude_code::schema::hooks::{HookDefect, HookProblem};
use crate::hosts::claude_code::sections;
use crate::model::finding::Level;
use crate::model::loadout::Root;
use crate::model::objection::Ground;
use crate::model::unit::{Kind, Unit};
use crate::syntax::Source;
use crate::text::phrase::{code, nearest};

pub(super) const RULE: Rule = Rule::new(
    "plugin/invalid-hook",
    Level::Error,
    include_str!("invalid_hook.md"),
    Check::Unit(check),
);

const SHAPE: &str = "Write `{\"hooks\": {\"Event\": [{\"matcher\": …, \"hooks\": [{\"type\": \"command\", \"command\": …}]}]}}`.";

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::report(unit, context, report, &[Ground::Hook]);
    if unit
        .skill()
        .is_some_and(|skill| !skill.placement.readers.all.contains(ClaudeCode))
    {
        return;
    }
    for file in unit.config().into_iter().flat_map(|config| config.files()) {
        for defect in sections::stray_hooks(file) {
            tell(report, unit, &file.source, &defect, Some(&file.root));
        }
    }
    for section in sections::of(unit) {
        for mut defect in section.hook_defects() {
            // In an agent the host wants a map, even where there is no guard.
            defect.is_fatal |= unit.id.kind == Kind::Agent && !section.node.is_map();
            tell(report, unit, section.source, &defect, section.root.as_ref());
        }
    }
}

fn tell(
    report: &mut Reporter,
    unit: &Unit,
    source: &Arc<Source>,
    defect: &HookDefect<'_>,
    root: Option<&Root>,
) {
    let (what, help) = describe(defect);
    let malformed = Malformed {
        what,
        is_unknown: matches!(
            defect.problem,
            HookProblem::UnknownEvent | HookProblem::UnknownType(_)
        ),
        refused: Refused::of(unit, root).filter(|_| defect.is_fatal),
        skips: ("does not run the hook", defect.skipped),
    };
    let subject = match defect.problem {
        HookProblem::Misplaced => "",
        _ => defect.event,
    };
    let finding = malformed
        .tell(report, unit, source, defect.span)
        .subject(subject)
        .help(help);
    if let HookProblem::Misspelt(right) = defect.problem {
        let written = source.slice(defect.span).replace(defect.event, right);
        finding.fix(Fix::suggested(
            format!("Write {}", code(right)),
            defect.span,
            written,
        ));
    }
}

/// What is wrong, as a clause, and what to do.
fn describe(defect: &HookDefect<'_>) -> (String, String) {
    let event = code(defect.event);
    let shape = |what: String| (what, SHAPE.to_owned());
    match &defect.problem {
        HookProblem::NotAMap(kind) => shape(format!("`hooks` is {kind}, not a map of events")),
        HookProblem::NoEvents => shape("The file has no `hooks` object".to_owned()),
        HookProblem::Misplaced if defect.event == "hooks" => (
            "The events are inside a second `hooks`".to_owned(),
            "Put them directly in the outer one.".to_owned(),
        ),
        HookProblem::Misplaced => {
            shape(format!("{event} is not directly inside the `hooks` object"))
        }
        HookProblem::Misspelt(right) => (
            format!("{event} is not how the event is spelt"),
            format!("Write {}.", code(right)),
        ),
        HookProblem::UnknownEvent => {
            let help = match nearest(defect.event, EVENTS.iter().copied()) {
                Some(known) => format!("Did you mean {}?", code(known)),
                None => "Use one of the host's events, or remove the hook.".to_owned(),
            };
            (format!("{event} is not a known event"), help)
        }
        HookProblem::NotAList(kind) => shape(format!("{event} is {kind}, not a list")),
        HookProblem::NoHandlers => shape(format!("This item of {event} has no `hooks` list")),
        HookProblem::UnknownType(kind) => (
            format!("{} is not a known type of hook", code(kind)),
            "Write `command`, `http`, `mcp_tool`, `prompt` or `agent`.".to_owned(),
        ),
        HookProblem::Blank(key) => (
            format!("This {event} handler has no {}", code(key)),
            format!("Set {}.", code(key)),
        ),
        HookProblem::Field(field) => {
            let (has, help) = field_fault(field);
            (format!("This {event} handler {has}"), help)
        }
    }
}
