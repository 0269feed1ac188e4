//! The shell commands that Claude Code runs while it expands a skill or a command.

use memchr::memmem;

use crate::syntax::{Source, Span};

/// Each `` !`command` `` in `body`, and the content of each fence that opens with `!`, in order.
///
/// The host reads raw text, so one inside an ordinary fence runs too. It only passes over a `!` that ends a code span.
pub(crate) fn find(source: &Source, body: Span) -> Vec<Span> {
    let text = source.slice(body);
    let in_spans = marks_in_code_spans(text);
    let inline = enclosed(text, "!`", "`", move |before| {
        before.chars().next_back().is_none_or(char::is_whitespace)
            && in_spans.binary_search(&before.len()).is_err()
    });
    let fenced = enclosed(text, "```!", "```", |before| {
        let before = before.trim_end_matches('`').trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    });
    let mut found: Vec<_> = inline
        .chain(fenced)
        .map(|command| Span::of(command, &source.text))
        .collect();
    found.sort();
    found
}

/// The offset of each `!` that ends what the host takes for a code span: the text between two backticks of one line,
/// unless a backtick or a `!` stands before the first.
fn marks_in_code_spans(text: &str) -> Vec<usize> {
    let mut marks = Vec::new();
    if memmem::find(text.as_bytes(), b"!`").is_none() {
        return marks;
    }
    let mut opening = None;
    for at in memchr::memchr2_iter(b'`', b'\n', text.as_bytes()) {
        if text.as_bytes()[at] == b'\n' {
            opening = None;
        } else if let Some(start) = opening.take().filter(|start| start + 1 < at) {
            if !text[..start].ends_with(['!', '`']) && text[..at].ends_with('!') {
                marks.push(at - 1);
            }
        } else {
            opening = Some(at);
        }
    }
    marks
}

/// What stands between each `opener` and the next `closer`, where the text before it is one that it `may_follow`.
pub(in crate::hosts) fn enclosed<'a>(
    text: &'a str,
    opener: &'static str,
    closer: &'static str,
    may_follow: impl Fn(&str) -> bool,
) -> impl Iterator<Item = &'a str> {
    let mut passed = 0;
    memmem::find_iter(text.as_bytes(), opener).filter_map(move |at| {
        if at < passed || !may_follow(&text[..at]) {
            return None;
        }
        let rest = &text[at + opener.len()..];
        let length = rest.find(closer)?;
        passed = at + opener.len() + length + closer.len();
        Some(rest[..length].trim()).filter(|command| !command.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_mark_after_white_space_or_a_marked_fence_runs() {
        let source = Source::new(
            "a",
            "!`a` Stop!`no` `!` x !`b c`\n```!\nd\n```\n```\n!`e`\n```\n",
        );
        let found: Vec<_> = find(&source, source.content())
            .into_iter()
            .map(|span| source.slice(span))
            .collect();
        assert_eq!(found, ["a", "b c", "d", "e"]);
    }
}
