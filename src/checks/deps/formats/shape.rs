//! Reading a file whose shape may be wrong, without taking what is unread for empty.

use super::Unread;
use crate::syntax::{Field, Node, Source, Span, SyntaxError, Value, limits};
use crate::text::phrase;

/// The lines of a file, ended as pip ends them. Git ends a line only at LF, so a comment could otherwise hide
/// a requirement behind a lone CR.
pub(super) fn lines(source: &Source) -> impl Iterator<Item = (Span, &str)> {
    let is_break = |c| {
        matches!(
            c,
            '\r' | '\x0b' | '\x0c' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}'
        )
    };
    source
        .lines()
        .flat_map(move |(_, line)| line.split(is_break))
        .map(|line| (Span::of(line, &source.text), line))
}

/// Refuses a manifest that could declare more dependencies than any real one. `at` is where to say so.
pub(crate) fn check_size(text: &str, at: Span) -> Result<(), SyntaxError> {
    let most = limits::MANIFEST_ENTRIES;
    let exceeds = |separator: &u8| {
        memchr::memchr_iter(*separator, text.as_bytes())
            .nth(most)
            .is_some()
    };
    if b"\n\r,".iter().any(exceeds) {
        return Err(SyntaxError::limit(
            at,
            format!("it has more than the limit of {most} lines or entries"),
        ));
    }
    Ok(())
}

/// `root`, which must be a map: a file that holds anything else is unread, not empty.
pub(super) fn document(root: Node) -> Result<Node, SyntaxError> {
    if root.is_map() {
        Ok(root)
    } else {
        Err(SyntaxError::new(
            Span::point(root.span.start),
            format!("it holds {}, not a map", root.kind()),
        ))
    }
}

/// The fields of the map at `key`. Anything else there is added to `unread`.
pub(super) fn section<'a>(node: &'a Node, key: &str, unread: &mut Vec<Unread>) -> &'a [Field] {
    let Some(field) = node.field(key) else {
        return &[];
    };
    if !field.value.is_map() && !field.value.is_null() {
        unread.push(Unread::new(
            field.key_span,
            format!("`{key}` is {}, not a map", field.value.kind()),
        ));
    }
    field.value.fields()
}

/// The items of the list at `key`. Anything else there is added to `unread`.
pub(super) fn list<'a>(node: &'a Node, key: &str, unread: &mut Vec<Unread>) -> &'a [Node] {
    let Some(field) = node.field(key) else {
        return &[];
    };
    if !matches!(field.value.value, Value::List(_)) {
        let key = phrase::code(key);
        unread.push(Unread::new(
            field.key_span,
            format!("{key} is {}, not a list", field.value.kind()),
        ));
    }
    field.value.items()
}

/// The fields of the map below `keys`, if there is one.
pub(super) fn fields_at<'a>(node: &'a Node, keys: &[&str]) -> &'a [Field] {
    node.at(keys).map_or(&[], Node::fields)
}

/// The items of the list below `keys`, if there is one.
pub(super) fn items_at<'a>(node: &'a Node, keys: &[&str]) -> &'a [Node] {
    node.at(keys).map_or(&[], Node::items)
}
