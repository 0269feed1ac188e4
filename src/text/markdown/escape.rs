//! The ways in which a user's text enters Markdown. Except for a fence, put words of our own before it on
//! the line, where a leading `-`, `1.` or `::` means nothing.

use super::spans::{self, Span};
use crate::text::inert;
use crate::text::phrase::clipped;

/// Longer than any real path or command.
const CODE_CHARS: usize = 1_000;

/// A message. Its code spans stay code spans, and nothing else in it is markup.
pub(crate) fn inline(message: &str) -> String {
    let mut out = String::with_capacity(message.len());
    for span in spans::split(message) {
        match span {
            Span::Code(text) => out.push_str(&delimited(&text)),
            Span::Prose(text) => {
                for c in text.chars() {
                    if matches!(c, '\\' | '*' | '_' | '[' | ']' | '~') {
                        out.push('\\');
                    }
                    out.push(c);
                }
            }
        }
    }
    out
}

/// A path, name or command as a code span, backticks included.
pub(crate) fn code(text: &str) -> String {
    delimited(&clipped(
        if text.is_empty() { "\"\"" } else { text },
        CODE_CHARS,
    ))
}

/// Exactly these lines as a fenced block, with a line break at its end.
pub(crate) fn fenced(info: &str, lines: &[String]) -> String {
    let body: String = lines.iter().flat_map(|line| [line, "\n"]).collect();
    let fence = "`".repeat((longest_backticks(&body) + 1).max(3));
    format!("{fence}{info}\n{body}{fence}\n")
}

/// Markdown that is already escaped, as a table cell. A table splits at `|` even inside a code span.
pub(crate) fn cell(markdown: &str) -> String {
    // Parsers disagree on `\\|`, so a backslash never stands before the escape.
    markdown.replace(r"\|", r"\ |").replace('|', r"\|")
}

fn delimited(text: &str) -> String {
    let text = inert::log_text(text);
    let ticks = "`".repeat(longest_backticks(&text) + 1);
    // A parser strips one space from each end when both have one.
    let spaced = text.starts_with(' ') && text.ends_with(' ') && !text.trim().is_empty();
    let pad = if ticks.len() > 1 || spaced { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
