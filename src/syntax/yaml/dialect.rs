//! How the YAML libraries that hosts use differ from one another.
//!
//! There is one parser here. A [`Dialect`] blanks what its library forgives before that parser sees it, and
//! afterwards refuses what its library does not take.

use std::borrow::Cow;

use granit_parser::ErrorKind;

use super::Builder;
use crate::syntax::{Node, Span, SyntaxError, Value};
use crate::text::phrase::code;

/// Each tight comment that is forgiven costs another pass over the text. This bounds the bytes of all those passes.
const MOST_BYTES_READ_AGAIN: usize = 256 * 1024;

/// What a library takes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Dialect {
    /// A quoted or bracketed value that goes on no deeper than its key.
    pub(crate) flush_lines: bool,
    /// A `#` right after a closing quote or bracket.
    pub(crate) tight_comments: bool,
    /// An unquoted value that starts with a comma.
    pub(crate) leading_commas: bool,
    /// A line that starts with `: `.
    pub(crate) empty_keys: bool,
    /// A tab at the start of a line that is blank or a comment.
    pub(crate) idle_tabs: bool,
    pub(crate) control_characters: bool,
    /// A character written as two `\u` escapes.
    pub(crate) surrogate_escapes: bool,
    /// A tag such as `!important`, which it then passes over.
    pub(crate) unknown_tags: bool,
    pub(crate) repeated_keys: bool,
    /// Whether `<<` lends fields, instead of being a key.
    pub(crate) merges: bool,
}

impl Dialect {
    /// libyaml, behind `serde_yaml`.
    pub(crate) const LIBYAML: Self = Self {
        flush_lines: true,
        tight_comments: true,
        leading_commas: false,
        empty_keys: false,
        idle_tabs: false,
        control_characters: false,
        surrogate_escapes: false,
        unknown_tags: true,
        repeated_keys: false,
        merges: false,
    };

    pub(crate) const JS_YAML: Self = Self {
        idle_tabs: true,
        surrogate_escapes: true,
        unknown_tags: false,
        merges: true,
        ..Self::LIBYAML
    };

    /// The npm package `yaml`.
    pub(crate) const NPM_YAML: Self = Self {
        flush_lines: false,
        tight_comments: false,
        empty_keys: true,
        idle_tabs: true,
        control_characters: true,
        surrogate_escapes: true,
        ..Self::LIBYAML
    };

    pub(crate) const BUN: Self = Self {
        leading_commas: true,
        repeated_keys: true,
        merges: true,
        ..Self::NPM_YAML
    };

    /// The one document of `text`, which is null if there is none.
    pub(crate) fn parse(self, text: &str) -> Result<Node, SyntaxError> {
        let written = text;
        let mut text = Cow::Borrowed(text);
        let builder = self.build(&mut text)?;
        if let Some(second) = builder.documents.get(1) {
            return Err(SyntaxError::new(second.span, "a second document starts"));
        }
        if let Some(span) = builder.unknown_tag.filter(|_| !self.unknown_tags) {
            return Err(SyntaxError::new(
                span,
                "a `!` starts a tag that is not known",
            ));
        }
        let mut node = builder.documents.into_iter().next().unwrap_or(Node {
            span: Span::default(),
            value: Value::Null,
        });
        if self.leading_commas && text != written {
            restore_commas(written, &mut node);
        }
        self.refusal(&text, &node).map_or(Ok(node), Err)
    }

    /// Leaves `text` with stand-ins of the same length for what was forgiven.
    fn build(self, text: &mut Cow<'_, str>) -> Result<Builder, SyntaxError> {
        if self.control_characters && text.contains(is_unprintable) {
            *text = Cow::Owned(blanked(text, is_unprintable));
        }
        if self.leading_commas && text.contains(": ,") {
            *text = Cow::Owned(
                text.split_inclusive('\n')
                    .map(without_leading_comma)
                    .collect(),
            );
        }
        let mut read_again = 0;
        loop {
            let mut builder = Builder {
                ignores_merges: !self.merges,
                ..Builder::default()
            };
            let Err(stop) = builder.read(text, 0) else {
                return Ok(builder);
            };
            read_again += text.len();
            let is_forgiven =
                self.tight_comments && stop.kind == Some(ErrorKind::CommentNotSeparated);
            if !is_forgiven || read_again > MOST_BYTES_READ_AGAIN {
                return Err(stop.error);
            }
            let comment = stop.error.span.range();
            text.to_mut()
                .replace_range(comment.clone(), &" ".repeat(comment.len()));
        }
    }

