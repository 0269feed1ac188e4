//! The shell commands that Claude Code runs while it expands a skill or a command.

use memchr::memmem;

use crate::syntax::{Source, Span};

/// Each `` !`command` `` in `body`, and the content of each fence that opens with `!`, in order.
///
/// The host reads raw text, so one inside an ordinary fence runs too.
pub(crate) fn find(source: &Source, body: Span) -> Vec<Span> {
    let text = source.slice(body);
    let inline = enclosed(text, "!`", "`", |before| {
        before.chars().next_back().is_none_or(char::is_whitespace)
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

/// What stands between each `opener` and the next `closer`, where the text before it is one that it `may_follow`.
pub(in crate::hosts) fn enclosed<'a>(
    text: &'a str,
    opener: &'static str,
    closer: &'static str,
    may_follow: fn(&str) -> bool,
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
