//! Following one use through the modules of one side.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::checks::stale::formats::examples::Use;
use crate::checks::stale::formats::modules::{Module, Value, keyword_key};
use crate::checks::stale::trees::{Side, Trees};
use crate::syntax::{Source, Span};
use crate::text::paths;

/// How many re-exports are followed in a row, and how many modules are asked for one name.
const MOST_DEPTH: usize = 32;
const MOST_MODULES: usize = 2000;

/// The packages of one ecosystem that one side has.
pub(super) trait Packages: Sync {
    /// A page that uses one of them has one of these.
    fn keywords(&self) -> Vec<String>;

    /// Where `specifier` leads, if the module at `from` has it, or else a page.
    fn locate(&self, from: Option<&str>, specifier: &str) -> Located;

    /// Where `name` leads as a module below the one at `path`.
    fn below(&self, _path: &str, _name: &str) -> Located {
        Located::Absent
    }

    fn module(&self, path: &str) -> Option<Arc<Module>>;

    /// What to write for `old`, given the new path of its file or the new text of its declaration.
    fn specifier_for(&self, old: &str, successor: &str) -> String;
}

pub(super) enum Located {
    /// The last of the steps is the thing itself.
    Found(Vec<Step>),
    Absent,
    /// It is another project's, or only a build would tell.
    Unknown,
}

/// Something that a use depends on.
#[derive(Clone)]
pub(super) enum Step {
    File(String),
    /// An entry of a manifest.
    Declaration(Arc<Source>, Span),
    Binding {
        module: Arc<Module>,
        key: String,
        span: Span,
    },
}

impl Step {
    pub(super) fn path(&self) -> &str {
        match self {
            Self::File(path) => path,
            Self::Declaration(source, _) => &source.path,
            Self::Binding { module, .. } => &module.source.path,
        }
    }
}

/// The module at `path`. One that the change leaves alone is read once for both sides.
pub(super) fn module(trees: &Trees<'_>, side: Side, path: &str) -> Option<Arc<Module>> {
    let side = if trees.change.file(path).is_some() {
        side
    } else {
        Side::Head
    };
    let read = || {
        trees
            .text(side, path)
            .map(|source| Arc::new(Module::read(source)))
    };
    Option::clone(&trees.memo.of(&format!("{side:?}/{path}"), read))
}

#[derive(Default)]
pub(super) struct Walk {
    /// The way to each part of the use that is there.
    pub(super) held: Vec<Vec<Step>>,
    /// The part that is surely not there.
    pub(super) failed: Option<usize>,
}

impl Walk {
    pub(super) fn of(packages: &dyn Packages, used: &Use) -> Self {
        let mut walk = Self::default();
        walk.add(packages.locate(None, &used.module.text));
        for name in &used.names {
            let next = match walk.held.last().and_then(|trail| trail.last()) {
                Some(Step::File(path)) => Asker::new(packages).member(path, &name.text, 0),
                // A class may inherit what it does not have itself.
                Some(Step::Binding { module, key, .. }) => {
                    bound(module, &format!("{key}.{}", name.text), Located::Unknown)
                }
                _ => return walk,
            };
            if !walk.add(next) {
                return walk;
            }
        }
        if let Some(keyword) = &used.keyword
            && let Some(Step::Binding { module, key, .. }) =
                walk.held.last().and_then(|trail| trail.last())
            && module
                .bindings
                .get(key)
                .is_some_and(|it| it.value == Value::Callable)
        {
            walk.add(bound(
                module,
                &keyword_key(key, &keyword.text),
                Located::Absent,
            ));
        }
        walk
    }

    /// Whether the walk can go on.
    fn add(&mut self, part: Located) -> bool {
        match part {
            Located::Found(trail) => self.held.push(trail),
            Located::Absent => self.failed = Some(self.held.len()),
            Located::Unknown => return false,
        }
        self.failed.is_none()
    }
}

fn bound(module: &Arc<Module>, key: &str, otherwise: Located) -> Located {
    module.bindings.get(key).map_or(otherwise, |binding| {
        Located::Found(vec![Step::Binding {
            module: Arc::clone(module),
            key: key.to_owned(),
            span: binding.span,
        }])
    })
}

/// The search for one name through re-exports.
struct Asker<'a> {
    packages: &'a dyn Packages,
    asked: FxHashSet<(String, String)>,
}

impl<'a> Asker<'a> {
    fn new(packages: &'a dyn Packages) -> Self {
        Self {
            packages,
            asked: FxHashSet::default(),
        }
    }

    fn member(&mut self, path: &str, name: &str, depth: usize) -> Located {
        if depth > MOST_DEPTH || self.asked.len() > MOST_MODULES {
            return Located::Unknown;
        }
        // A package that imports a name from itself means its module of that name.
        let is_first_time = self.asked.insert((path.to_owned(), name.to_owned()));
        let below = || self.packages.below(path, name);
        if !is_first_time || !is_a_file(path) {
            return below();
        }
        let Some(module) = self.packages.module(path) else {
            return Located::Unknown;
        };
        if let Some(binding) = module.bindings.get(name) {
            let step = Step::Binding {
                module: Arc::clone(&module),
                key: name.to_owned(),
                span: binding.span,
            };
            let origin = match &binding.value {
                Value::Import { specifier, name } => {
                    self.imported(path, specifier, name.as_deref(), depth)
                }
                Value::Opaque | Value::Callable => Located::Unknown,
            };
            return match origin {
                Located::Unknown => Located::Found(vec![step]),
                origin => origin.after(step),
            };
        }
        let mut is_unknown = module.is_computed;
        for (specifier, span) in &module.stars {
            match self.through_star(path, specifier, name, depth) {
                Located::Absent => {}
                Located::Unknown => is_unknown = true,
                found => return found.after(Step::Declaration(Arc::clone(&module.source), *span)),
            }
        }
        match self.packages.below(path, name) {
            Located::Absent if is_unknown => Located::Unknown,
            found => found,
        }
    }

    fn imported(
        &mut self,
        from: &str,
        specifier: &str,
        name: Option<&str>,
        depth: usize,
    ) -> Located {
        let located = self.packages.locate(Some(from), specifier);
        match (&located, name) {
            (Located::Found(trail), Some(name)) if let Some(file) = trail.last() => {
                self.member(file.path(), name, depth + 1)
            }
            _ => located,
        }
    }

    fn through_star(&mut self, from: &str, specifier: &str, name: &str, depth: usize) -> Located {
        let Located::Found(trail) = self.packages.locate(Some(from), specifier) else {
            return Located::Unknown;
        };
        let source = trail
            .last()
            .and_then(|file| self.packages.module(file.path()));
        match source {
            Some(source) if source.hands_on(name) => {
                self.member(&source.source.path, name, depth + 1)
            }
            Some(_) => Located::Absent,
            None => Located::Unknown,
        }
    }
}

/// A package of Python may be a directory and no more.
fn is_a_file(path: &str) -> bool {
    paths::extension(path).is_some()
}

impl Located {
    fn after(mut self, step: Step) -> Self {
        if let Self::Found(trail) = &mut self {
            trail.insert(0, step);
        }
        self
    }
}
