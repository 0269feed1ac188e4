//! What a module of Python, JavaScript or TypeScript lets other code import.

mod javascript;
mod python;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::syntax::script::{Language, Script};
use crate::syntax::{Source, Span};

#[derive(Debug)]
pub(crate) struct Module {
    pub(crate) source: Arc<Source>,
    /// By name. A method is under `Class.method`, and a keyword under its [`keyword_key`].
    pub(crate) bindings: BTreeMap<String, Binding>,
    /// The modules all of whose names it hands on.
    pub(crate) stars: Vec<(String, Span)>,
    /// Python's `__all__`, if that is one plain list.
    public: Option<Vec<String>>,
    /// Whether it may have names that only running it would show.
    pub(crate) is_computed: bool,
}

#[derive(Debug)]
pub(crate) struct Binding {
    pub(crate) span: Span,
    pub(crate) value: Value,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Value {
    Opaque,
    /// It takes exactly the keywords that the module lists for it.
    Callable,
    /// With no name, it is the module itself.
    Import {
        specifier: String,
        name: Option<String>,
    },
}

pub(crate) fn keyword_key(callable: &str, keyword: &str) -> String {
    format!("{callable}({keyword})")
}

impl Module {
    pub(crate) fn read(source: Arc<Source>) -> Self {
        let mut module = Self {
            source: Arc::clone(&source),
            bindings: BTreeMap::new(),
            stars: Vec::new(),
            public: None,
            is_computed: true,
        };
        if let Some(script) = Script::new(source) {
            module.is_computed = script.has_errors();
            match script.language {
                Language::Python => python::read(&script, &mut module),
                _ => javascript::read(&script, &mut module),
            }
        }
        module
    }

    pub(crate) fn is_python(&self) -> bool {
        self.source.path.ends_with(".py")
    }

    /// Whether a star import of this module brings `name`, if the module has it.
    pub(crate) fn hands_on(&self, name: &str) -> bool {
        match &self.public {
            Some(public) => public.iter().any(|listed| listed == name),
            None if self.is_python() => !name.starts_with('_'),
            None => name != "default",
        }
    }

    /// Whether all that could be imported from `old` is still there, and leads where it did.
    pub(crate) fn keeps_all_of(&self, old: &Self) -> bool {
        let keeps = |(name, binding): (&String, &Binding)| {
            self.bindings
                .get(name)
                .is_some_and(|now| now.value == binding.value)
        };
        old.bindings.iter().all(keeps)
            && self
                .stars
                .iter()
                .map(|it| &it.0)
                .eq(old.stars.iter().map(|it| &it.0))
            && (self.public == old.public && self.is_computed == old.is_computed)
    }

    fn bind(&mut self, name: &str, span: Span, value: Value) {
        // A name that is bound in two ways, as in the branches of a `try`, may be either.
        let earlier = self.bindings.get(name);
        let value = match earlier.is_some_and(|earlier| earlier.value != value) {
            true => Value::Opaque,
            false => value,
        };
        self.bindings
            .insert(name.to_owned(), Binding { span, value });
    }
}