    fn refusal(self, text: &str, node: &Node) -> Option<SyntaxError> {
        if !self.repeated_keys
            && let Some(field) = node.repeated_key()
        {
            let message = format!("the key {} is repeated", code(&field.key));
            return Some(SyntaxError::new(field.key_span, message));
        }
        let found = |is_taken: bool, find: &dyn Fn() -> Option<Span>, message: &str| {
            let span = if is_taken { None } else { find() };
            span.map(|span| SyntaxError::new(span, message))
        };
        let flush = "this line goes on with a quoted or bracketed value, and is not indented";
        found(self.flush_lines, &|| flush_line(text, node), flush)
            .or_else(|| {
                found(
                    self.empty_keys,
                    &|| empty_key(node),
                    "a colon has no key before it",
                )
            })
            .or_else(|| found(self.idle_tabs, &|| leading_tab(text), "a tab starts a line"))
            .or_else(|| {
                let message = "a character is written as two `\\u` escapes";
                found(self.surrogate_escapes, &|| surrogate(text, node), message)
            })
    }
}

/// Whether every dialect reads `text` as `node`, which is what YAML 1.2 makes of it. The spans of `node` are in
/// `file`, of which `text` is a part.
pub(crate) fn is_uncontested(file: &str, text: &str, node: &Node) -> bool {
    !text.contains(['\t', '!'])
        && !text.contains("<<")
        && !text.contains("\\u")
        && !text.contains("\n...")
        && empty_key(node).is_none()
        && flush_line(file, node).is_none()
}

fn is_unprintable(c: char) -> bool {
    c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}')
}

/// With spaces of the same length, so that spans stay true.
fn blanked(text: &str, is_blanked: fn(char) -> bool) -> String {
    let mut kept = String::with_capacity(text.len());
    for c in text.chars() {
        if is_blanked(c) {
            kept.extend(std::iter::repeat_n(' ', c.len_utf8()));
        } else {
            kept.push(c);
        }
    }
    kept
}

fn without_leading_comma(line: &str) -> Cow<'_, str> {
    match line.split_once(": ") {
        Some((key, value)) if value.starts_with(',') && !key.starts_with(' ') => {
            format!("{key}: x{}", &value[1..]).into()
        }
        _ => line.into(),
    }
}

fn restore_commas(written: &str, node: &mut Node) {
    let Value::Map(fields) = &mut node.value else {
        return;
    };
    for field in fields {
        let had_one = written
            .get(field.value.span.range())
            .is_some_and(|it| it.starts_with(','));
        if let Value::String(text) = &mut field.value.value
            && had_one
        {
            text.replace_range(..1, ",");
        }
    }
}

fn empty_key(node: &Node) -> Option<Span> {
    let mut keys = node.fields().iter().map(|field| field.key_span);
    keys.find(|span| span.start == span.end)
}

fn leading_tab(text: &str) -> Option<Span> {
    let is_idle = |line: &str| line.trim().is_empty() || line.trim_start().starts_with('#');
    let line = text
        .lines()
        .find(|line| line.starts_with('\t') && is_idle(line))?;
    Some(Span::of(line, text))
}

/// The first line of a quoted or bracketed value of an outermost key that starts in the first column.
fn flush_line(text: &str, node: &Node) -> Option<Span> {
    let written = |node: &Node| text.get(node.span.range()).unwrap_or_default();
    if written(node).starts_with('{') {
        return None;
    }
    let values = node.fields().iter().map(|field| written(&field.value));
    let mut enclosed = values.filter(|value| value.starts_with(['"', '\'', '[', '{']));
    enclosed.find_map(|value| {
        let is_bracketed = value.starts_with(['[', '{']);
        let is_flush = |line: &&str| {
            let may_stand_there = is_bracketed && line.starts_with([']', '}', '#']);
            !line.is_empty() && !line.starts_with(' ') && !may_stand_there
        };
        let line = value.lines().skip(1).find(is_flush)?;
        Some(Span::of(line, text))
    })
}

/// A double-quoted value that writes a character beyond U+FFFF as JSON does.
fn surrogate(text: &str, node: &Node) -> Option<Span> {
    let Some(value) = node.as_str() else {
        let values = node.fields().iter().map(|field| &field.value);
        return values
            .chain(node.items())
            .find_map(|child| surrogate(text, child));
    };
    let written = text.get(node.span.range())?;
    let is_escaped = value.chars().any(|c| c.len_utf16() == 2)
        && written.starts_with('"')
        && written.to_ascii_lowercase().contains("\\ud8");
    is_escaped.then_some(node.span)
}
