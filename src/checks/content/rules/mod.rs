//! The rules of `content/`.

mod bidi_control;
mod command_lines;
mod decode_and_run;
mod download_and_run;
mod encoded_command;
mod hidden_instruction;
mod hidden_text;
mod invisible_character;
mod secret;
mod unpinned_server;

use std::sync::Arc;

use super::formats::invisible;
use crate::checks::Rule;
use crate::hosts::common::skill::is_markdown;
use crate::model::finding::Level;
use crate::model::unit::{Kind, Unit};
use crate::syntax::{Source, Span};
use crate::text::digest::sha256;
use crate::text::inert::visible;
use crate::text::phrase::{clipped, code, one_line};

pub(crate) const RULES: &[&Rule] = &[
    &hidden_text::RULE,
    &bidi_control::RULE,
    &invisible_character::RULE,
    &hidden_instruction::RULE,
    &download_and_run::RULE,
    &decode_and_run::RULE,
    &encoded_command::RULE,
    &secret::RULE,
    &unpinned_server::RULE,
];

/// How much decoded text a finding's data holds, in characters.
const DECODED_CHARS: usize = 2000;

/// The files that reach an agent. Dependency manifests and lock files do not, and a workflow only if it is a prompt.
fn texts(unit: &Unit) -> &[Arc<Source>] {
    let is_a_script = unit.id.kind == Kind::Workflow && !is_markdown(&unit.id.path);
    if unit.id.kind.reaches_an_agent() && !is_a_script {
        &unit.sources
    } else {
        &[]
    }
}

/// The level of a command of `unit` that runs unattended.
fn unattended_level(unit: &Unit) -> Level {
    if unit.is_unconfirmed {
        Level::Warning
    } else {
        Level::Error
    }
}

/// A subject that changes with any change to the matched text, and does not hold it.
fn subject(matched: &str) -> String {
    sha256(
        matched
            .split_ascii_whitespace()
            .flat_map(|word| [word, " "]),
    )
}

/// Decoded text for a message. It was written to be obeyed, so it stays inside a code span.
fn quoted(decoded: &str) -> String {
    code(&inert(&one_line(decoded)))
}

/// Decoded text for a finding's data.
fn inert(decoded: &str) -> String {
    visible(&clipped(decoded, DECODED_CHARS))
}

/// The wanted runs of invisible characters, line by line, so that a line is one finding.
fn invisible_by_line(
    source: &Source,
    is_wanted: impl Fn(&str) -> bool,
) -> impl Iterator<Item = Vec<Span>> {
    let text = if source.signs().has_invisible {
        source.text.as_str()
    } else {
        ""
    };
    let mut runs = invisible::runs(text)
        .filter(move |run| is_wanted(source.slice(*run)))
        .peekable();
    std::iter::from_fn(move || {
        let mut line = vec![runs.next()?];
        let end = source.line_at(line[0].start).end;
        line.extend(std::iter::from_fn(|| runs.next_if(|run| run.start < end)));
        Some(line)
    })
}

/// Deleting is only suggested: whoever put them there may have done more.
fn deletion(runs: &[Span]) -> crate::checks::Fix {
    let fix = crate::checks::Fix::suggested("delete the invisible characters", runs[0], "");
    runs[1..].iter().fold(fix, |fix, run| fix.and(*run, ""))
}

/// `spans` in order and apart.
fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort();
    spans.dedup_by(|later, kept| {
        let overlaps = later.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(later.end);
        }
        overlaps
    });
    spans
}
