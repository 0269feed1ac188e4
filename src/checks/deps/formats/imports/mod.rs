//! The packages that JavaScript and Python sources import. Only what is written out literally is seen.

pub(crate) mod javascript;
pub(crate) mod python;

use crate::syntax::Span;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Import {
    /// An npm package, or a top-level Python module.
    pub(crate) name: String,
    /// Whether the code copes without it.
    pub(crate) optional: bool,
    pub(crate) span: Span,
}

/// The end of the string whose text starts at `from` and that `quote` closes. A string that may not span
/// lines ends with its line, so that a stray quote hides no more than that.
fn string_end(bytes: &[u8], from: usize, quote: &[u8], spans_lines: bool) -> usize {
    let mut at = from;
    while at < bytes.len() && !bytes[at..].starts_with(quote) && (spans_lines || bytes[at] != b'\n')
    {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}

fn line_end(bytes: &[u8], from: usize) -> usize {
    memchr::memchr(b'\n', &bytes[from..]).map_or(bytes.len(), |at| from + at)
}
