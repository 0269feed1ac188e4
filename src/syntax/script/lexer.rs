//! The strings of JavaScript and of Python, and Python's lines, found without a parse. Imports are read from these,
//! since that has to be quick enough for files that a change leaves alone.

use std::mem::take;

use crate::syntax::{Source, Span};

/// A string of JavaScript that ends as it should.
pub(crate) struct Literal<'a> {
    /// As it is written between the quotes.
    pub(crate) text: &'a str,
    /// With the quotes.
    pub(crate) span: Span,
    pub(crate) role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// What `import`, `export … from` or `require` names.
    Import,
    /// What `import()` or `require.resolve` names, which code can do without.
    LateImport,
    /// What `import type` names. It is not loaded.
    TypeImport,
    Other,
}

/// What stands outside the comments of a Python file.
#[derive(Default)]
pub(crate) struct PythonText<'a> {
    /// The lines that start outside a string.
    pub(crate) lines: Vec<&'a str>,
    pub(crate) strings: Vec<&'a str>,
}

pub(crate) fn javascript(source: &Source) -> Vec<Literal<'_>> {
    let bytes = source.text.as_bytes();
    let is_word =
        |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.' | 0x80..);
    let mut found = Vec::new();
    // The last two tokens, which tell a specifier from any other string.
    let mut before: [&[u8]; 2] = [b"", b""];
    let mut is_for_types = false;
    let mut at = 0;
    while at < bytes.len() {
        let start = at;
        at = match bytes[at..] {
            [b'/', b'/', ..] => line_end(bytes, at),
            [b'/', b'*', ..] => memchr::memmem::find(&bytes[at + 2..], b"*/")
                .map_or(bytes.len(), |end| at + end + 4),
            [b'/', ..] if expects_a_value(before[1]) => regex_end(bytes, at + 1),
            [quote @ (b'"' | b'\'' | b'`'), ..] => {
                let end = match quote {
                    b'`' => template_end(bytes, at + 1),
                    _ => string_end(bytes, at + 1, &[quote], false),
                };
                let role = match before {
                    [_, b"from"] if take(&mut is_for_types) => Role::TypeImport,
                    [b"require", b"("] | [_, b"from" | b"import"] => Role::Import,
                    [b"require.resolve" | b"import", b"("] => Role::LateImport,
                    _ => Role::Other,
                };
                if let Some(text) = source.text.get(at + 1..end)
                    && bytes.get(end) == Some(&quote)
                {
                    let span = Span::new(at, end + 1);
                    found.push(Literal { text, span, role });
                }
                (end + 1).min(bytes.len())
            }
            _ => {
                at + bytes[at..]
                    .iter()
                    .take_while(|it| is_word(it))
                    .count()
                    .max(1)
            }
        };
        if !matches!(
            bytes[start..at],
            [b' ' | b'\t' | b'\r' | b'\n'] | [b'/', b'/' | b'*', ..]
        ) {
            before = [before[1], &bytes[start..at]];
            match before {
                [b"import", b"type"] => is_for_types = true,
                [b"type", b"from" | b","] | [_, b";" | b"import"] => is_for_types = false,
                _ => {}
            }
        }
    }
    found
}

pub(crate) fn python(source: &Source) -> PythonText<'_> {
    let (text, bytes) = (&source.text, source.text.as_bytes());
    let mut found = PythonText::default();
    let mut at = source.content().start;
    let mut at_line_start = true;
    while at < bytes.len() {
        if take(&mut at_line_start) {
            found.lines.extend(text.get(at..line_end(bytes, at)));
        }
        at = match bytes[at] {
            b'#' => line_end(bytes, at),
            quote @ (b'"' | b'\'') => {
                let triple = [quote; 3];
                let spans_lines = bytes[at..].starts_with(&triple);
                let closer = &triple[..if spans_lines { 3 } else { 1 }];
                let end = string_end(bytes, at + closer.len(), closer, spans_lines);
                if bytes[end..].starts_with(closer) {
                    found.strings.extend(text.get(at + closer.len()..end));
                    end + closer.len()
                } else {
                    end
                }
            }
            byte => {
                at_line_start = byte == b'\n';
                at + 1
            }
        };
    }
    found
}

/// Whether a slash after `token` starts a regular expression, and is no division.
fn expects_a_value(token: &[u8]) -> bool {
    token == b"return" || matches!(token, [only] if b"(,=:[!&|?{;".contains(only))
}

/// Just past the regular expression whose text starts at `from`. A quote in one starts no string.
fn regex_end(bytes: &[u8], from: usize) -> usize {
    let (mut at, mut is_in_class) = (from, false);
    while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b'\n') {
        at += if byte == b'\\' { 2 } else { 1 };
        match byte {
            b'[' | b']' => is_in_class = byte == b'[',
            b'/' if !is_in_class => break,
            _ => {}
        }
    }
    at.min(bytes.len())
}

/// The end of the template whose text starts at `from`, past the templates in its `${…}`.
fn template_end(bytes: &[u8], from: usize) -> usize {
    // The backticks and the braces that stand open.
    let mut open = vec![b'`'];
    let mut at = from;
    while let (Some(&byte), Some(&inner)) = (bytes.get(at), open.last()) {
        match (inner, byte) {
            (_, b'\\') => at += 1,
            (b'`', b'`') if open.len() == 1 => return at,
            (b'`', b'`') | (b'{', b'}') => drop(open.pop()),
            (b'`', b'$') if bytes.get(at + 1) == Some(&b'{') => {
                open.push(b'{');
                at += 1;
            }
            (b'{', b'{' | b'`') => open.push(byte),
            (b'{', b'/') if matches!(bytes[at - 1], b'(' | b',') => {
                at = regex_end(bytes, at + 1) - 1
            }
            (b'{', b'"' | b'\'') => at = string_end(bytes, at + 1, &[byte], false),
            _ => {}
        }
        at += 1;
    }
    bytes.len()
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
