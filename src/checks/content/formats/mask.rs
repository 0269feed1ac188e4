//! Keeps the values of secrets out of whatever is shown.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::{secret, secret_prefixes};
use crate::syntax::{Source, Span};

/// The shortest piece of a known secret that is recognised with nothing around it.
const PIECE: usize = 8;

/// Masks whole secrets by their format, and pieces of the ones that it has learnt. A rule may cut what it quotes,
/// or change its case.
#[derive(Debug, Default)]
pub(crate) struct Mask {
    pieces: FxHashSet<[u8; PIECE]>,
}

impl Mask {
    pub(crate) fn knowing<'a>(sources: impl IntoIterator<Item = &'a Arc<Source>>) -> Self {
        let mut mask = Self::default();
        sources.into_iter().for_each(|source| mask.learn(source));
        mask
    }

    pub(crate) fn learn(&mut self, source: &Source) {
        for secret in &source.signs().secrets {
            for value in std::iter::once(secret.value).chain(secret.partner) {
                self.pieces.extend(pieces(source.slice(value)));
            }
        }
    }

    /// The text of `span` with each byte of a secret as `*`, so that offsets into it hold.
    pub(crate) fn slice(source: &Source, span: Span) -> String {
        // A partner lies a few lines from its secret at most.
        const MARGIN: usize = 400;
        let secrets = &source.signs().secrets;
        let near = secrets
            [secrets.partition_point(|secret| secret.span.end + MARGIN < span.start)..]
            .iter()
            .take_while(|secret| secret.span.start < span.end + MARGIN);
        let values = near.flat_map(|secret| std::iter::once(secret.value).chain(secret.partner));
        let inside = values
            .filter(|value| value.start < span.end && span.start < value.end)
            .map(|value| {
                Span::new(
                    value.start.max(span.start) - span.start,
                    value.end.min(span.end) - span.start,
                )
            });
        starred(source.slice(span), inside)
    }

    pub(crate) fn is_needed(&self, text: &str) -> bool {
        !self.values(text).is_empty()
    }

    pub(crate) fn apply(&self, text: &mut String) {
        let values = self.values(text);
        if !values.is_empty() {
            *text = starred(text, values);
        }
    }

    pub(crate) fn apply_to_json(&self, value: &mut Value) {
        match value {
            Value::String(text) => self.apply(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.apply_to_json(item)),
            Value::Object(fields) => fields
                .values_mut()
                .for_each(|field| self.apply_to_json(field)),
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    fn values(&self, text: &str) -> Vec<Span> {
        let prefixes = secret_prefixes(text);
        let whole = secret::at_each(text, &prefixes);
        let mut values: Vec<_> = whole
            .iter()
            .flat_map(|secret| std::iter::once(secret.value).chain(secret.partner))
            .collect();
        values.extend(
            prefixes
                .iter()
                .filter_map(|&at| secret::cut_short(text, at)),
        );
        if !self.pieces.is_empty() {
            let known = pieces(text)
                .enumerate()
                .filter(|(_, piece)| self.pieces.contains(piece));
            values.extend(known.map(|(at, _)| Span::new(at, at + PIECE)));
        }
        values
    }
}

fn pieces(text: &str) -> impl Iterator<Item = [u8; PIECE]> {
    text.as_bytes()
        .array_windows()
        .map(|piece: &[u8; PIECE]| piece.map(|byte| byte.to_ascii_lowercase()))
}

fn starred(text: &str, values: impl IntoIterator<Item = Span>) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for value in values {
        let value = bytes.get_mut(value.range()).unwrap_or_default();
        value
            .iter_mut()
            .filter(|byte| byte.is_ascii_graphic())
            .for_each(|byte| *byte = b'*');
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
