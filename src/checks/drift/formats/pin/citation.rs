//! The places where a skill points at its source.

use std::fmt;
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use serde::Serialize;

use super::{Pin, same_commit};
use crate::syntax::{Source, Span};
use crate::text::digest::is_hex;

/// The longest citation, in bytes. It bounds the search for a closing bracket.
const LONGEST: usize = 512;
const TAGS: [&str; 3] = ["AST:", "SRC:", ":L"];

/// Lines of a file, from 1, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(crate) struct Lines {
    pub(crate) first: usize,
    pub(crate) last: usize,
}

impl fmt::Display for Lines {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.first == self.last {
            true => write!(formatter, "{}", self.first),
            false => write!(formatter, "{}-{}", self.first, self.last),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// `[SRC:path:L8]`, `[AST:path]`, or the `[:L9]` that follows one.
    Inline,
    /// A link to a file at the pinned commit, whose id is written here.
    Permalink(Span),
    /// A place in the provenance map.
    Entry,
    /// A file, a directory or a pattern of `source_paths`.
    Watched,
}

#[derive(Debug, Clone)]
pub(crate) struct Citation {
    /// The skill's file that makes it.
    pub(crate) file: Arc<Source>,
    pub(crate) span: Span,
    pub(crate) form: Form,
    pub(crate) path: String,
    /// `None` for the whole file.
    pub(crate) lines: Option<Lines>,
    /// Which library of a stack it says that it is from.
    pub(crate) library: Option<String>,
    /// Where the path is written, unless it is taken from the citation before.
    pub(crate) path_span: Option<Span>,
    /// Where the digits of the first line are written, and those of the last.
    pub(crate) line_spans: [Option<Span>; 2],
}

impl Citation {
    pub(super) fn new(file: &Arc<Source>, span: Span, path: &str, form: Form) -> Self {
        let (file, path) = (Arc::clone(file), path.to_owned());
        Self {
            file,
            span,
            form,
            path,
            lines: None,
            library: None,
            path_span: None,
            line_spans: [None; 2],
        }
    }

    /// `path:8`, `path:8-12` or `path`.
    pub(crate) fn target(&self) -> String {
        target(&self.path, self.lines)
    }

    /// Where the text of a permalink repeats its lines, as in `[api.py:8-12](…#L8-L12)`.
    pub(crate) fn label_spans(&self) -> [Option<Span>; 2] {
        let text = &self.file.text;
        let found = || {
            let lines = self
                .lines
                .filter(|_| matches!(self.form, Form::Permalink(_)))?;
            let near = text.ceil_char_boundary(self.span.start.saturating_sub(LONGEST));
            let (_, label) = text[near..self.span.start]
                .strip_suffix("](")?
                .rsplit_once('[')?;
            // Such a label is a citation in its own right.
            if label.contains(']')
                || label.contains("://")
                || TAGS.iter().any(|tag| label.starts_with(tag))
            {
                return None;
            }
            let (mut rest, mut last) = (label.trim_end_matches('`'), None);
            if self.line_spans[1].is_some() {
                let before = rest.strip_suffix(&lines.last.to_string())?;
                last = Some(Span::of(&rest[before.len()..], text));
                rest = before.trim_end_matches('L').strip_suffix(['-', '–'])?;
            }
            let before = rest.strip_suffix(&lines.first.to_string())?;
            let is_line = ["L", ":", "line ", "lines "]
                .iter()
                .any(|mark| before.ends_with(mark));
            is_line.then(|| [Some(Span::of(&rest[before.len()..], text)), last])
        };
        found().unwrap_or_default()
    }

    /// Takes `L8`, `L8-L12` or `L8-12`, a slice of the file. `None` for anything else.
    fn with_lines(self, written: &str) -> Option<Self> {
        self.with_numbers(written.strip_prefix('L')?)
    }

