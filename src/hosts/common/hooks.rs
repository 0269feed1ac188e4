//! Hooks in the form of any host but Claude Code: a map of events, each with handlers or with groups of them.

use std::sync::Arc;

use super::fields::canonical_without;
use super::file_reader::FileReader;
use super::guards::{self, Matcher};
use super::servers;
use super::shape::{self, OBJECT, Shape};
use crate::hosts::claude_code;
use crate::model::grant::{Action, Command, Hook, Trigger};
use crate::model::objection::{Footing, Ground, Response};
use crate::syntax::{Field, Node, Span, Value, one_or_many};
use crate::text::address::host_of;
use crate::text::phrase::{code, did_you_mean, lists, shell_word};

pub(in crate::hosts) const SKIPS: Response = Response::skips("skip[s] the hook");

/// The keys of a handler that leave alone what it does.
const INCIDENTAL: [&str; 12] = [
    "type",
    "name",
    "matcher",
    "timeout",
    "timeoutSec",
    "statusMessage",
    "async",
    "failClosed",
    "loop_limit",
    "show_output",
    "comment",
    "$comment",
];

/// Events of other hosts than Claude Code, in lower case.
const OTHERS_EVENTS: &str = "beforetool aftertool beforeagent afteragent precompress beforeshellexecution beforesubmitprompt \
    afterfileedit userpromptsubmitted agentstop";

/// How one host writes hooks. A list of names has a space between two.
#[derive(Clone, Copy)]
pub(in crate::hosts) struct HookDialect {
    pub(in crate::hosts) events: &'static str,
    /// Those of the events that can stop a tool.
    pub(in crate::hosts) guards: &'static str,
    /// The first name of an event that is given by its second.
    pub(in crate::hosts) twin: fn(&str) -> Option<&'static str>,
    /// Whether an event holds groups, each with a `hooks` list.
    pub(in crate::hosts) takes_groups: bool,
    pub(in crate::hosts) takes_handlers: bool,
    /// The types of handler that it runs. An empty one stands for a handler with no `type`.
    pub(in crate::hosts) types: &'static [&'static str],
    /// The keys of a command, one for each system.
    pub(in crate::hosts) commands: &'static [&'static str],
    /// The key of the time limit, and how many of its units make a second.
    pub(in crate::hosts) timeout: (&'static str, f64),
    pub(in crate::hosts) handler: &'static Shape,
    /// What it does about a handler that departs from that shape.
    pub(in crate::hosts) malformed: Response,
    /// What it does about one that has the shape, and nothing that it runs.
    pub(in crate::hosts) unrunnable: Response,
    /// What it does about an event that holds no list. `None` if it takes one group in place of a list.
    pub(in crate::hosts) listless: Option<Response>,
    /// Why it skips a handler of this event, beyond all that, as a sentence.
    pub(in crate::hosts) refuses: fn(&str, &Node) -> Option<&'static str>,
}

impl HookDialect {
    pub(in crate::hosts) const fn new(events: &'static str, guards: &'static str) -> Self {
        Self {
            events,
            guards,
            twin: |_| None,
            takes_groups: false,
            takes_handlers: true,
            types: &["", "command"],
            commands: &["command"],
            timeout: ("timeout", 1.0),
            handler: &OBJECT,
            malformed: SKIPS,
            unrunnable: SKIPS,
            listless: Some(SKIPS),
            refuses: |_, _| None,
        }
    }

    fn example(&self) -> String {
        let handler = format!("{{\"type\": \"command\", \"{}\": …}}", self.commands[0]);
        match self.takes_handlers {
            true => format!("Give the event a list such as `[{handler}]`."),
            false => format!("Give the event a list such as `[{{\"hooks\": [{handler}]}}]`."),
        }
    }
}

/// Reads the map of `events`.
pub(in crate::hosts) fn read(file: &mut FileReader<'_>, events: &Node, dialect: &HookDialect) {
    if !file.expect_in(events, "hooks", &OBJECT, dialect.malformed) {
        return;
    }
    for event in events.effective_fields() {
        // JSON has no comments, so people keep remarks under keys of their own.
        let is_a_list = matches!(event.value.value, Value::List(_));
        if lists(dialect.events, &event.key)
            || (is_a_list && keeps_unknown_event(file, event, dialect))
        {
            EventReader {
                file,
                dialect,
                event,
            }
            .read();
        }
    }
}

