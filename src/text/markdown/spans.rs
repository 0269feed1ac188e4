//! A message as prose and code spans, for the outputs that GitHub renders.

use crate::text::inert;
use crate::text::phrase::clipped;

/// Longer than any message that a rule writes; it bounds those that quote a parser.
const MESSAGE_CHARS: usize = 2_000;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Span {
    Prose(String),
    Code(String),
}

/// The spans of `message`, on one line. None is empty or holds a backtick, and no two code spans touch.
///
/// GitHub finds mentions, issue numbers, addresses and formulas after it has undone backslash escapes, and
/// spares only code. So a word of prose that it could act on becomes code.
pub(crate) fn split(message: &str) -> Vec<Span> {
    let message = inert::log_text(&clipped(message, MESSAGE_CHARS));
    let mut spans = Vec::new();
    let mut rest = message.as_str();
    while let Some((prose, (code, after))) = rest
        .split_once('`')
        .and_then(|(prose, opened)| Some((prose, opened.split_once('`')?)))
    {
        push_prose(&mut spans, prose);
        push(&mut spans, Span::Code(code.to_owned()));
        rest = after;
    }
    push_prose(&mut spans, &rest.replace('`', "'"));
    spans
}

fn push_prose(spans: &mut Vec<Span>, prose: &str) {
    for piece in prose.split_inclusive(' ') {
        let word = piece.trim_end_matches([' ', '.', ',', ';', ')']);
        if is_live(word) {
            push(spans, Span::Code(word.to_owned()));
            push(spans, Span::Prose(piece[word.len()..].to_owned()));
        } else {
            push(spans, Span::Prose(piece.to_owned()));
        }
    }
}

fn push(spans: &mut Vec<Span>, span: Span) {
    match (spans.last_mut(), span) {
        (_, Span::Prose(text) | Span::Code(text)) if text.is_empty() => {}
        (Some(Span::Prose(last)), Span::Prose(text))
        | (Some(Span::Code(last)), Span::Code(text)) => {
            last.push_str(&text);
        }
        (_, span) => spans.push(span),
    }
}

fn is_live(word: &str) -> bool {
    let lower = word.to_ascii_lowercase();
    let emoji = word.matches(':').count() > 1;
    emoji
        || word.contains(['@', '#', '<', '$', '&'])
        || ["://", "www."].iter().any(|m| lower.contains(m))
        || lower
            .split("gh-")
            .skip(1)
            .any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}
