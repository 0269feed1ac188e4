//! Frontmatter that is YAML but for some missing quotes, which is by far its commonest fault.

use super::{TELLING_KEYS, key_of, parse_map};
use crate::syntax::{Node, Source, Span, Value, yaml};

/// Keys whose value is prose, so that a bracket or a quote at its start is part of the text.
const PROSE_KEYS: [&str; 5] = [
    "description",
    "argument-hint",
    "when_to_use",
    "compatibility",
    "short-description",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Offence {
    /// A `: ` inside the value.
    Colon,
    /// The first character means something to YAML.
    Indicator(char),
    /// The value is in quotes, and has the same quote inside.
    InnerQuote,
    /// The value is in double quotes, where a backslash starts an escape.
    Backslash,
}

#[derive(Debug, Clone)]
pub(crate) struct Unquoted {
    pub(crate) key: String,
    /// The whole value, over all of its lines.
    pub(crate) value: Span,
    pub(crate) offence: Offence,
    /// The characters that YAML trips over.
    pub(crate) at: Span,
    /// What to write in the value's place.
    pub(crate) quoted: String,
}

/// The fields of a block that parses once its offending values are quoted, with those values.
pub(super) fn recover(source: &Source, block: Span) -> Option<(Node, Vec<Unquoted>)> {
    let offenders: Vec<_> = values(source, block)
        .into_iter()
        .filter_map(|(key, value)| offence(source, key, value))
        .collect();
    if offenders.is_empty() {
        return None;
    }
    // Stand-ins of the same length keep every span true.
    let stand_in = |span| {
        source
            .slice(span)
            .bytes()
            .map(|byte| {
                if byte.is_ascii_whitespace() {
                    char::from(byte)
                } else {
                    'x'
                }
            })
            .collect()
    };
    let edits: Vec<(Span, String)> = offenders
        .iter()
        .map(|offender| (offender.value, stand_in(offender.value)))
        .collect();
    let mut fields = parse_map(&source.edited(block, &edits), block.start).ok()?;
    for offender in &offenders {
        node_at(&mut fields, offender.value)?.value = parse_value(&offender.quoted)?;
    }
    Some((fields, offenders))
}

/// Each value that starts on its key's line, with the deeper lines that continue it.
fn values(source: &Source, block: Span) -> Vec<(&str, Span)> {
    let mut values: Vec<(&str, Span)> = Vec::new();
    let mut open_at = None;
    for line in source
        .slice(block)
        .lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
    {
        let text = line.trim_start_matches(' ');
        if let Some((_, value)) = values
            .last_mut()
            .filter(|_| open_at.is_some_and(|depth| line.len() - text.len() > depth))
        {
            value.end = Span::of(line, &source.text).end;
            continue;
        }
        let text = text.strip_prefix("- ").unwrap_or(text);
        let entry = key_of(text).map(|key| (key, text[key.len() + 1..].trim_start()));
        let entry = entry.filter(|(_, value)| !value.is_empty() && !value.starts_with('#'));
        open_at = entry.map(|_| line.len() - text.len());
        values.extend(entry.map(|(key, value)| (key, Span::of(value, &source.text))));
    }
    values
}

fn offence(source: &Source, key: &str, value: Span) -> Option<Unquoted> {
    let value = Span::new(
        value.start,
        value.start + without_remark(source.slice(value), PROSE_KEYS.contains(&key)).len(),
    );
    let text = source.slice(value);
    let holds_a_key = text
        .lines()
        .skip(1)
        .any(|line| key_of(line.trim()).is_some_and(|key| TELLING_KEYS.contains(&key)));
    if holds_a_key || parse_value(text).is_some() {
        return None;
    }
    let first = text.chars().next()?;
    let is_prose = PROSE_KEYS.contains(&key);
    let (offence, at, meant) = match first {
        '"' | '\'' if is_prose && text.len() > 2 && text.ends_with(first) => {
            let inner = &text[1..text.len() - 1];
            match inner.find(first) {
                Some(at) => (Offence::InnerQuote, 1 + at, inner),
                None => (Offence::Backslash, 1 + inner.find('\\')?, inner),
            }
        }
        '"' | '\'' if is_prose && text[1..].contains(first) => (Offence::Indicator(first), 0, text),
        '[' | '{' if is_prose => (Offence::Indicator(first), 0, text),
        '*' if is_prose || !text[1..].starts_with(char::is_alphanumeric) => {
            (Offence::Indicator(first), 0, text)
        }
        '@' | '`' | '%' => (Offence::Indicator(first), 0, text),
        '"' | '\'' | '[' | '{' | '*' | '|' | '>' | '&' | '!' => return None,
        _ => {
            let ends_a_key = |&at: &usize| {
                text[at + 1..]
                    .chars()
                    .next()
                    .is_none_or(char::is_whitespace)
            };
            (
                Offence::Colon,
                text.match_indices(':').map(|(at, _)| at).find(ends_a_key)?,
                text,
            )
        }
    };
    let at = Span::new(at, at + 1).shifted(value.start);
    Some(Unquoted {
        key: key.to_owned(),
        value,
        offence,
        at,
        quoted: yaml::quoted(meant),
    })
}

/// A value without the comment that ends it. In prose, only one that is set off from the text is a comment.
fn without_remark(value: &str, is_prose: bool) -> &str {
    let last_line = value.rfind('\n').unwrap_or(0);
    let mut remarks = value[last_line..]
        .match_indices(" # ")
        .map(|(at, _)| value.split_at(last_line + at));
    remarks
        .find(|(text, remark)| !is_prose || is_remark(text, remark))
        .map_or(value, |(text, _)| text.trim_end())
}

/// Whether `rest`, which follows `text` and starts with white space and `#`, reads as a comment of its own.
pub(crate) fn is_remark(text: &str, rest: &str) -> bool {
    rest.trim_start().starts_with("# ")
        && (text.ends_with(['.', '!', '?', ']', ' ']) || rest.starts_with("  "))
}

/// What `text` is as the value of a key, if it is YAML there.
fn parse_value(text: &str) -> Option<Value> {
    Some(
        parse_map(&format!("key: {text}\n"), 0)
            .ok()?
            .get("key")?
            .value
            .clone(),
    )
}

fn node_at(node: &mut Node, span: Span) -> Option<&mut Node> {
    if node.span == span {
        return Some(node);
    }
    let child = match &mut node.value {
        Value::Map(fields) => {
            let index = fields.partition_point(|field| field.value.span.end <= span.start);
            &mut fields.get_mut(index)?.value
        }
        Value::List(items) => {
            let index = items.partition_point(|item| item.span.end <= span.start);
            items.get_mut(index)?
        }
        _ => return None,
    };
    node_at(child, span)
}
