//! Finds the providers' secrets in whatever is shown, for [`crate::text::mask`] to hide.

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::{secret, secret_prefixes};
use crate::syntax::{Source, Span};
use crate::text::mask::{KnownSecrets, starred};

/// Masks whole secrets by their format, and pieces of the ones that it has learnt. A rule may cut what it quotes,
/// or change its case.
#[derive(Debug, Default)]
pub(crate) struct Mask {
    known: KnownSecrets,
}

impl Mask {
    pub(crate) fn knowing<'a>(sources: impl IntoIterator<Item = &'a Arc<Source>>) -> Self {
        let mut mask = Self::default();
        for source in sources {
            mask.learn(source);
        }
        mask
    }

    pub(crate) fn learn(&mut self, source: &Source) {
        for secret in &source.signs().secrets {
            for value in std::iter::once(secret.value).chain(secret.partner) {
                self.known.add(source.slice(value));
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
                value.start.max(span.start) - span.start..value.end.min(span.end) - span.start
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
            Value::Array(items) => {
                for item in items {
                    self.apply_to_json(item);
                }
            }
            Value::Object(fields) => {
                for field in fields.values_mut() {
                    self.apply_to_json(field);
                }
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    fn values(&self, text: &str) -> Vec<Range<usize>> {
        let prefixes = secret_prefixes(text);
        let secrets = secret::at_each(text, &prefixes);
        let whole = secrets
            .iter()
            .flat_map(|secret| std::iter::once(secret.value).chain(secret.partner));
        let cut_short = prefixes
            .iter()
            .filter_map(|&at| secret::cut_short(text, at));
        whole
            .chain(cut_short)
            .map(|span| span.range())
            .chain(self.known.find_in(text))
            .collect()
    }
}
