//! What an expression may come to.

use std::rc::Rc;

use super::index::ScopeId;
use crate::syntax::effects::texts::{Texts, UNKNOWN};
use crate::syntax::script::Syntax;

/// How many objects one expression is followed to.
const MOST_OBJECTS: usize = 256;
/// A longer name of something from outside is a chain of calls that no table lists.
const LONGEST_NAME: usize = 120;

/// One call of one of the file's functions, by its place in the evaluator's list. `None` is any call.
pub(super) type Frame = Option<usize>;

/// Any one of its texts and objects. A path and a URL are texts, and so is a value that is not known.
#[derive(Clone, Default)]
pub(super) struct Value<'a> {
    pub(super) texts: Texts,
    pub(super) objects: Vec<Object<'a>>,
}

#[derive(Clone)]
pub(super) enum Object<'a> {
    /// Something from outside the file, by the way to it: `requests.Session().get`.
    Named(Rc<str>),
    List(Rc<[Value<'a>]>),
    /// Its entries are worked out when they are asked for.
    Map(Syntax<'a>, Frame),
    Function(ScopeId),
    /// A class, or an instance of it.
    Class(ScopeId),
}

impl Object<'_> {
    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Named(a), Self::Named(b)) => a == b,
            (Self::List(a), Self::List(b)) => Rc::ptr_eq(a, b),
            (Self::Map(a, a_frame), Self::Map(b, b_frame)) => {
                a.node_id() == b.node_id() && a_frame == b_frame
            }
            (Self::Function(a), Self::Function(b)) | (Self::Class(a), Self::Class(b)) => a == b,
            _ => false,
        }
    }
}

impl From<Texts> for Value<'_> {
    fn from(texts: Texts) -> Self {
        let objects = Vec::new();
        Self { texts, objects }
    }
}

impl<'a> From<Object<'a>> for Value<'a> {
    fn from(object: Object<'a>) -> Self {
        Self {
            texts: Texts::default(),
            objects: vec![object],
        }
    }
}

impl<'a> FromIterator<Self> for Value<'a> {
    fn from_iter<I: IntoIterator<Item = Self>>(values: I) -> Self {
        let mut any = Self::default();
        values.into_iter().for_each(|value| any.merge(value));
        any
    }
}

impl<'a> Value<'a> {
    pub(super) fn unknown() -> Self {
        Texts::unknown().into()
    }

    pub(super) fn named(name: &str) -> Self {
        if name.len() > LONGEST_NAME {
            return Self::unknown();
        }
        Object::Named(name.into()).into()
    }

    pub(super) fn list(items: impl Into<Rc<[Self]>>) -> Self {
        Object::List(items.into()).into()
    }

    pub(super) fn is_nothing(&self) -> bool {
        self.texts.is_empty() && self.objects.is_empty()
    }

    pub(super) fn weight(&self) -> usize {
        1 + self.texts.weight() + self.objects.len()
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.texts.merge(other.texts);
        for object in other.objects {
            if self.objects.len() == MOST_OBJECTS {
                return self.texts.add(UNKNOWN.to_owned());
            }
            if !self.objects.iter().any(|known| known.is(&object)) {
                self.objects.push(object);
            }
        }
    }

    /// As [`Texts::or`]. What comes from outside the file is as little known as a hole.
    pub(super) fn or(mut self, default: Self) -> Self {
        self.merge(default);
        if self.texts.is_known() {
            self.objects.retain(|it| !matches!(it, Object::Named(_)));
        }
        if self.texts.is_known() || !self.objects.is_empty() {
            self.texts.keep_known();
        }
        self
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.objects.iter().filter_map(|object| match object {
            Object::Named(name) => Some(&**name),
            _ => None,
        })
    }

    pub(super) fn lists(&self) -> impl Iterator<Item = &[Self]> {
        self.objects.iter().filter_map(|object| match object {
            Object::List(items) => Some(&**items),
            _ => None,
        })
    }

    /// Whether it may be a function or a class of the file.
    pub(super) fn is_own(&self) -> bool {
        self.objects
            .iter()
            .any(|it| matches!(it, Object::Function(_) | Object::Class(_)))
    }

    pub(super) fn is_environment(&self) -> bool {
        self.names().any(|name| {
            matches!(
                name,
                "os.environ" | "process.env" | "Bun.env" | "Deno.env.toObject()"
            )
        })
    }

    /// What it is when it is written into a text.
    pub(super) fn text(&self) -> Texts {
        let mut texts = self.texts.clone();
        if !self.objects.is_empty() {
            texts.add(UNKNOWN.to_owned());
        }
        texts
    }
}
