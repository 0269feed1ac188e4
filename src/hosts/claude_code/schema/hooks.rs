//! The form of hooks.
//!
//! The host skips a malformed hook, unless it is one that could stop a tool. Rather than run without such a guard, it
//! refuses whatever declares it: the settings file, the plugin or the agent.

use super::{Defect, Toll, check};
use crate::hosts::claude_code::hooks::EVENTS;
use crate::hosts::common::hooks::start;
use crate::hosts::common::shape::Shape::{Address, Flag, Map, Object, OneOf, Positive, Text};
use crate::hosts::common::shape::{OBJECT, Shape, TEXTS, optional, required};
use crate::syntax::{Field, Node, Span, Value};

const GUARD_EVENTS: [&str; 3] = ["PreToolUse", "PermissionRequest", "PreSkillShellCommand"];

/// How far below the top of a file the host looks for a guard that is out of place.
const STRAY_LEVELS: usize = 3;

/// A plugin's file of hooks.
pub(super) const FILE: Shape = Object(&[optional("description", Text)]);

const GROUP: Shape = Object(&[optional("matcher", Text)]);

const HANDLER: Shape = Object(&[
    required("type", Text),
    optional("if statusMessage", Text),
    optional("once", Flag),
    optional("timeout", Positive),
]);

const COMMAND: Shape = Object(&[
    required("command", Text),
    optional("args", TEXTS),
    optional("shell", OneOf("bash powershell")),
    optional("async asyncRewake", Flag),
]);

const HTTP: Shape = Object(&[
    required("url", Address),
    optional("headers", Map(&Text)),
    optional("allowedEnvVars", TEXTS),
]);

const TOOL: Shape = Object(&[required("server tool", Text), optional("input", OBJECT)]);
const PROMPT: Shape = Object(&[required("prompt", Text), optional("model", Text)]);

#[derive(Debug)]
pub(crate) struct HookDefect<'a> {
    /// As it is written. Empty for a defect of the whole map.
    pub(crate) event: &'a str,
    pub(crate) span: Span,
    /// The hooks that the host skips for it.
    pub(crate) skipped: Span,
    pub(crate) problem: HookProblem<'a>,
    /// Whether the host refuses whatever declares it.
    pub(crate) is_fatal: bool,
}

#[derive(Debug)]
pub(crate) enum HookProblem<'a> {
    /// `hooks` is this kind of value.
    NotAMap(&'static str),
    /// A plugin's file of hooks declares none.
    NoEvents,
    /// The event stands outside the `hooks` object, or too deep in it.
    Misplaced,
    /// The event is this one, in another spelling.
    Misspelt(&'static str),
    UnknownEvent,
    /// The event's value is this kind of value.
    NotAList(&'static str),
    /// An item of the event has no `hooks` list.
    NoHandlers,
    UnknownType(&'a str),
    /// It has no command, or whatever else its type needs, but white space.
    Blank(&'static str),
    Field(Defect),
}

/// The defects of a map of events.
pub(crate) fn defects(events: &Node) -> Vec<HookDefect<'_>> {
    let mut found = Vec::new();
    let is_empty = events.is_null() || events.value == Value::List(Vec::new());
    if !events.is_map() && !is_empty {
        found.push(HookDefect {
            event: "",
            span: start(events),
            skipped: events.span,
            problem: HookProblem::NotAMap(events.kind()),
            is_fatal: events.items().iter().any(may_hold_a_guard),
        });
    }
    for event in events.effective_fields() {
        of_event(event, &mut found);
    }
    found
}

/// The events beside the `hooks` of a file, and the guards further down.
pub(crate) fn misplaced(file: &Node) -> Vec<HookDefect<'_>> {
    let others = file.effective_fields().filter(|field| field.key != "hooks");
    let stray = others.filter_map(|field| {
        let is_event = EVENTS.contains(&&*field.key) && !field.value.items().is_empty();
        if is_event {
            Some(field)
        } else {
            guard_in(&field.value, STRAY_LEVELS - 1)
        }
    });
    stray.map(out_of_place).collect()
}

/// What is wrong around the events of a plugin's file. A list in their place loses the plugin, even an empty one.
pub(crate) fn of_plugin_file(file: &Node) -> Vec<HookDefect<'_>> {
    let mut found = misplaced(file);
    let (node, problem) = match file.get("hooks") {
        Some(hooks) if !hooks.is_map() => (hooks, HookProblem::NotAMap(hooks.kind())),
        None if found.is_empty() && file.is_map() && file.get("modules").is_none() => {
            (file, HookProblem::NoEvents)
        }
        _ => return found,
    };
    found.push(HookDefect {
        event: "",
        span: start(node),
        skipped: node.span,
        problem,
        is_fatal: matches!(node.value, Value::List(_)),
    });
    found
}

fn out_of_place(event: &Field) -> HookDefect<'_> {
    HookDefect {
        event: &event.key,
        span: event.key_span,
        skipped: event.span(),
        problem: HookProblem::Misplaced,
        is_fatal: GUARD_EVENTS.contains(&&*event.key),
    }
}

