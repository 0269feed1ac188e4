//! A file's text, and the positions in it.

use std::any::Any;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxBuildHasher;
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) const BOM: &str = "\u{feff}";

/// Bytes of a [`Source`]'s text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The place before the byte at `offset`.
    pub(crate) fn point(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    /// Where `part`, a slice of `whole`, lies in it.
    pub(crate) fn of(part: &str, whole: &str) -> Self {
        let start = part.as_ptr() as usize - whole.as_ptr() as usize;
        Self::new(start, start + part.len())
    }

    pub(crate) fn shifted(self, by: usize) -> Self {
        Self::new(self.start + by, self.end + by)
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub(crate) fn contains(self, offset: usize) -> bool {
        self.range().contains(&offset)
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

/// How a file was saved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
    /// Not UTF-8: the stray bytes are read as Latin-1. The first of them is at this offset of the text.
    Latin1 {
        first: usize,
    },
}

/// A decoded file. A byte-order mark stays in the text as U+FEFF, and line ends stay as they are.
#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) path: String,
    pub(crate) text: String,
    pub(crate) encoding: Encoding,
    line_starts: OnceLock<Vec<usize>>,
    /// Characters and UTF-16 units before each block, so that a column in a huge line is cheap.
    block_widths: OnceLock<Vec<Width>>,
    derived: [OnceLock<Box<dyn Any + Send + Sync>>; 3],
    checksum: OnceLock<u64>,
}

const BLOCK: usize = 1024;

#[derive(Debug, Clone, Copy, Default)]
struct Width {
    chars: usize,
    utf16: usize,
}

impl Width {
    fn after(self, bytes: &[u8]) -> Self {
        let chars = bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        let astral = bytes.iter().filter(|&&byte| byte >= 0xF0).count();
        Self {
            chars: self.chars + chars,
            utf16: self.utf16 + chars + astral,
        }
    }
}

impl Source {
    pub(crate) fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            text: text.into(),
            encoding: Encoding::Utf8,
            line_starts: OnceLock::new(),
            block_widths: OnceLock::new(),
            derived: Default::default(),
            checksum: OnceLock::new(),
        }
    }

    pub(crate) fn decode(path: String, bytes: Vec<u8>) -> Self {
        let (text, encoding) = match bytes[..] {
            [0xFF, 0xFE, ..] | [1..0x80, 0, 1..0x80, 0, ..] => {
                (utf16(&bytes, u16::from_le_bytes), Encoding::Utf16Le)
            }
            [0xFE, 0xFF, ..] | [0, 1..0x80, 0, 1..0x80, ..] => {
                (utf16(&bytes, u16::from_be_bytes), Encoding::Utf16Be)
            }
            _ => match String::from_utf8(bytes) {
                Ok(text) => (text, Encoding::Utf8),
                Err(invalid) => {
                    let first = invalid.utf8_error().valid_up_to();
                    (with_latin1(invalid.as_bytes()), Encoding::Latin1 { first })
                }
            },
        };
        Self {
            encoding,
            ..Self::new(path, text)
        }
    }

    /// `text`, saved the way this file is. `None` if that encoding cannot hold it.
    pub(crate) fn encode(&self, text: &str) -> Option<Vec<u8>> {
        match self.encoding {
            Encoding::Utf8 => Some(text.as_bytes().to_vec()),
            Encoding::Utf16Le => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Encoding::Utf16Be => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            Encoding::Latin1 { .. } => text.chars().map(|c| u8::try_from(c).ok()).collect(),
        }
    }

    /// What `derive` makes of the text, worked out once. Each `T` takes the first free slot.
    pub(crate) fn derived<T: Any + Send + Sync>(&self, derive: fn(&str) -> T) -> &T {
        self.derived
            .iter()
            .find_map(|slot| {
                slot.get_or_init(|| Box::new(derive(&self.text)))
                    .downcast_ref()
            })
            .expect("there is a slot for each type that is derived from a source")
    }

    pub(crate) fn is_utf16(&self) -> bool {
        matches!(self.encoding, Encoding::Utf16Le | Encoding::Utf16Be)
    }

    /// Tells whether a second reading of the file, in the same run, gives the same text.
    pub(crate) fn checksum(&self) -> u64 {
        *self
            .checksum
            .get_or_init(|| FxBuildHasher.hash_one(&self.text))
    }

    /// The system reads a `#!` line as bytes, so a script saved in another way runs in another interpreter or not
    /// at all.
    pub(crate) fn has_a_broken_shebang(&self) -> bool {
        self.slice(self.content()).starts_with("#!")
            && (self.content().start > 0 || self.is_utf16() || self.newline() != "\n")
    }

    /// The text after any byte-order mark.
    pub(crate) fn content(&self) -> Span {
        let start = if self.text.starts_with(BOM) {
            BOM.len()
        } else {
            0
        };
        Span::new(start, self.text.len())
    }

    /// The text of `span`; empty if the span is not one of this text.
    pub(crate) fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// The end of `span`'s text, in whole characters and at most `bytes` long.
    pub(crate) fn end_of(&self, span: Span, bytes: usize) -> &str {
        let start = span.start.max(span.end.saturating_sub(bytes));
        self.slice(Span::new(self.text.ceil_char_boundary(start), span.end))
    }

    /// The same of all that stands before `offset`.
    pub(crate) fn just_before(&self, offset: usize, bytes: usize) -> &str {
        self.end_of(Span::new(0, offset), bytes)
    }

    /// Each line after any byte-order mark, with its span, and without its line end.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (Span, &str)> {
        self.slice(self.content())
            .lines()
            .map(|line| (Span::of(line, &self.text), line))
    }

    /// The line end that the file uses, judged by its first line.
    pub(crate) fn newline(&self) -> &'static str {
        match self.text.split_once('\n') {
            Some((line, _)) if line.ends_with('\r') => "\r\n",
            _ => "\n",
        }
    }

    /// The number, from 1, of the line that holds `offset`.
    pub(crate) fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// Line `number`, without its line end. A line that the file lacks is empty, at the file's end.
    pub(crate) fn line(&self, number: usize) -> Span {
        let starts = self.line_starts();
        let Some(&start) = starts.get(number.wrapping_sub(1)) else {
            return Span::point(self.text.len());
        };
        let end = starts.get(number).map_or(self.text.len(), |next| next - 1);
        Span::new(
            start,
            end - usize::from(self.text[start..end].ends_with('\r')),
        )
    }

    /// The line that holds `offset`.
    pub(crate) fn line_at(&self, offset: usize) -> Span {
        self.line(self.line_of(offset))
    }

    pub(crate) fn region(&self, span: Span) -> Region {
        let column = |offset| self.width_in_line(offset).chars + 1;
        Region {
            line: self.line_of(span.start),
            column: column(span.start),
            end_line: self.line_of(span.end),
            end_column: column(span.end),
        }
    }

    /// The inverse of [`Source::region`].
    pub(crate) fn span(&self, region: Region) -> Span {
        let offset = |line, column: usize| {
            let start = self.line(line).start;
            let at = self.text[start..].char_indices().nth(column - 1);
            at.map_or(self.text.len(), |(at, _)| start + at)
        };
        Span::new(
            offset(region.line, region.column),
            offset(region.end_line, region.end_column),
        )
    }

    pub(crate) fn utf16_column(&self, offset: usize) -> usize {
        self.width_in_line(offset).utf16 + 1
    }

    /// The text with each span replaced. Spans must not overlap.
    pub(crate) fn edited<S: AsRef<str>>(&self, within: Span, edits: &[(Span, S)]) -> String {
        let mut edits: Vec<_> = edits.iter().collect();
        edits.sort_by_key(|(span, _)| *span);
        let mut text = String::new();
        let mut at = within.start;
        for (span, replacement) in edits {
            text.push_str(self.slice(Span::new(at, span.start)));
            text.push_str(replacement.as_ref());
            at = span.end;
        }
        text + self.slice(Span::new(at, within.end))
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        })
    }

    fn width_in_line(&self, offset: usize) -> Width {
        let offset = offset.min(self.text.len());
        let start = self.line_at(offset).start;
        if offset - start <= BLOCK {
            return Width::default().after(&self.text.as_bytes()[start..offset]);
        }
        let (from, to) = (self.width_before(start), self.width_before(offset));
        Width {
            chars: to.chars - from.chars,
            utf16: to.utf16 - from.utf16,
        }
    }

    fn width_before(&self, offset: usize) -> Width {
        let bytes = self.text.as_bytes();
        let widths = self.block_widths.get_or_init(|| {
            let totals = bytes.chunks(BLOCK).scan(Width::default(), |total, block| {
                *total = total.after(block);
                Some(*total)
            });
            std::iter::once(Width::default()).chain(totals).collect()
        });
        widths[offset / BLOCK].after(&bytes[offset - offset % BLOCK..offset])
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units)
        .map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}

