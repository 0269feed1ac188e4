//! The fields that a host reads from a file or from its frontmatter, by dotted key.

use std::sync::Arc;

use super::verdict::Verdict;
use crate::model::unit::Location;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Field, Node, Source, Span, Value};
use crate::text::phrase::as_typed;

pub(in crate::hosts) struct Fields<'a> {
    pub(in crate::hosts) source: &'a Arc<Source>,
    /// `None` if the host gets no fields.
    tree: Option<&'a Node>,
    /// The outermost keys that the host passes over.
    ignored: &'static [&'static str],
    top: Span,
    /// Whether the model is not told of the file.
    pub(in crate::hosts) is_unlisted: bool,
}

impl<'a> Fields<'a> {
    pub(in crate::hosts) fn of_file(source: &'a Arc<Source>, tree: Option<&'a Node>) -> Self {
        Self {
            source,
            tree,
            ignored: &[],
            top: Span::point(source.content().start),
            is_unlisted: false,
        }
    }

    pub(in crate::hosts) fn of_frontmatter(
        source: &'a Arc<Source>,
        meant: &Frontmatter,
        verdict: &'a Verdict,
    ) -> Self {
        Self {
            source,
            tree: verdict.fields.as_deref(),
            ignored: &[],
            top: meant.top(source),
            is_unlisted: verdict.description.is_none(),
        }
    }

    pub(in crate::hosts) fn ignoring(self, ignored: &'static [&'static str]) -> Self {
        Self { ignored, ..self }
    }

    /// The field at `key`, with `.` between levels, unless it is empty.
    pub(in crate::hosts) fn field(&self, key: &str) -> Option<&'a Field> {
        let mut keys = key.split('.');
        let first = keys.next().filter(|first| !self.ignored.contains(first))?;
        let mut field = self.tree?.field(first)?;
        for inner in keys {
            field = field.value.field(inner)?;
        }
        (!field.value.is_null()).then_some(field)
    }

    pub(in crate::hosts) fn get(&self, key: &str) -> Option<&'a Node> {
        self.field(key).map(|field| &field.value)
    }

    pub(in crate::hosts) fn text(&self, key: &str) -> Option<&'a str> {
        self.get(key)?.as_text().map(str::trim)
    }

    /// A switch, in any of the spellings that hosts take.
    pub(in crate::hosts) fn flag(&self, key: &str) -> Option<bool> {
        match self.text(key)?.to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" | "disable" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }

    pub(in crate::hosts) fn is_on(&self, key: &str) -> bool {
        self.flag(key) == Some(true)
    }

    pub(in crate::hosts) fn at(&self, span: Span) -> Location {
        Location::Text(Arc::clone(self.source), span)
    }

    pub(in crate::hosts) fn top(&self) -> Location {
        self.at(self.top)
    }

    /// The field `key`, or else the nearest that holds it, or else the top.
    pub(in crate::hosts) fn near(&self, key: &str) -> Location {
        match (self.field(key), key.rsplit_once('.')) {
            (Some(field), _) if field.value.as_text().is_some() => self.at(field.span()),
            (Some(field), _) => self.at(field.key_span),
            (None, Some((outer, _))) => self.near(outer),
            (None, None) => self.top(),
        }
    }
}

/// A value in a form that does not depend on its syntax or on the order of its keys.
pub(in crate::hosts) fn canonical(node: &Node) -> String {
    match &node.value {
        Value::List(items) => {
            let items: Vec<_> = items.iter().map(canonical).collect();
            format!("[{}]", items.join("\0"))
        }
        Value::Map(_) => canonical_without(node, &[]),
        _ => as_typed(node.as_text().unwrap_or_default().trim_start()),
    }
}

/// [`canonical`] of a map, without its description and the `ignored` keys.
pub(in crate::hosts) fn canonical_without(node: &Node, ignored: &[&str]) -> String {
    let mut fields = Vec::new();
    for field in node.effective_fields() {
        let key = field.key.as_str();
        if !matches!(key, "description" | "label") && !ignored.contains(&key) {
            fields.push(format!("{key}={}", canonical(&field.value)));
        }
    }
    fields.sort();
    format!("{{{}}}", fields.join("\0"))
}
