//! Fixes that give a script the path that it has once installed.

use crate::checks::Fix;
use crate::checks::pages::Pages;
use crate::syntax::{Source, Span};
use crate::text::phrase::code;

/// A fix that writes the path `right`, with no edits yet.
pub(super) fn fix_to(right: &str) -> Fix {
    Fix::titled(format!("Write {}", code(right)))
}

/// If so, an approval in `allowed-tools` has to change with the path.
pub(super) fn is_in_frontmatter(pages: &Pages<'_>, path: &str) -> bool {
    pages.entry.text[..pages.body(pages.entry).start].contains(path)
}

/// Writes `path`, which starts with a variable, at each of `spans`.
pub(super) fn quoted_at(mut fix: Fix, source: &Source, spans: &[Span], path: &str) -> Fix {
    for &span in spans {
        fix = match source.just_before(span.start, 1).ends_with(['"', '\'']) {
            true => fix.and(span, path),
            false => fix.and(span, format!("\"{path}\"")),
        };
    }
    fix
}
