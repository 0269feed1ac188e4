//! How Gemini CLI reads a `SKILL.md`.
//!
//! It wants only a name and a description. Unless YAML gives it both as strings, it picks them out line by line, so
//! that hardly any slip of syntax stops it.

use std::sync::Arc;

use crate::hosts::Host::GeminiCli;
use crate::hosts::common::verdict::{Flaw, Judgement, Reader};
use crate::syntax::frontmatter::{Block, Closing, Delimiters, Opening, Parsed};
use crate::syntax::yaml::Dialect;
use crate::syntax::{Field, Node, Value};

const KEYS: [&str; 2] = ["name", "description"];

pub(super) const DELIMITERS: Delimiters = Delimiters {
    skips_byte_order_mark: true,
    opening: Opening::Padded,
    closing: Closing::PaddedAfterALine,
};

pub(super) const SKILL: Reader = Reader {
    decodes_utf16: true,
    ..Reader::new(GeminiCli, DELIMITERS, parse, judge)
};

fn parse(block: Block<'_>) -> Parsed {
    let has_both = |fields: &Node| {
        KEYS.iter()
            .all(|key| fields.get(key).and_then(Node::as_str).is_some())
    };
    match block.parse(Dialect::JS_YAML) {
        Ok(fields) if has_both(&fields) => Ok(fields),
        _ => Ok(Arc::new(by_lines(block))),
    }
}

/// Of two lines with one key the later counts, however it is indented or capitalised.
fn by_lines(block: Block<'_>) -> Node {
    let mut fields = Vec::new();
    let mut lines = block.lines().peekable();
    while let Some(line) = lines.next() {
        let Some((key, first)) = known_key(line) else {
            continue;
        };
        let mut parts = vec![first];
        if key == "description" {
            parts.retain(|first| !matches!(*first, "" | ">" | ">-" | ">+" | "|" | "|-" | "|+"));
            while let Some(next) = lines.next_if(|next| continues(line, next)) {
                parts.push(next.trim());
            }
        }
        let span = block.span_of(line);
        let value = Value::String(unquoted(&parts.join(" ")).into());
        fields.push(Field {
            key: key.into(),
            key_span: span,
            value: Node { span, value },
        });
    }
    Node {
        span: block.inside,
        value: Value::Map(fields),
    }
}

/// One of [`KEYS`], and the rest of its line.
fn known_key(line: &str) -> Option<(&'static str, &str)> {
    let (written, rest) = line.split_once(':')?;
    let written = written.trim_matches([' ', '\t']);
    let key = KEYS.iter().find(|key| key.eq_ignore_ascii_case(written))?;
    Some((key, rest.trim()))
}

fn continues(description: &str, line: &str) -> bool {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let text = &line[indent(line)..];
    let is_a_key = text.split_once(':').is_some_and(|(key, _)| {
        let key = key.trim_end_matches([' ', '\t']);
        !key.is_empty()
            && key
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    });
    let is_the_next_field = is_a_key && indent(line) <= indent(description);
    !text.is_empty() && !text.starts_with('#') && known_key(line).is_none() && !is_the_next_field
}

fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

fn judge(skill: &mut Judgement<'_>) {
    match skill.string("name") {
        Some(name) => skill.name = Some(name.replace(|c| r#":\/<>*?"|"#.contains(c), "-")),
        None => skill.refuse("name", Flaw::MissingName),
    }
    match skill.string("description") {
        Some(text) => skill.describe(text),
        None => skill.refuse("description", Flaw::MissingDescription),
    }
}
