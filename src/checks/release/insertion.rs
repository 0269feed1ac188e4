//! Edits that add to a JSON list or object in the layout that it has.

use std::sync::Arc;

use crate::checks::ForeignEdit;
use crate::syntax::{Source, Span};

/// `text` as a JSON string.
pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// What stands between the item at `neighbour` and the one before it, after the comma.
pub(super) fn gap(source: &Source, neighbour: Span) -> String {
    let lead = source.just_before(neighbour.start, 256);
    match lead.trim_end_matches([' ', '\t']) {
        before if before.ends_with('\n') => {
            format!("{}{}", source.newline(), &lead[before.len()..])
        }
        _ => " ".to_owned(),
    }
}

/// Puts `item` after the item at `neighbour`.
pub(super) fn after(source: &Arc<Source>, neighbour: Span, item: &str) -> ForeignEdit {
    ForeignEdit {
        source: Arc::clone(source),
        span: Span::point(neighbour.end),
        text: format!(",{}{item}", gap(source, neighbour)),
    }
}

/// Puts `item` among `others`, each of which has its key: in its place if they are sorted, and else last.
pub(super) fn among(
    source: &Arc<Source>,
    others: &[(&str, Span)],
    key: &str,
    item: &str,
) -> Option<ForeignEdit> {
    let is_sorted = others.len() > 1 && others.is_sorted_by_key(|(key, _)| *key);
    let Some(&(_, next)) = others.iter().find(|(other, _)| is_sorted && *other > key) else {
        return Some(after(source, others.last()?.1, item));
    };
    Some(ForeignEdit {
        source: Arc::clone(source),
        span: Span::point(next.start),
        text: format!("{item},{}", gap(source, next)),
    })
}