/// The `hooks` of a file that holds nothing else.
pub(in crate::hosts) fn read_file(file: &mut FileReader<'_>, dialect: &HookDialect) {
    match file.tree.get("hooks") {
        Some(events) => read(file, events, dialect),
        None => {
            let stray = file
                .tree
                .fields()
                .iter()
                .find(|field| lists(dialect.events, &field.key));
            if let Some(event) = stray {
                let what = format!("{} is not inside a `hooks` object.", code(&event.key));
                file.object(Ground::Hook, event.key_span, what, SKIPS)
                    .help("Put the events under `hooks`.");
            }
        }
    }
}

/// Whether the event's hooks stay among the grants, since a later release may know it.
fn keeps_unknown_event(file: &mut FileReader<'_>, event: &Field, dialect: &HookDialect) -> bool {
    let letters = event.key.replace(['-', '_'], "").to_lowercase();
    let mut known = dialect
        .events
        .split(' ')
        .chain(claude_code::hooks::EVENTS.iter().copied());
    let is_anothers =
        known.any(|name| name.eq_ignore_ascii_case(&letters)) || lists(OTHERS_EVENTS, &letters);
    let was_run = file.host.is_tested();
    let is_a_slip = dialect
        .events
        .split(' ')
        .any(|name| name.starts_with(&*event.key) || strsim::osa_distance(name, &event.key) == 1);
    if (is_anothers || was_run || is_a_slip) && !event.value.items().is_empty() {
        let help = did_you_mean(&event.key, dialect.events.split(' ')).unwrap_or_default();
        let what = format!("{} is not a known event.", code(&event.key));
        let objection = file.object(Ground::Hook, event.key_span, what, SKIPS);
        objection
            .about(&*event.key)
            .help(help)
            .footing(Footing::Release)
            .skipped = Some(event.span());
    }
    file.entry.readers.home.contains(file.host) && !(is_anothers && was_run)
}

struct EventReader<'r, 'a> {
    file: &'r mut FileReader<'a>,
    dialect: &'r HookDialect,
    event: &'r Field,
}

impl EventReader<'_, '_> {
    fn read(&mut self) {
        let name = code(&self.event.key);
        let is_a_list = matches!(self.event.value.value, Value::List(_) | Value::Null);
        if let Some(response) = self.dialect.listless.filter(|_| !is_a_list) {
            let what = format!("{name} is {}, not a list.", self.event.value.kind());
            self.object(self.event.key_span, what, response);
            return;
        }
        for item in one_or_many(&self.event.value)
            .iter()
            .filter(|item| !item.is_null())
        {
            let (matcher, group) = (Matcher::of(item), item.get("hooks"));
            let slip = match group {
                Some(_) if !self.dialect.takes_groups => {
                    Some("is a group of handlers, not a handler")
                }
                None if !self.dialect.takes_handlers => Some("has no `hooks` list"),
                _ => None,
            };
            let slip = slip.or(has_a_broken_matcher(item)
                .then_some("has a `matcher` that is no regular expression"));
            if slip.is_some_and(|slip| {
                self.object(start(item), format!("This item of {name} {slip}."), SKIPS)
            }) {
                continue;
            }
            for handler in group.map_or(std::slice::from_ref(item), Node::items) {
                if !self.is_skipped(handler) {
                    add(self.file, self.dialect, &self.event.key, handler, &matcher);
                }
            }
        }
    }

    /// Whether the host surely skips what it is about.
    fn object(&mut self, span: Span, what: String, response: Response) -> bool {
        let objection = self.file.object(Ground::Hook, span, what, response);
        objection
            .about(&*self.event.key)
            .help(self.dialect.example());
        self.file.skips_the_last()
    }