/// Keeps the valid UTF-8, so that one stray byte hides nothing else in the file.
fn with_latin1(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    text
}

/// A stretch of a file. Lines and columns count from 1, columns in characters, and the end is exclusive.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
pub(crate) struct Region {
    pub(crate) line: usize,
    pub(crate) column: usize,
    pub(crate) end_line: usize,
    pub(crate) end_column: usize,
}

impl Region {
    /// Where a finding about a whole file stands.
    pub(crate) const FILE: Self = Self {
        line: 1,
        column: 1,
        end_line: 1,
        end_column: 1,
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_in_short_and_huge_lines() {
        for repeat in [1, 3000] {
            let source = Source::new("a", format!("x\r\n{}z", "é😀".repeat(repeat)));
            let z = Span::new(source.text.len() - 1, source.text.len());
            assert_eq!(source.region(z).column, 2 * repeat + 1);
            assert_eq!(source.utf16_column(z.start), 3 * repeat + 1);
            assert_eq!(source.span(source.region(z)), z);
            assert_eq!(source.slice(source.line(1)), "x");
        }
    }

    #[test]
    fn utf16_and_latin1_are_saved_again_as_they_came() {
        for bytes in [&b"\xFF\xFEa\0\xE9\0"[..], b"\xFE\xFF\0a\0\xE9", b"a\xE9"] {
            let source = Source::decode("a".into(), bytes.to_vec());
            assert_eq!(source.slice(source.content()), "aé");
            assert_eq!(source.encode(&source.text).unwrap(), bytes);
        }
    }
}
