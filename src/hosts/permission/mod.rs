//! Lists of tools and permission rules, such as `Read, Bash(git add *)`.

mod pattern;
mod rule;

pub(crate) use self::pattern::{covers_path, covers_text};
pub(crate) use self::rule::{Permission, Permissions};
use crate::syntax::tree::one_or_many;
use crate::syntax::{Node, Source, Span};

/// The entries of a list, or of a string that commas and spaces split outside parentheses.
pub(crate) fn entries<'a>(source: &Source, node: &'a Node) -> Vec<(Span, &'a str)> {
    let mut found = Vec::new();
    for item in one_or_many(node) {
        let (written, mut passed) = (source.slice(item.span), 0);
        for entry in split(item.as_text().unwrap_or_default()) {
            // An entry with an escape in it is not found as written, and stands for the whole value.
            let at = written[passed..].find(entry).map(|at| passed + at);
            passed = at.map_or(written.len(), |at| at + entry.len());
            found.push((
                at.map_or(item.span, |at| {
                    Span::new(at, passed).shifted(item.span.start)
                }),
                entry,
            ));
        }
    }
    found
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let is_separator = move |c: char| {
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && (c == ',' || c.is_whitespace())
    };
    text.split(is_separator).filter(|entry| !entry.is_empty())
}