    fn is_skipped(&mut self, handler: &Node) -> bool {
        let (dialect, event) = (self.dialect, &*self.event.key);
        if let Some(mismatch) = shape::check(handler, dialect.handler).first() {
            self.file
                .mismatch(mismatch, &format!("hooks.{event}"), dialect.malformed)
                .ground = Ground::Hook;
            return self.file.skips_the_last();
        }
        let kind = handler.text("type").unwrap_or_default();
        let has_a_command = dialect
            .commands
            .iter()
            .any(|key| handler.field(key).is_some_and(|it| !it.is_blank()));
        let what = match (kind, (dialect.refuses)(event, handler)) {
            (_, Some(sentence)) => sentence.to_owned(),
            ("", _) if !dialect.types.contains(&kind) => "This handler has no `type`.".to_owned(),
            _ if !dialect.types.contains(&kind) => {
                format!("This handler has the type {}.", code(kind))
            }
            ("" | "command", _) if !has_a_command => {
                format!("This handler has no {}.", code(dialect.commands[0]))
            }
            _ => return false,
        };
        self.object(start(handler), what, dialect.unrunnable)
    }
}

/// A handler that has a command for each system is a hook for each.
pub(in crate::hosts) fn add(
    file: &mut FileReader<'_>,
    dialect: &HookDialect,
    event: &str,
    handler: &Node,
    matcher: &Matcher,
) {
    let commands = file.commands().in_directory(handler.text("cwd"));
    let mut actions = Vec::new();
    for (key, node) in dialect
        .commands
        .iter()
        .filter_map(|key| Some((*key, handler.get(key)?)))
    {
        if let Some(text) = node.as_str().map(str::trim).filter(|text| !text.is_empty()) {
            let line = steering_variables(handler) + text;
            let command = commands.of_line(
                Trigger::Hook(event.to_owned()),
                file.source,
                node.span,
                line,
            );
            let system =
                lists("powershell windows osx commandWindows", key).then(|| key.to_owned());
            actions.push((Action::Run(command), node.span, system));
        }
    }
    if actions.is_empty() {
        actions.extend(other_action(handler).map(|(action, span)| (action, span, None)));
    }
    let rest = canonical_without(handler, &[&INCIDENTAL[..], dialect.commands].concat());
    let is_a_guard = lists(dialect.guards, event);
    for (action, span, system) in actions {
        let command: Option<&Command> = match &action {
            Action::Run(command) => Some(command),
            _ => None,
        };
        let hook = Hook {
            event: event.to_owned(),
            twin: (dialect.twin)(event),
            matcher: matcher.written.clone(),
            targets: Arc::clone(&matcher.targets),
            condition: system,
            identity: rest.clone() + command.map_or("", |command| &command.identity),
            location: file.at(span),
            guard: is_a_guard.then(|| {
                guards::assess(file.files, file.source, handler, dialect.timeout, command)
            }),
            can_approve: is_a_guard,
            fails_closed: handler.text("failClosed") == Some("true"),
            is_hidden: false,
            action,
        };
        file.grants.hooks.push(hook);
    }
}

/// Only slips that no dialect of regular expressions forgives count.
fn has_a_broken_matcher(item: &Node) -> bool {
    use regex_syntax::ast::ErrorKind::{ClassUnclosed, GroupUnclosed, GroupUnopened};
    let error = item
        .text("matcher")
        .and_then(|matcher| regex_syntax::ast::parse::Parser::new().parse(matcher).err());
    error.is_some_and(|error| matches!(error.kind(), ClassUnclosed | GroupUnclosed | GroupUnopened))
}

/// Those of the handler's `env` that change what its command does, as a shell would be given them.
fn steering_variables(handler: &Node) -> String {
    let variables = handler
        .get("env")
        .into_iter()
        .flat_map(Node::effective_fields);
    let steering = variables.filter(|field| servers::steers(&field.key.to_uppercase()));
    steering
        .map(|field| {
            format!(
                "{}={} ",
                field.key,
                shell_word(field.value.as_text().unwrap_or_default())
            )
        })
        .collect()
}

/// What a handler does that has no command.
pub(in crate::hosts) fn other_action(handler: &Node) -> Option<(Action, Span)> {
    let field = ["url", "tool", "prompt"]
        .iter()
        .find_map(|key| handler.field(key))?;
    let text = field.value.as_text()?;
    let action = match field.key.as_str() {
        "url" => Action::Post(host_of(text).to_owned()),
        "tool" => Action::CallTool(text.to_owned()),
        _ if handler.text("type") == Some("agent") => Action::StartAgent,
        _ => Action::AskModel,
    };
    Some((action, field.key_span))
}

/// Where a finding about all of a handler stands.
pub(in crate::hosts) fn start(node: &Node) -> Span {
    node.fields()
        .first()
        .map_or(node.span, |field| field.key_span)
}
