//! Where a package of JavaScript or TypeScript has the source of each of its entry points.
//!
//! A manifest mostly names built files, which a repository lacks. `dist/a.js` is then taken for `src/a.ts`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::walk::{self, Located, Packages, Step};
use crate::checks::stale::formats::modules::Module;
use crate::checks::stale::trees::{Side, Trees, is_auxiliary};
use crate::syntax::{Node, Source, Span, json};
use crate::text::paths;
use crate::text::phrase::lists;

const EXTENSIONS: [&str; 8] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"];
const BUILT: &str = "build cjs dist es esm lib out src types";
const ENTRY_KEYS: [&str; 4] = ["source", "types", "module", "main"];

pub(super) fn is_module(path: &str) -> bool {
    paths::extension(path).is_some_and(|extension| EXTENSIONS.contains(&extension))
}

/// Whether the change edits what some manifest offers.
pub(super) fn may_lose_an_entry(trees: &Trees<'_>) -> bool {
    let offer = |side, path| {
        let Package { source, tree } = Package::read(trees, side, path)?;
        let values = ["name", "exports"]
            .iter()
            .chain(&ENTRY_KEYS)
            .map(|key| tree.get(key));
        Some(
            values
                .map(|value| value.map(|it| source.slice(it.span).to_owned()))
                .collect::<Vec<_>>(),
        )
    };
    trees
        .altered()
        .filter(|path| is_a_manifest(path))
        .any(|path| offer(Side::Base, path) != offer(Side::Head, path))
}

fn is_a_manifest(path: &str) -> bool {
    paths::name(path) == "package.json" && !is_auxiliary(path)
}

struct Package {
    source: Arc<Source>,
    tree: Node,
}

impl Package {
    fn read(trees: &Trees<'_>, side: Side, path: &str) -> Option<Self> {
        let source = trees.text(side, path)?;
        let tree = json::parse(&source).ok()?;
        Some(Self { source, tree })
    }

    /// The text inside the quotes at `span`.
    fn declaration(&self, span: Span) -> Step {
        let inside = self.source.slice(span).trim_matches('"');
        Step::Declaration(
            Arc::clone(&self.source),
            Span::of(inside, &self.source.text),
        )
    }
}

pub(super) struct Workspace<'a> {
    trees: &'a Trees<'a>,
    side: Side,
    packages: BTreeMap<String, Vec<Package>>,
    /// What they depend on from outside the repository.
    dependencies: BTreeSet<String>,
    has_an_unread_manifest: bool,
}

impl<'a> Workspace<'a> {
    pub(super) fn new(trees: &'a Trees<'a>, side: Side) -> Self {
        let mut workspace = Self {
            trees,
            side,
            packages: BTreeMap::new(),
            dependencies: BTreeSet::new(),
            has_an_unread_manifest: false,
        };
        for path in trees.paths(side).iter().filter(|path| is_a_manifest(path)) {
            let Some(package) = Package::read(trees, side, path) else {
                workspace.has_an_unread_manifest |= trees.change.file(path).is_some();
                continue;
            };
            let lists = ["dependencies", "devDependencies"].map(|key| package.tree.get(key));
            let needed = lists.into_iter().flatten().flat_map(Node::fields);
            let outside = needed.filter(|it| {
                !it.value
                    .as_str()
                    .is_some_and(|range| range.starts_with("workspace:"))
            });
            workspace
                .dependencies
                .extend(outside.map(|it| it.key.to_string()));
            if let Some(name) = package.tree.text("name").filter(|name| !name.is_empty()) {
                workspace
                    .packages
                    .entry(name.to_owned())
                    .or_default()
                    .push(package);
            }
        }
        workspace
    }

    /// The module that `path` is, with any ending or as a directory.
    fn file(&self, path: &str) -> Option<String> {
        let stem = match is_module(path) {
            true => path
                .rsplit_once('.')
                .map_or(path, |(stem, _)| stem.trim_end_matches(".d")),
            false => path,
        };
        let stems = [stem.to_owned(), paths::join(stem, "index")];
        let mut paths = stems.iter().flat_map(|stem| {
            EXTENSIONS
                .iter()
                .chain(&["d.ts"])
                .map(move |it| format!("{stem}.{it}"))
        });
        paths.find_map(|path| self.trees.files(self.side).file_at(&path).ok())
    }

    /// The source of what the manifest in `dir` calls `target`.
    fn source_of(&self, dir: &str, target: &str) -> Option<String> {
        let written = paths::normalise("", target)?;
        let plain: Vec<_> = written
            .split('/')
            .skip_while(|folder| lists(BUILT, folder))
            .collect();
        let plain = plain.join("/");
        let mut guesses = [written.clone(), paths::join("src", &plain), plain];
        if ["build/", "dist/", "out/"]
            .iter()
            .any(|folder| written.starts_with(folder))
        {
            guesses.swap(0, 1);
        }
        guesses
            .iter()
            .find_map(|guess| self.file(&paths::join(dir, guess)))
    }

