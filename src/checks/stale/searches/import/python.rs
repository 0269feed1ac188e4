//! Where Python finds the repository's own modules.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::walk::{self, Located, Packages, Step, Walk};
use crate::checks::ignored;
use crate::checks::stale::formats::definitions::is_in_name;
use crate::checks::stale::formats::examples::{Use, Written};
use crate::checks::stale::formats::modules::Module;
use crate::checks::stale::page::Page;
use crate::checks::stale::trees::{Side, Trees, is_auxiliary, is_vacant};
use crate::model::files::EntryKind;
use crate::syntax::Span;
use crate::text::paths;

const MANIFESTS: [&str; 3] = ["pyproject.toml", "setup.cfg", "setup.py"];
/// Where a project keeps its packages, from its manifest.
const LAYOUTS: [&str; 4] = ["", "lib", "python", "src"];
/// What lets a package answer for a module that has no file.
const IMPORT_HOOKS: [&str; 3] = ["sys.modules", "meta_path", "__path__"];

/// The directories that imports start from.
pub(super) struct Roots<'a> {
    trees: &'a Trees<'a>,
    side: Side,
    /// Those that have each top-level name.
    by_name: BTreeMap<String, Vec<String>>,
}

impl<'a> Roots<'a> {
    pub(super) fn new(trees: &'a Trees<'a>, side: Side) -> Self {
        let all = trees.paths(side);
        let manifests = all
            .iter()
            .filter(|path| MANIFESTS.contains(&paths::name(path)) && !is_auxiliary(path));
        let projects = manifests.map(|path| paths::parent(path)).chain([""]);
        let roots: BTreeSet<_> = projects
            .flat_map(|dir| LAYOUTS.map(|layout| paths::join(dir, layout)))
            .collect();
        let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for module in all.iter().filter(|path| path.ends_with(".py")) {
            for root in paths::ancestors(module).filter(|dir| roots.contains(*dir)) {
                let top = paths::below(root, module).and_then(|rest| rest.split(['/', '.']).next());
                let Some(top) = top.filter(|top| !top.is_empty() && top.chars().all(is_in_name))
                else {
                    continue;
                };
                let known = by_name.entry(top.to_owned()).or_default();
                if known.last().is_none_or(|last| last != root) {
                    known.push(root.to_owned());
                }
            }
        }
        Self {
            trees,
            side,
            by_name,
        }
    }

    /// The module whose path, without its ending, is `stem`.
    fn at(&self, stem: &str) -> Located {
        let files = self.trees.files(self.side);
        let (package, module) = (paths::join(stem, "__init__.py"), format!("{stem}.py"));
        if let Some(file) = [&package, &module]
            .iter()
            .find_map(|path| files.file_at(path).ok())
        {
            return Located::Found(vec![Step::File(file)]);
        }
        let is_built = ["pyi", "pyx"]
            .iter()
            .any(|it| files.kind(&format!("{stem}.{it}")).is_some());
        let has_a_hook = |dir: &str| {
            let above = self.module(&paths::join(dir, "__init__.py"));
            above.is_some_and(|it| {
                IMPORT_HOOKS
                    .iter()
                    .any(|hook| it.source.text.contains(hook))
            })
        };
        match files.kind(stem).filter(|_| !is_vacant(files, stem)) {
            Some(EntryKind::Directory) => Located::Found(vec![Step::File(stem.to_owned())]),
            Some(_) => Located::Unknown,
            None if is_built || ignored::by_git(files, &module) => Located::Unknown,
            None if files.kind(&format!("{}.py", paths::parent(stem))).is_some()
                || has_a_hook(paths::parent(stem)) =>
            {
                Located::Unknown
            }
            None => Located::Absent,
        }
    }

    /// Whether a package that has left the repository is still one that the project installs.
    fn is_a_dependency(&self, top: &str) -> bool {
        let spellings = [top.to_owned(), top.replace('_', "-")];
        let manifests = self.trees.change.files().iter().filter(|file| {
            MANIFESTS.contains(&paths::name(&file.path))
                || paths::name(&file.path).starts_with("requirements")
        });
        let requires_it = |line: &str| {
            let name = line
                .trim_start_matches([' ', '\t', '"', '\''])
                .split(['"', '\'', '<', '>', '=', '~', '[', ' '])
                .next();
            name.is_some_and(|name| spellings.iter().any(|it| it == name))
        };
        let mut texts = manifests.filter_map(|file| self.trees.text(self.side, &file.path));
        texts.any(|source| source.text.split(['\n', '[', ',']).any(requires_it))
    }
}

