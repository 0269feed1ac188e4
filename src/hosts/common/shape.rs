//! A small language for the form that a value has to have.

use url::Url;

use crate::syntax::{Node, Span, Value};
use crate::text::phrase::{code, lists};

#[derive(Debug)]
pub(crate) enum Shape {
    Any,
    Text,
    /// Text that is not blank.
    Word,
    Address,
    Flag,
    Number,
    /// A number above zero.
    Positive,
    /// A whole number, from this one up.
    Count(u8),
    /// A number from zero to one.
    Fraction,
    /// One of these texts, with a space between two.
    OneOf(&'static str),
    List(&'static Self),
    /// An object with keys of any name.
    Map(&'static Self),
    /// An object that may have other keys too.
    Object(&'static [Keys]),
    /// An object that may have no other key.
    Closed(&'static [Keys]),
    /// The first of these that has the value's type, and what to call them together.
    Either(&'static [Self], &'static str),
}

/// Keys that have one shape.
#[derive(Debug)]
pub(crate) struct Keys {
    /// With a space between two.
    names: &'static str,
    shape: Shape,
    is_required: bool,
}

pub(in crate::hosts) const fn optional(names: &'static str, shape: Shape) -> Keys {
    Keys {
        names,
        shape,
        is_required: false,
    }
}

pub(in crate::hosts) const fn required(names: &'static str, shape: Shape) -> Keys {
    Keys {
        is_required: true,
        ..optional(names, shape)
    }
}

pub(in crate::hosts) const TEXTS: Shape = Shape::List(&Shape::Text);
pub(in crate::hosts) const OBJECT: Shape = Shape::Object(&[]);

impl Shape {
    /// Completes "it is not …".
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Any => "a value",
            Self::Text | Self::Word => "a string",
            Self::Address => "a URL",
            Self::Flag => "`true` or `false`",
            Self::Number => "a number",
            Self::Positive => "a number above 0",
            Self::Count(least) => return format!("a whole number of {least} or more"),
            Self::Fraction => "a number from 0 to 1",
            Self::OneOf(values) => {
                let mut values: Vec<_> = values.split(' ').map(code).collect();
                let last = values.pop().unwrap_or_default();
                return match &values[..] {
                    [] => last,
                    others => format!("{} or {last}", others.join(", ")),
                };
            }
            Self::List(Self::Text) => "a list of strings",
            Self::List(Self::Object(_) | Self::Closed(_)) => "a list of objects",
            Self::List(_) => "a list",
            Self::Map(_) | Self::Object(_) | Self::Closed(_) => "an object",
            Self::Either(_, name) => name,
        }
        .to_owned()
    }

    fn has_type(&self, value: &Value) -> bool {
        match self {
            Self::Any => true,
            Self::Text | Self::Word | Self::Address | Self::OneOf(_) => {
                matches!(value, Value::String(_))
            }
            Self::Flag => matches!(value, Value::Bool(_)),
            Self::Number | Self::Positive | Self::Count(_) | Self::Fraction => {
                matches!(value, Value::Number(_))
            }
            Self::List(_) => matches!(value, Value::List(_)),
            Self::Map(_) | Self::Object(_) | Self::Closed(_) => matches!(value, Value::Map(_)),
            Self::Either(shapes, _) => shapes.iter().any(|shape| shape.has_type(value)),
        }
    }
}

/// One place where a value departs from its shape.
pub(in crate::hosts) struct Mismatch {
    /// With `.` between levels and nothing for an item of a list.
    pub(in crate::hosts) key: String,
    pub(in crate::hosts) span: Span,
    pub(in crate::hosts) kind: MismatchKind,
}

#[derive(Clone, Copy)]
pub(in crate::hosts) enum MismatchKind {
    /// The span is that of the blank field, or of the first byte of its object.
    Missing,
    WrongType {
        found: &'static str,
        wanted: &'static Shape,
    },
    WrongValue {
        wanted: &'static Shape,
    },
    UnknownKey,
}

pub(in crate::hosts) fn check(node: &Node, shape: &'static Shape) -> Vec<Mismatch> {
    let mut checker = Checker(Vec::new());
    checker.value("", node, shape);
    checker.0
}

struct Checker(Vec<Mismatch>);

impl Checker {
    fn note(&mut self, key: &str, span: Span, kind: MismatchKind) {
        self.0.push(Mismatch {
            key: key.to_owned(),
            span,
            kind,
        });
    }

    fn value(&mut self, key: &str, node: &Node, wanted: &'static Shape) {
        if !wanted.has_type(&node.value) {
            let found = match node.value {
                Value::Map(_) => "an object",
                Value::Null => "`null`",
                _ => node.kind(),
            };
            return self.note(key, node.span, MismatchKind::WrongType { found, wanted });
        }
        let text = node.as_text().unwrap_or_default();
        let number = || text.parse::<f64>().unwrap_or(f64::NAN);
        let is_taken = match wanted {
            Shape::Address => Url::parse(text).is_ok(),
            Shape::Positive => number() > 0.0,
            Shape::Count(least) => number() >= f64::from(*least) && number().fract() == 0.0,
            Shape::Fraction => (0.0..=1.0).contains(&number()),
            Shape::OneOf(values) => lists(values, text),
            _ => true,
        };
        if !is_taken {
            return self.note(key, node.span, MismatchKind::WrongValue { wanted });
        }
        match wanted {
            Shape::List(item) => self.items(key, node, wanted, item),
            Shape::Map(value) => {
                for field in node.effective_fields() {
                    self.value(&below(key, &field.key), &field.value, value);
                }
            }
            Shape::Object(keys) => self.fields(key, node, keys, false),
            Shape::Closed(keys) => self.fields(key, node, keys, true),
            Shape::Either(shapes, _) => match shapes.iter().find(|it| it.has_type(&node.value)) {
                Some(Shape::List(item)) => self.items(key, node, wanted, item),
                Some(shape) => self.value(key, node, shape),
                None => {}
            },
            _ => {}
        }
    }

    fn items(&mut self, key: &str, list: &Node, wanted: &'static Shape, shape: &'static Shape) {
        if list.items().iter().any(|item| !shape.has_type(&item.value)) {
            let found = "a list with an item of another type";
            return self.note(key, list.span, MismatchKind::WrongType { found, wanted });
        }
        for item in list.items() {
            self.value(key, item, shape);
        }
    }

    fn fields(&mut self, key: &str, object: &Node, known: &'static [Keys], is_closed: bool) {
        for field in object.effective_fields() {
            let own = || below(key, &field.key);
            match known.iter().find(|keys| lists(keys.names, &field.key)) {
                Some(Keys {
                    shape: Shape::Word, ..
                }) if field.is_blank() && !field.value.is_null() => {
                    self.note(&own(), field.span(), MismatchKind::Missing);
                }
                Some(keys) => self.value(&own(), &field.value, &keys.shape),
                None if is_closed => self.note(&own(), field.key_span, MismatchKind::UnknownKey),
                None => {}
            }
        }
        let required = known.iter().filter(|keys| keys.is_required);
        for name in required.flat_map(|keys| keys.names.split(' ')) {
            if object.get(name).is_none() {
                let opening = Span::new(object.span.start, object.span.start + 1);
                self.note(&below(key, name), opening, MismatchKind::Missing);
            }
        }
    }
}

fn below(outer: &str, key: &str) -> String {
    if outer.is_empty() {
        key.to_owned()
    } else {
        format!("{outer}.{key}")
    }
}