    /// `subpath` is `.`, or starts with `./`.
    fn entry(&self, package: &Package, subpath: &str) -> Located {
        let dir = paths::parent(&package.source.path);
        let name = package
            .tree
            .get("name")
            .map(|name| package.declaration(name.span));
        let found = |file: String, key: Option<Step>| {
            Located::Found(
                key.into_iter()
                    .chain(name.clone())
                    .chain([Step::File(file)])
                    .collect(),
            )
        };
        let Some(exports) = package.tree.get("exports") else {
            let mains = ENTRY_KEYS
                .iter()
                .filter_map(|key| package.tree.text(key))
                .chain(["index"]);
            return match subpath {
                "." => mains
                    .into_iter()
                    .find_map(|main| self.source_of(dir, main))
                    .map_or(Located::Unknown, |file| found(file, None)),
                _ => self
                    .source_of(dir, subpath)
                    .map_or(Located::Absent, |file| found(file, None)),
            };
        };
        let Some((key, value, star)) = exported(exports, subpath) else {
            return Located::Absent;
        };
        let mut targets = targets(value)
            .into_iter()
            .map(|target| target.replace('*', star.unwrap_or_default()));
        match targets.find_map(|target| self.source_of(dir, &target)) {
            Some(file) => found(file, key.map(|span| package.declaration(span))),
            None if star.is_some() || value.is_null() => Located::Absent,
            None => Located::Unknown,
        }
    }
}

/// The entry of `exports` for `subpath`: where its key is, its value, and what its `*` stands for.
fn exported<'e>(
    exports: &'e Node,
    subpath: &'e str,
) -> Option<(Option<Span>, &'e Node, Option<&'e str>)> {
    if !exports
        .fields()
        .iter()
        .any(|field| field.key.starts_with('.'))
    {
        return (subpath == ".").then_some((None, exports, None));
    }
    if let Some(field) = exports.field(subpath) {
        return Some((Some(field.key_span), &field.value, None));
    }
    let patterns = exports.fields().iter().filter_map(|field| {
        let (start, end) = field.key.split_once('*')?;
        Some((field, subpath.strip_prefix(start)?.strip_suffix(end)?))
    });
    let (field, star) = patterns.min_by_key(|(_, star)| star.len())?;
    Some((Some(field.key_span), &field.value, Some(star)))
}

/// The files under any condition.
fn targets(value: &Node) -> Vec<&str> {
    let inner = value
        .fields()
        .iter()
        .map(|field| &field.value)
        .chain(value.items());
    value
        .as_str()
        .into_iter()
        .chain(inner.flat_map(targets))
        .collect()
}

/// `@scope/name` and `./deep` for `@scope/name/deep`.
fn split(specifier: &str) -> (&str, String) {
    let end = specifier
        .match_indices('/')
        .nth(usize::from(specifier.starts_with('@')));
    let (name, rest) = specifier.split_at(end.map_or(specifier.len(), |(at, _)| at));
    (name, format!(".{rest}"))
}

impl Packages for Workspace<'_> {
    fn keywords(&self) -> Vec<String> {
        self.packages
            .keys()
            .flat_map(|name| [format!("'{name}"), format!("\"{name}")])
            .collect()
    }

    fn locate(&self, from: Option<&str>, specifier: &str) -> Located {
        if specifier.starts_with('.') {
            let path = from.and_then(|from| paths::normalise(paths::parent(from), specifier));
            let file = path.and_then(|path| self.file(&path));
            return file.map_or(Located::Unknown, |file| {
                Located::Found(vec![Step::File(file)])
            });
        }
        let (name, subpath) = split(specifier);
        match self.packages.get(name).map(Vec::as_slice) {
            Some([package]) => self.entry(package, &subpath),
            None if from.is_none()
                && !self.has_an_unread_manifest
                && !self.dependencies.contains(name) =>
            {
                Located::Absent
            }
            _ => Located::Unknown,
        }
    }

    fn module(&self, path: &str) -> Option<Arc<Module>> {
        walk::module(self.trees, self.side, path)
    }

    fn specifier_for(&self, old: &str, successor: &str) -> String {
        let (name, subpath) = split(old);
        if let Some(key) = successor.strip_prefix("./") {
            format!("{name}/{key}")
        } else if self.packages.contains_key(successor) {
            format!("{successor}{}", &subpath[1..])
        } else {
            let ending = paths::extension(old)
                .map(|it| format!(".{it}"))
                .unwrap_or_default();
            format!(
                "{}/{}{ending}",
                paths::parent(old),
                paths::stem_and_extension(successor).0
            )
        }
    }
}
