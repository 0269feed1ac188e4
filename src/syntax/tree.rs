//! The one tree of values, with spans, that JSON, YAML and TOML all parse into.

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Span, limits};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Node {
    /// The value as it is written, quotes included.
    pub(crate) span: Span,
    pub(crate) value: Value,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Value {
    Null,
    Bool(bool),
    /// As it is written, so that `1.10` stays a version.
    Number(CompactString),
    String(CompactString),
    List(Vec<Node>),
    /// In the file's order, repeated keys included.
    Map(Vec<Field>),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Field {
    pub(crate) key: CompactString,
    pub(crate) key_span: Span,
    pub(crate) value: Node,
}

/// Why a text has no tree.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SyntaxError {
    pub(crate) span: Span,
    /// A clause in lower case, with no full stop.
    pub(crate) message: String,
    /// The text may be valid, but is past one of skillwire's limits.
    pub(crate) past_limit: bool,
}

impl SyntaxError {
    pub(crate) fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            past_limit: false,
        }
    }

    pub(crate) fn limit(span: Span, message: impl Into<String>) -> Self {
        Self {
            past_limit: true,
            ..Self::new(span, message)
        }
    }

    pub(crate) fn too_deep(span: Span) -> Self {
        Self::limit(
            span,
            format!(
                "it is nested deeper than the limit of {} levels",
                limits::NESTING
            ),
        )
    }
}

impl Field {
    /// Whether it has no value, or one of white space alone.
    pub(crate) fn is_blank(&self) -> bool {
        let is_blank = |text: &str| text.trim().is_empty();
        self.value.is_null() || self.value.as_str().is_some_and(is_blank)
    }

    /// From the key to the end of the value.
    pub(crate) fn span(&self) -> Span {
        Span::new(
            self.key_span.start,
            self.value.span.end.max(self.key_span.end),
        )
    }
}

impl Node {
    /// What a file holds that holds nothing.
    pub(crate) const EMPTY_MAP: Self = Self {
        span: Span { start: 0, end: 0 },
        value: Value::Map(Vec::new()),
    };

    /// The fields of a map; none for any other value.
    pub(crate) fn fields(&self) -> &[Field] {
        match &self.value {
            Value::Map(fields) => fields,
            _ => &[],
        }
    }

    /// The fields that a parser keeps: of two with one key, the last.
    pub(crate) fn effective_fields(&self) -> impl Iterator<Item = &Field> {
        let last = self.index();
        let is_kept = move |field: &&Field| {
            last.get(field.key.as_str())
                .is_some_and(|kept| std::ptr::eq(*kept, *field))
        };
        self.fields().iter().filter(is_kept)
    }

    /// The items of a list; none for any other value.
    pub(crate) fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// The last field named `key`. This is a search: for many keys of a large map, use [`Node::index`].
    pub(crate) fn field(&self, key: &str) -> Option<&Field> {
        self.fields().iter().rfind(|field| &*field.key == key)
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        self.field(key).map(|field| &field.value)
    }

    /// The value below a chain of keys.
    pub(crate) fn at(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    pub(crate) fn index(&self) -> FxHashMap<&str, &Field> {
        self.fields()
            .iter()
            .map(|field| (&*field.key, field))
            .collect()
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    /// A string, a number or a boolean as text.
    pub(crate) fn as_text(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) | Value::Number(text) => Some(text),
            Value::Bool(true) => Some("true"),
            Value::Bool(false) => Some("false"),
            _ => None,
        }
    }

    pub(crate) fn as_bool(&self) -> Option<bool> {
        match self.value {
            Value::Bool(value) => Some(value),
            _ => None,
        }
    }

    /// [`Node::as_text`] of the value at `key`.
    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_text()
    }

    pub(crate) fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub(crate) fn is_null(&self) -> bool {
        self.value == Value::Null
    }

    /// What kind of value this is, for a message.
    pub(crate) fn kind(&self) -> &'static str {
        match self.value {
            Value::Null => "empty",
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::String(_) => "a string",
            Value::List(_) => "a list",
            Value::Map(_) => "a map",
        }
    }

    /// The first field, at any depth, whose map already has its key.
    pub(crate) fn repeated_key(&self) -> Option<&Field> {
        let mut seen = FxHashSet::default();
        self.fields()
            .iter()
            .find_map(|field| {
                if seen.insert(&field.key) {
                    field.value.repeated_key()
                } else {
                    Some(field)
                }
            })
            .or_else(|| self.items().iter().find_map(Self::repeated_key))
    }

    /// Gives each span another place, for a tree that is read as a part of another file.
    pub(crate) fn place(&mut self, in_file: &dyn Fn(Span) -> Span) {
        self.span = in_file(self.span);
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|item| item.place(in_file)),
            Value::Map(fields) => {
                for field in fields {
                    field.key_span = in_file(field.key_span);
                    field.value.place(in_file);
                    // The same text may stand earlier in the input, and a value never comes before its key.
                    field.value.span = field.value.span.max(field.key_span);
                }
            }
            _ => {}
        }
    }
}

/// The items of a list, or else the value itself.
pub(crate) fn one_or_many(node: &Node) -> &[Node] {
    match &node.value {
        Value::List(items) => items,
        _ => std::slice::from_ref(node),
    }
}
