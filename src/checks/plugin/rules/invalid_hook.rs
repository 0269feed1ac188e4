use std::sync::Arc;

use crate::checks::{Check, Context, Diagnostic, Fix, Lost, Reporter, Rule};
use crate::hosts::Host;
use crate::hosts::claude_code::hooks::{EVENTS, REQUIRED};
use crate::hosts::claude_code::sections;
use crate::model::finding::Level;
use crate::model::unit::{Kind, Unit};
use crate::syntax::{Field, Node, Source, Span, Value};
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "plugin/invalid-hook",
    Level::Error,
    include_str!("invalid_hook.md"),
    Check::Unit(check),
);

const SHAPE: &str = "Write `{\"hooks\": {\"Event\": [{\"matcher\": …, \"hooks\": [{\"type\": \"command\", \"command\": …}]}]}}`.";

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    if unit
        .skill()
        .is_some_and(|skill| !skill.placement.readers.all.contains(Host::ClaudeCode))
    {
        return;
    }
    let files = unit
        .config()
        .into_iter()
        .flat_map(|manifest| manifest.files());
    for file in files.filter(|file| file.kind == Kind::Hooks) {
        let fields = file
            .tree
            .as_ref()
            .ok()
            .filter(|tree| tree.get("hooks").is_none())
            .map_or(&[][..], Node::fields);
        if let Some(event) = fields
            .iter()
            .find(|field| matches!(field.value.value, Value::List(_)))
        {
            fault(
                report,
                &file.source,
                event.key_span,
                "The events are not inside a `hooks` object",
                "",
            );
        }
    }
    for section in sections::of(unit)
        .iter()
        .filter(|section| section.kind == Kind::Hooks)
    {
        let node = section.node;
        let is_empty = node.is_null() || node.value == Value::List(Vec::new());
        if !node.is_map() && !is_empty {
            fault(
                report,
                section.source,
                start(node),
                &format!("`hooks` is {}, not a map of events", node.kind()),
                "",
            );
        }
        for event in node.fields() {
            check_event(section.source, event, report);
        }
    }
}

fn check_event(source: &Arc<Source>, event: &Field, report: &mut Reporter) {
    let name = code(&event.key);
    let letters = event.key.replace(['-', '_'], "");
    // Events come and go with releases, so only a known one in another spelling is certain.
    if let Some(right) = EVENTS
        .iter()
        .find(|known| known.eq_ignore_ascii_case(&letters) && **known != &*event.key)
    {
        let written = source.slice(event.key_span).replace(&*event.key, right);
        fault(
            report,
            source,
            event.key_span,
            &format!("{name} is not how the event is spelt"),
            &event.key,
        )
        .help(format!("Write {}.", code(right)))
        .skips(Host::ClaudeCode, event.span())
        .fix(Fix::suggested(
            format!("Write {}", code(right)),
            event.key_span,
            written,
        ));
        return;
    }
    if !matches!(event.value.value, Value::List(_))
        && !matches!(&*event.key, "description" | "$schema")
    {
        fault(
            report,
            source,
            event.key_span,
            &format!("{name} is {}, not a list", event.value.kind()),
            &event.key,
        );
    }
    for group in event.value.items() {
        let Some(Value::List(handlers)) = group.get("hooks").map(|hooks| &hooks.value) else {
            fault(
                report,
                source,
                start(group),
                &format!("This item of {name} has no `hooks` list"),
                &event.key,
            );
            continue;
        };
        if let Some(matcher) = group
            .get("matcher")
            .filter(|matcher| matcher.as_str().is_none())
        {
            fault(
                report,
                source,
                matcher.span,
                &format!("`matcher` is {}, not a string", matcher.kind()),
                &event.key,
            );
        }
        for handler in handlers {
            let known = REQUIRED
                .iter()
                .find(|(kind, _)| handler.text("type") == Some(kind));
            let keys = known.map_or(&["type"][..], |(_, keys)| keys);
            if let Some(key) = keys
                .iter()
                .find(|key| handler.text(key).is_none_or(|text| text.trim().is_empty()))
            {
                let what = match handler
                    .get(key)
                    .filter(|it| !it.is_null() && it.as_str().is_none())
                {
                    Some(value) => format!(
                        "The {} of this {name} handler is {}, not text",
                        code(key),
                        value.kind()
                    ),
                    None => format!("This {name} handler has no {}", code(key)),
                };
                fault(report, source, start(handler), &what, &event.key)
                    .help(format!("Set {}.", code(key)));
            }
        }
    }
}

fn start(node: &Node) -> Span {
    node.fields()
        .first()
        .map_or(node.span, |field| field.key_span)
}

fn fault<'r>(
    report: &'r mut Reporter,
    source: &Arc<Source>,
    span: Span,
    what: &str,
    event: &str,
) -> &'r mut Diagnostic {
    report
        .at(
            source,
            span,
            format!("{what}, so `claude-code` does not run the hook."),
        )
        .subject(event)
        .loses(Host::ClaudeCode, Lost::Part)
        .help(SHAPE)
}
