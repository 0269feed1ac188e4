//! What a change took away, and the text that still names it.

use std::sync::Arc;

use super::removal::Removal;
use crate::syntax::{Source, Span};

/// Where one cause takes several kinds of thing, its finding is of the gravest, and among those of the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Name,
    Path,
    Import,
    Symbol,
    Task,
    Flag,
    Anchor,
}

#[derive(Debug, Clone)]
pub(crate) struct Loss {
    pub(crate) kind: Kind,
    /// What sort of thing it is, such as "flag". A path and a symbol have none.
    pub(super) noun: Option<&'static str>,
    pub(crate) name: String,
    /// The module, function or file that had it.
    pub(super) holder: Option<String>,
    pub(super) removal: Removal,
}

#[derive(Debug, Clone)]
pub(crate) struct StaleMention {
    pub(crate) loss: Arc<Loss>,
    pub(crate) page: Arc<Source>,
    pub(crate) span: Span,
    /// Where its code block or its table starts, if it is in one. A comment above that silences it too.
    pub(super) block: Option<usize>,
    /// The rest of a sentence that starts with its place: "still imports it".
    pub(super) claim: String,
    pub(super) rewrite: Option<Rewrite>,
}

/// What to write in the place of a mention.
#[derive(Debug, Clone)]
pub(super) struct Rewrite {
    pub(super) text: String,
    pub(super) is_certain: bool,
}

impl Loss {
    pub(super) fn new(kind: Kind, name: &str, removal: Removal) -> Self {
        Self {
            kind,
            noun: None,
            name: name.to_owned(),
            holder: None,
            removal,
        }
    }

    pub(super) fn of(self, noun: &'static str, holder: Option<&str>) -> Self {
        Self {
            noun: Some(noun),
            holder: holder.map(str::to_owned),
            ..self
        }
    }
}

impl StaleMention {
    pub(crate) fn line(&self) -> usize {
        self.page.line_of(self.span.start)
    }

    pub(super) fn rewritten(self, rewrite: Option<Rewrite>) -> Self {
        Self { rewrite, ..self }
    }
}