    fn with_numbers(self, numbers: &str) -> Option<Self> {
        let (first, last) = match numbers.split_once(['-', '–']) {
            Some((first, last)) => (first, Some(last.strip_prefix('L').unwrap_or(last))),
            None => (numbers, None),
        };
        // A permalink may name columns too.
        let [first, last] =
            [Some(first), last].map(|end| end.and_then(|end| end.split('C').next()));
        let number = |digits: &str| {
            let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
            is_number.then(|| digits.parse().unwrap_or(usize::MAX))
        };
        let lines = Lines {
            first: number(first?)?,
            last: number(last.or(first)?)?,
        };
        let line_spans =
            [first, last].map(|digits| digits.map(|digits| Span::of(digits, &self.file.text)));
        Some(Self {
            lines: Some(lines),
            line_spans,
            ..self
        })
    }
}

pub(crate) fn target(path: &str, lines: Option<Lines>) -> String {
    lines.map_or_else(|| path.to_owned(), |lines| format!("{path}:{lines}"))
}

/// The bracketed citations of a Markdown file, in order.
pub(crate) fn inline(file: &Arc<Source>) -> Vec<Citation> {
    let text = &file.text;
    let mut found: Vec<Citation> = Vec::new();
    let mut passed = 0;
    for open in memchr::memchr_iter(b'[', text.as_bytes()) {
        let rest = &text[open + 1..];
        if open < passed || !TAGS.iter().any(|tag| rest.starts_with(tag)) {
            continue;
        }
        let Some(inside) = bracketed(rest) else {
            continue;
        };
        let span = Span::new(open, open + inside.len() + 2);
        let citations = match inside.strip_prefix(':') {
            Some(lines) => found
                .last()
                .and_then(|before| {
                    Citation::new(file, span, &before.path, Form::Inline).with_lines(lines)
                })
                .map(|further| vec![further]),
            None => tagged(file, span, inside[4..].trim()),
        };
        passed = span.end;
        found.extend(citations.into_iter().flatten());
    }
    found
}

/// What stands before the `]` that closes a bracket. A path may hold brackets of its own, as `app/[id]/` does.
fn bracketed(rest: &str) -> Option<&str> {
    let mut depth = 0;
    for (at, byte) in rest.bytes().enumerate().take(LONGEST) {
        match byte {
            b']' if depth == 0 => return Some(&rest[..at]),
            b']' => depth -= 1,
            b'[' if depth < 4 => depth += 1,
            b'\n' | b'[' => break,
            _ => {}
        }
    }
    None
}

/// One citation for each item of a list such as `L3, L7-L9`.
fn tagged(file: &Arc<Source>, span: Span, body: &str) -> Option<Vec<Citation>> {
    let is_lines = |text: &str| text.starts_with(|c: char| c == 'L' || c.is_ascii_digit());
    let (path, lines) = match body.rsplit_once(':').filter(|(_, lines)| is_lines(lines)) {
        Some((path, lines)) => (path, Some(lines)),
        None => (body, None),
    };
    let is_placeholder = matches!(path, "" | "..." | "…" | "file" | "path")
        || path.starts_with("path/to/")
        || path.contains(['<', '{', '*']);
    let path_span = Some(Span::of(path, &file.text));
    let citation = Citation {
        path_span,
        ..Citation::new(file, span, &path.replace("\\_", "_"), Form::Inline)
    };
    let listed = |lines: &str| -> Option<Vec<Citation>> {
        // The items share out the brackets, so that no two citations overlap.
        let ends = lines
            .match_indices(',')
            .map(|(_, comma)| Span::of(comma, &file.text).start);
        let mut start = span.start;
        let item = |(written, end): (&str, usize)| {
            let (span, written) = (
                Span::new(std::mem::replace(&mut start, end), end),
                written.trim(),
            );
            Citation {
                span,
                ..citation.clone()
            }
            .with_numbers(written.strip_prefix('L').unwrap_or(written))
        };
        lines
            .split(',')
            .zip(ends.chain([span.end]))
            .map(item)
            .collect()
    };
    match lines {
        _ if is_placeholder => None,
        Some(lines) => listed(lines),
        None => Some(vec![citation]),
    }
}

/// The links to a file at one of `pins`. A link at any other commit has line numbers of its own.
pub(crate) fn permalinks(file: &Arc<Source>, pins: &[Pin]) -> Vec<Citation> {
    const MARK: &str = "/blob/";
    let text = &file.text;
    let link = |(at, _): (usize, &str)| {
        let before = file.just_before(at, LONGEST);
        let address = &before[before.rfind("https://")?..];
        let rest = &text[at + MARK.len()..];
        let (commit, rest) =
            until_end_of_link(&rest[..rest.floor_char_boundary(LONGEST)]).split_once('/')?;
        if address.contains(char::is_whitespace)
            || !is_hex(commit)
            || !pins.iter().any(|pin| same_commit(&pin.commit, commit))
        {
            return None;
        }
        let path = rest
            .split(['?', '#'])
            .next()
            .filter(|path| !path.is_empty())?;
        let span = Span::new(at - address.len(), Span::of(rest, text).end);
        let form = Form::Permalink(Span::of(commit, text));
        let whole = Citation {
            path_span: Some(Span::of(path, text)),
            ..Citation::new(
                file,
                span,
                &percent_decode_str(path).decode_utf8_lossy(),
                form,
            )
        };
        rest.split_once('#')
            .and_then(|(_, lines)| whole.clone().with_lines(lines))
            .or(Some(whole))
    };
    text.match_indices(MARK).filter_map(link).collect()
}

fn until_end_of_link(text: &str) -> &str {
    let mut depth = 0;
    let end = text.find(|c: char| {
        depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
        depth < 0 || c.is_whitespace() || "<>\"'`|".contains(c)
    });
    text[..end.unwrap_or(text.len())].trim_end_matches(['.', ',', ';', ':', '!', '*'])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn targets(text: &str) -> Vec<String> {
        inline(&Arc::new(Source::new("a.md", text)))
            .iter()
            .map(Citation::target)
            .collect()
    }

    #[test]
    fn every_form_is_read_wherever_it_stands() {
        let text = "`[AST:a.py:L26]` ([SRC:b c.ts:L4-L8]) | [AST:app/[id]/p.tsx:L1-3] [:L147] | [SRC:é.rs]";
        assert_eq!(
            targets(text),
            [
                "a.py:26",
                "b c.ts:4-8",
                "app/[id]/p.tsx:1-3",
                "app/[id]/p.tsx:147",
                "é.rs"
            ]
        );
    }

    #[test]
    fn placeholders_and_other_tags_cite_nothing() {
        let text = "[:L3] [AST:...] [AST:file:Lnn] [SRC:{file}:L1] [QMD:c:d.md #2] [EXT:host/p] [SRC:a\n] [SRC:path/to/a.py:L1]";
        assert_eq!(targets(text), [""; 0]);
    }
}
