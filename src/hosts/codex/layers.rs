//! A configuration below the top lies over those above it: tables merge, and the nearest value wins.

use super::config;
use crate::hosts::common::file_reader::FileReader;
use crate::syntax::{Field, Node, Value};
use crate::text::paths;

/// What the files above this one make together, all placed at its top. `None` if there are none.
pub(super) fn above(file: &FileReader<'_>) -> Option<Node> {
    let trees =
        paths::ancestors(file.root()).filter_map(|dir| config::FILE.peek_in(file.files, dir));
    let mut all = trees.fold(None, |near, (_, far)| {
        Some(near.map_or_else(|| Node::clone(&far), |near| over(&near, &far)))
    })?;
    all.place(&|_| file.top());
    Some(all)
}

/// It has the fields of `near` first.
pub(super) fn over(near: &Node, far: &Node) -> Node {
    if !near.is_map() || !far.is_map() {
        return near.clone();
    }
    let (own, others) = (near.index(), far.index());
    let merged = near
        .fields()
        .iter()
        .map(|field| match others.get(&*field.key) {
            Some(other) => Field {
                key: field.key.clone(),
                key_span: field.key_span,
                value: over(&field.value, &other.value),
            },
            None => field.clone(),
        });
    let rest = far
        .fields()
        .iter()
        .filter(|field| !own.contains_key(&*field.key));
    Node {
        span: near.span,
        value: Value::Map(merged.chain(rest.cloned()).collect()),
    }
}
