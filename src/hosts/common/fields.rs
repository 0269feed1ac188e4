//! The fields that a host reads from a file or from its frontmatter, by dotted key.

use std::sync::Arc;

use super::verdict::Verdict;
use crate::model::grant::SettingItem;
use crate::model::unit::Location;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Field, Node, Source, Span, Value, one_or_many};
use crate::text::phrase::{as_typed, lists};

#[derive(Clone, Copy)]
pub(in crate::hosts) struct Fields<'a> {
    pub(in crate::hosts) source: &'a Arc<Source>,
    /// `None` if the host gets no fields.
    tree: Option<&'a Node>,
    /// The outermost keys that the host passes over.
    ignored: &'static [&'static str],
    top: Span,
    /// Whether one key may spell several levels, as `"chat.tools"` does in VS Code.
    has_dotted_keys: bool,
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
            has_dotted_keys: false,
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
            has_dotted_keys: false,
            is_unlisted: verdict.description.is_none(),
        }
    }

    pub(in crate::hosts) fn ignoring(self, ignored: &'static [&'static str]) -> Self {
        Self { ignored, ..self }
    }

    pub(in crate::hosts) fn with_dotted_keys(self) -> Self {
        Self {
            has_dotted_keys: true,
            ..self
        }
    }

    /// The fields of `node`, which is a part of the file that starts at `top`.
    pub(in crate::hosts) fn of_part<'n>(&self, node: &'n Node, top: Span) -> Fields<'n>
    where
        'a: 'n,
    {
        Fields {
            top,
            ..Fields::of_file(self.source, Some(node))
        }
    }

    /// The same with no field set.
    pub(in crate::hosts) fn unset(&self) -> Self {
        Self {
            tree: None,
            ..*self
        }
    }

    /// The field at `key`, with `.` between levels, unless it is empty.
    pub(in crate::hosts) fn field(&self, key: &str) -> Option<&'a Field> {
        if self.has_dotted_keys {
            return dotted(self.tree?, key).filter(|field| !field.value.is_null());
        }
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

    pub(in crate::hosts) fn is_off(&self, key: &str) -> bool {
        self.flag(key) == Some(false)
    }

    pub(in crate::hosts) fn has(&self, key: &str) -> bool {
        self.field(key).is_some()
    }

    /// Whether the value at `key` is one of `values`, which have a space between two.
    pub(in crate::hosts) fn is(&self, key: &str, values: &str) -> bool {
        self.text(key).is_some_and(|value| lists(values, value))
    }

    /// The outermost fields.
    pub(in crate::hosts) fn all(&self) -> impl Iterator<Item = &'a Field> + use<'a> {
        self.tree.into_iter().flat_map(Node::effective_fields)
    }

    /// The fields of the map at `key`.
    pub(in crate::hosts) fn inside(&self, key: &str) -> impl Iterator<Item = &'a Field> + use<'a> {
        self.get(key).into_iter().flat_map(Node::effective_fields)
    }

    /// The string at `key`, or those of the list there.
    pub(in crate::hosts) fn strings(
        &self,
        key: &str,
    ) -> impl Iterator<Item = (Span, &'a str)> + use<'a> {
        let items = self.get(key).into_iter().flat_map(one_or_many);
        items.filter_map(|item| Some((item.span, item.as_str()?)))
    }

    /// An entry of a setting that is all that its label says.
    pub(in crate::hosts) fn item(&self, span: Span, label: impl Into<String>) -> SettingItem {
        let label = label.into();
        SettingItem {
            identity: label.clone(),
            label,
            location: self.at(span),
        }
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

/// The field at `key`, however its levels are spread over keys. The last such field counts.
fn dotted<'a>(node: &'a Node, key: &str) -> Option<&'a Field> {
    node.fields()
        .iter()
        .rev()
        .find_map(|field| match key.strip_prefix(&*field.key)? {
            "" => Some(field),
            rest => dotted(&field.value, rest.strip_prefix('.')?),
        })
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