fn guard_in(node: &Node, levels: usize) -> Option<&Field> {
    let is_guard =
        |field: &&Field| GUARD_EVENTS.contains(&&*field.key) && !field.value.items().is_empty();
    let mut inner = node
        .fields()
        .iter()
        .map(|field| &field.value)
        .chain(node.items());
    let deeper = levels.checked_sub(1)?;
    node.fields()
        .iter()
        .find(is_guard)
        .or_else(|| inner.find_map(|node| guard_in(node, deeper)))
}

/// An item of a `hooks` that is a list, whose event the host cannot rule out.
fn may_hold_a_guard(item: &Node) -> bool {
    let mut texts = item
        .fields()
        .iter()
        .filter_map(|field| field.value.as_str());
    item.get("hooks").is_some()
        || guard_in(item, 1).is_some()
        || texts.any(|text| GUARD_EVENTS.contains(&text))
}

fn of_event<'a>(event: &'a Field, found: &mut Vec<HookDefect<'a>>) {
    let name = event.key.as_str();
    let is_fatal = GUARD_EVENTS.contains(&name);
    if let Some(guard) = guard_in(&event.value, 2).filter(|_| !is_fatal) {
        return found.push(out_of_place(guard));
    }
    let mut note = |span, skipped, problem| {
        let is_fatal = is_fatal && !matches!(problem, HookProblem::Blank(_));
        found.push(HookDefect {
            event: name,
            span,
            skipped,
            problem,
            is_fatal,
        });
    };
    let is_list = matches!(event.value.value, Value::List(_));
    if !EVENTS.contains(&name) {
        let letters = name.replace(['-', '_'], "");
        let problem = match EVENTS
            .iter()
            .find(|known| known.eq_ignore_ascii_case(&letters))
        {
            Some(right) => HookProblem::Misspelt(right),
            None if name == "hooks" => HookProblem::Misplaced,
            // JSON has no comments, so people keep remarks under keys of their own.
            None if event.value.as_str().is_some() => return,
            None => HookProblem::UnknownEvent,
        };
        return note(event.key_span, event.span(), problem);
    }
    if !is_list && !event.value.is_null() {
        note(
            event.key_span,
            event.span(),
            HookProblem::NotAList(event.value.kind()),
        );
    }
    for group in event.value.items() {
        let Some(Value::List(handlers)) = group.get("hooks").map(|hooks| &hooks.value) else {
            note(start(group), group.span, HookProblem::NoHandlers);
            continue;
        };
        for defect in check(group, &GROUP, Toll::Value) {
            note(defect.span, group.span, HookProblem::Field(defect));
        }
        for handler in handlers {
            if let Some((span, problem)) = of_handler(handler) {
                note(span, handler.span, problem);
            }
        }
    }
}

fn of_handler(handler: &Node) -> Option<(Span, HookProblem<'_>)> {
    let first = |shape| {
        let defect = check(handler, shape, Toll::Value).into_iter().next()?;
        let is_missing = matches!(defect.problem, super::Problem::Missing);
        let span = if is_missing {
            start(handler)
        } else {
            defect.span
        };
        Some((span, HookProblem::Field(defect)))
    };
    if let Some(found) = first(&HANDLER) {
        return Some(found);
    }
    let kind = handler.get("type")?;
    let (shape, main) = match kind.as_str()? {
        "command" => (&COMMAND, "command"),
        "http" => (&HTTP, "url"),
        "mcp_tool" => (&TOOL, "tool"),
        "prompt" | "agent" => (&PROMPT, "prompt"),
        other => return Some((kind.span, HookProblem::UnknownType(other))),
    };
    let is_blank = handler.field(main).is_some_and(Field::is_blank);
    first(shape).or(is_blank.then(|| (start(handler), HookProblem::Blank(main))))
}