impl Packages for Roots<'_> {
    fn keywords(&self) -> Vec<String> {
        let files = self.trees.files(self.side);
        let mut keywords = Vec::new();
        for (top, roots) in &self.by_name {
            keywords.extend([
                format!("import {top}"),
                format!("from {top} "),
                format!("from {top}."),
                format!("-m {top}."),
            ]);
            if roots
                .iter()
                .any(|root| files.exists(&paths::join(root, &format!("{top}/__init__.py"))))
            {
                keywords.push(format!("{top}."));
            }
        }
        keywords
    }

    fn locate(&self, from: Option<&str>, specifier: &str) -> Located {
        let dotted = specifier.trim_start_matches('.');
        let rest = dotted.replace('.', "/");
        if let Some(up) = (specifier.len() - dotted.len()).checked_sub(1) {
            let dir = from.and_then(|from| paths::ancestors(from).nth(up));
            return dir.map_or(Located::Unknown, |dir| self.at(&paths::join(dir, &rest)));
        }
        let top = dotted.split('.').next().unwrap_or(dotted);
        let Some(roots) = self.by_name.get(top) else {
            // Only a page's own import is held against the base, which tells a lost package from another project's.
            return if from.is_some() || self.is_a_dependency(top) {
                Located::Unknown
            } else {
                Located::Absent
            };
        };
        let rank = |found: &Located| match found {
            Located::Found(_) => usize::from(!is_source(found)),
            Located::Unknown => 2,
            Located::Absent => 3,
        };
        let found: Vec<_> = roots
            .iter()
            .map(|root| self.at(&paths::join(root, &rest)))
            .collect();
        match found.iter().filter(|it| rank(it) == 0).count() {
            // Two projects have such a module, and either may be meant.
            2.. => Located::Unknown,
            _ => found
                .into_iter()
                .min_by_key(rank)
                .unwrap_or(Located::Unknown),
        }
    }

    fn below(&self, path: &str, name: &str) -> Located {
        match path.strip_suffix("/__init__.py") {
            None if path.ends_with(".py") => Located::Absent,
            package => self.at(&paths::join(package.unwrap_or(path), name)),
        }
    }

    fn module(&self, path: &str) -> Option<Arc<Module>> {
        walk::module(self.trees, self.side, path)
    }

    fn specifier_for(&self, _: &str, successor: &str) -> String {
        let stem = successor
            .trim_end_matches(".py")
            .trim_end_matches("/__init__");
        let is_a_root = |dir: &&str| {
            let top = paths::below(dir, stem).and_then(|rest| rest.split('/').next());
            top.and_then(|top| self.by_name.get(top))
                .is_some_and(|roots| roots.iter().any(|root| root == dir))
        };
        let root = paths::ancestors(stem).find(is_a_root).unwrap_or_default();
        paths::below(root, stem).unwrap_or(stem).replace('/', ".")
    }
}

/// Whether it is a file, and not a package that is only a directory.
fn is_source(found: &Located) -> bool {
    matches!(found, Located::Found(trail) if trail.iter().any(|step| step.path().ends_with(".py")))
}

/// The dotted names in a page's code that start with a module of the base, as in `python -m acme.cli`.
pub(super) fn dotted_modules(
    page: &Page<'_>,
    base: &dyn Packages,
    head: &dyn Packages,
) -> Vec<Use> {
    let text = &page.source.text;
    let written = |word: &str| Written {
        text: word.to_owned(),
        span: Span::of(word, text),
    };
    let is_a_file = |module: &&str| is_source(&base.locate(None, module));
    let pieces = page.code().flat_map(|code| {
        page.source
            .slice(code.span)
            .split(|c: char| !is_in_name(c) && !"./-@".contains(c))
    });
    let mut uses = Vec::new();
    for word in pieces
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| word.len() < 200 && word.contains('.') && !word.contains(['/', '-', '@']))
    {
        let shorter = word.rmatch_indices('.').map(|(at, _)| &word[..at]);
        let mut starts = [word]
            .into_iter()
            .chain(shorter)
            .filter(|start| start.contains('.') && !start.starts_with('.'));
        let Some(module) = starts.find(is_a_file) else {
            continue;
        };
        let mut parts = module.split('.').map(written);
        let as_attributes = Use {
            module: parts.next().unwrap_or_else(|| written(module)),
            names: parts.collect(),
            keyword: None,
            is_shorthand: false,
        };
        // Unless it is run, the name may as well be an attribute of the package above.
        let is_run = text[..Span::of(word, text).start].ends_with("-m ");
        if is_run || Walk::of(head, &as_attributes).held.len() <= as_attributes.names.len() {
            uses.push(Use {
                module: written(module),
                names: Vec::new(),
                ..as_attributes
            });
        }
    }
    uses
}
