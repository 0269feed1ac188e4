//! The command lines of a unit that match a pattern, and what runs each of them unasked.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::texts;
use crate::checks::content::formats::covers;
use crate::model::grant::{Command, Trigger};
use crate::model::unit::Unit;
use crate::syntax::script::{self, Script};
use crate::syntax::shell::Runner;
use crate::syntax::{Source, Span};
use crate::text::paths;
use crate::text::phrase::code;

/// Functions that run the text that they are given.
const RUNNING_FUNCTIONS: [&str; 9] = [
    "system",
    "popen",
    "run",
    "call",
    "check_call",
    "check_output",
    "exec",
    "execsync",
    "spawnsync",
];

pub(super) struct Line {
    pub(super) source: Arc<Source>,
    /// Where to report it.
    pub(super) span: Span,
    /// The whole command, as a shell gets it.
    pub(super) text: String,
    /// The match in `text`.
    pub(super) found: Span,
    /// What runs it with nobody asked, as the subject of a sentence.
    pub(super) runner: Option<String>,
}

pub(super) fn matching(unit: &Unit, find: fn(&str) -> Option<Span>) -> Vec<Line> {
    let sources = texts(unit);
    let mut lines: Vec<_> = unit
        .commands()
        .filter_map(|command| declared(command, find(&command.line)?))
        .collect();
    let run = unit.scripts.iter().rev().filter(|script| script.is_run);
    let starters: FxHashMap<_, _> = run
        .map(|script| (&script.source.path, &script.trigger))
        .collect();
    for source in sources {
        let own = lines.iter().filter(|line| line.source.path == source.path);
        let mut taken: Vec<_> = own.map(|line| line.span).collect();
        taken.sort();
        // A manifest's commands are all declared, and its raw text spells the same ones differently.
        if !taken.is_empty() && matches!(paths::extension(&source.path), Some("json" | "jsonc")) {
            continue;
        }
        let mut executed = None;
        for &line in &source.signs().commands {
            let next = taken.get(taken.partition_point(|span| span.end <= line.start));
            let text = source.slice(line);
            let Some(found) = find(text).filter(|_| next.is_none_or(|span| line.end <= span.start))
            else {
                continue;
            };
            let span = found.shifted(line.start);
            let starter = starters.get(&source.path);
            let runner = starter
                .filter(|_| {
                    is_executed(
                        executed
                            .get_or_insert_with(|| executed_in(source))
                            .as_deref(),
                        span,
                        text,
                    )
                })
                .map(|trigger| format!("This script, which {} starts,", name(trigger)));
            lines.push(Line {
                source: Arc::clone(source),
                span,
                text: text.to_owned(),
                found,
                runner,
            });
        }
    }
    lines
}

fn declared(command: &Command, found: Span) -> Option<Line> {
    // The match may lie in `args`, a little further on. With escapes in it, it is not found.
    const REACH: usize = 1024;
    let (source, matched) = (&command.source, command.line.get(found.range())?);
    let ahead = source.slice(Span::new(
        command.span.start,
        source.text.floor_char_boundary(command.span.end + REACH),
    ));
    let matched = matched.trim_end_matches(['\'', '"']);
    let span = ahead.find(matched).map_or(command.span, |at| {
        Span::new(at, at + matched.len()).shifted(command.span.start)
    });
    let mut runner = name(&command.trigger);
    runner[..1].make_ascii_uppercase();
    Some(Line {
        source: Arc::clone(source),
        span,
        text: command.line.clone(),
        found,
        runner: Some(runner),
    })
}

fn name(trigger: &Trigger) -> String {
    match trigger {
        Trigger::Hook(event) => format!("a {} hook", code(event)),
        Trigger::McpServer(name) => format!("the MCP server {}", code(name)),
        Trigger::HeadersHelper(name) => format!("the `headersHelper` of {}", code(name)),
        Trigger::LanguageServer(name) => format!("the language server {}", code(name)),
        Trigger::Monitor => "a monitor".to_owned(),
        Trigger::Expansion => "a `!` expansion".to_owned(),
        Trigger::Setting(key) => format!("the setting {}", code(key)),
        Trigger::Install => "the plugin's install command".to_owned(),
        Trigger::Extension => "the host".to_owned(),
    }
}

/// The names that a script calls and the text that it hands to a shell, in order and apart. `None` with no grammar.
fn executed_in(source: &Arc<Source>) -> Option<Vec<Span>> {
    let script = Script::new(Arc::clone(source))?;
    let spans = script.calls().map(|call| {
        let last = call
            .name
            .rsplit('.')
            .next()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let is_shell =
            Runner::find(&last, "").is_some_and(|it| it.interprets() && it.takes_shell());
        if is_shell || RUNNING_FUNCTIONS.contains(&last.as_str()) {
            script::span(&call.node)
        } else {
            call.callee
        }
    });
    let spans = super::merged(spans.collect());
    (!script.is_unparsed()).then_some(spans)
}

/// Scripts print install commands as advice more often than they run them.
fn is_executed(executed: Option<&[Span]>, matched: Span, line: &str) -> bool {
    match executed {
        Some(spans) => covers(spans, matched.start),
        None => !["#", "//", "echo", "write-", "puts", "print"]
            .iter()
            .any(|start| line.trim_start().to_ascii_lowercase().starts_with(start)),
    }
}
