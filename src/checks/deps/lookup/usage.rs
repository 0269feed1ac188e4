//! Comparing what a manifest declares with what the JavaScript or Python beside it imports.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::checks::deps::formats::facts::{Undeclared, Usage};
use crate::checks::deps::formats::imports::{Import, javascript, python};
use crate::checks::deps::formats::python::{normalise, pep723, requirements};
use crate::checks::deps::formats::{
    Declaration, Ecosystem, Format, Manifest, Project, Requirement, Role, Scope,
};
use crate::model::files::{EntryKind, Files};
use crate::syntax::{Source, Span};
use crate::text::paths;

/// Directories whose code is installed, generated, or only shown.
const NOT_SOURCE: [&str; 13] = [
    "node_modules",
    "vendor",
    "venv",
    "site-packages",
    "dist",
    "build",
    "coverage",
    "fixtures",
    "__fixtures__",
    "testdata",
    "templates",
    "examples",
    "assets",
];

/// Words in the names of packages that a tool loads, and no source imports.
const LOADED: [&str; 8] = [
    "@types/", "plugin", "preset", "loader", "config", "pytest-", "types-", "-stubs",
];

/// Python packages that are run, or that another loads when it is there.
const PYTHON_HELPERS: [&str; 14] = [
    "gunicorn",
    "html5lib",
    "imageio-ffmpeg",
    "lxml",
    "openpyxl",
    "pip",
    "pyarrow",
    "pytest",
    "python-multipart",
    "setuptools",
    "tabulate",
    "uvicorn",
    "wheel",
    "xlrd",
];

/// The code that one manifest serves, or all the Python manifests of one directory.
#[derive(Default)]
struct Tree {
    has_code: bool,
    /// Each imported name, with its first import that the code cannot do without.
    imports: BTreeMap<String, Option<FirstImport>>,
    /// The names by which a manifest would declare those.
    stems: FxHashSet<String>,
    /// The paths of its Python manifests.
    manifests: Vec<String>,
    /// The names of its own files and directories, any of which an import may mean.
    own: FxHashSet<String>,
    /// The words of its settings and of its other manifests.
    mentioned: FxHashSet<String>,
}

/// It names its file and does not hold it, since a Python tree is kept for the whole run.
struct FirstImport {
    path: String,
    span: Span,
}

/// The first of a directory's Python manifests for production.
struct MainManifest(Option<String>);

pub(super) fn of(files: &dyn Files, project: &Project) -> Usage {
    let mut usage = Usage::default();
    let ecosystem = project.ecosystem();
    if project.sample || !matches!(ecosystem, Ecosystem::Npm | Ecosystem::PyPi) {
        return usage;
    }
    let stems = |requirement: &'_ Requirement| -> Vec<String> {
        match ecosystem {
            Ecosystem::Npm => vec![requirement.alias.clone()],
            _ => python::stems_of_distribution(&requirement.name)
                .into_iter()
                .map(str::to_owned)
                .collect(),
        }
    };
    let declared: FxHashSet<String> = project
        .manifests
        .iter()
        .flat_map(|file| &file.requirements)
        .flat_map(stems)
        .collect();
    for (index, manifest) in project
        .manifests
        .iter()
        .enumerate()
        .filter(|(_, manifest)| !manifest.inherited)
    {
        let is_included = manifest.format == Format::Requirements && index > 0;
        if is_included {
            continue;
        }
        let tree = Tree::of(files, manifest);
        let imported = &tree.stems;
        for (requirement, found) in manifest
            .requirements
            .iter()
            .enumerate()
            .filter(|_| tree.has_code)
        {
            let at = Declaration {
                manifest: index,
                requirement,
            };
            let is_loaded = LOADED.iter().any(|word| found.name.contains(word))
                || (ecosystem == Ecosystem::PyPi && PYTHON_HELPERS.contains(&found.name.as_str()))
                || (found.name == "react-dom" && imported.contains("react"))
                || tree.mentioned.contains(&found.alias);
            if stems(found).iter().any(|stem| imported.contains(stem)) {
                usage.imported.push(at);
            } else if found.scope == Scope::Production && found.role == Role::Needed && !is_loaded {
                usage.unused.push(at);
            }
        }
        if !manifest.unread.is_empty() || !speaks_for_its_directory(files, manifest) {
            continue;
        }
        let beside = tree.declared_beside(files, manifest);
        for (name, first) in tree
            .imports
            .iter()
            .filter_map(|(name, first)| Some((name, first.as_ref()?)))
        {
            let is_supplied = match ecosystem {
                Ecosystem::Npm => {
                    javascript::is_built_in(name) || declared.contains(&format!("@types/{name}"))
                }
                _ => python::is_standard(name),
            };
            let stems = stems_of_import(ecosystem, name);
            let is_a_file = |own: &str| {
                tree.own.contains(own)
                    || beside.contains(own)
                    || (ecosystem == Ecosystem::PyPi
                        && lies_above(files, &manifest.source.path, own))
            };
            let is_own = name
                .split('/')
                .take(1)
                .chain([name.as_str(), &stems[0]])
                .any(is_a_file)
                || manifest.name.as_ref() == Some(&stems[0]);
            if !is_supplied
                && !is_own
                && !stems.iter().any(|stem| declared.contains(stem))
                && let Ok(source) = files.text(&first.path)
            {
                usage.undeclared.push(Undeclared {
                    manifest: index,
                    name: name.clone(),
                    package: stems[0].clone(),
                    source,
                    span: first.span,
                });
            }
        }
    }
    usage
}

fn stems_of_import(ecosystem: Ecosystem, name: &str) -> Vec<String> {
    if ecosystem == Ecosystem::Npm {
        vec![name.to_owned()]
    } else {
        python::stems_of_module(name)
    }
}

/// Whether a directory above `path` has an entry that Python could import as `module`.
fn lies_above(files: &dyn Files, path: &str, module: &str) -> bool {
    paths::ancestors(path).any(|dir| {
        let entries = files.list(dir);
        let from =
            |start: &str| entries[entries.partition_point(|entry| *entry.name < *start)..].iter();
        let dotted = format!("{module}.");
        let mut alike = from(module)
            .take(1)
            .chain(from(&dotted).take_while(|entry| entry.name.starts_with(&dotted)));
        alike.any(|entry| paths::stem_and_extension(&entry.name).0 == module)
    })
}

/// Of several Python manifests in a directory, only the first for production reports what none declares.
fn speaks_for_its_directory(files: &dyn Files, manifest: &Manifest) -> bool {
    let dir = paths::parent(&manifest.source.path);
    let is_main = |path: &String| {
        is_python_manifest(path) && requirements::scope_of(path) == Scope::Production
    };
    let find_main = || {
        let entries = files.list(dir);
        MainManifest(
            entries
                .iter()
                .map(|entry| paths::join(dir, &entry.name))
                .find(is_main),
        )
    };
    matches!(manifest.format, Format::PackageJson | Format::Script)
        || files.memo().of(dir, find_main).0.as_ref() == Some(&manifest.source.path)
}

fn is_python_manifest(path: &str) -> bool {
    Format::of(path).is_some_and(Format::is_python_manifest)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && !"@/-_.".contains(c))
        .filter(|word| !word.is_empty())
}

impl Tree {
    fn of(files: &dyn Files, manifest: &Manifest) -> Arc<Self> {
        let top = paths::parent(&manifest.source.path);
        let top = if paths::name(top) == "requirements" {
            paths::parent(top)
        } else {
            top
        };
        match manifest.format {
            Format::Script => {
                let mut tree = Self::default();
                tree.add(&manifest.source, Ecosystem::PyPi);
                Arc::new(tree)
            }
            Format::PackageJson => {
                let mut tree = Self::read(files, top, Ecosystem::Npm);
                tree.read_own_manifest(manifest);
                Arc::new(tree)
            }
            // Any number of Python manifests may serve the same code.
            _ => files
                .memo()
                .of(top, || Self::read(files, top, Ecosystem::PyPi)),
        }
    }

    fn read(files: &dyn Files, top: &str, ecosystem: Ecosystem) -> Self {
        let mut tree = Self::default();
        let is_npm = ecosystem == Ecosystem::Npm;
        let is_kin = |path: &str| {
            if is_npm {
                paths::name(path) == "package.json"
            } else {
                is_python_manifest(path)
            }
        };
        let enters = |dir: &str| {
            let name = paths::name(dir);
            let has_own_manifest = || {
                name != "requirements" && files.list(dir).iter().any(|entry| is_kin(&entry.name))
            };
            !name.starts_with('.') && !NOT_SOURCE.contains(&name) && !has_own_manifest()
        };
        for (file, _) in files
            .walk(top, &enters)
            .into_iter()
            .filter(|(_, kind)| *kind == EntryKind::File)
        {
            let (stem, extension) = paths::stem_and_extension(&file);
            let is_code = extension.is_some_and(|found| {
                if is_npm {
                    javascript::EXTENSIONS.contains(&found)
                } else {
                    found == "py"
                }
            });
            let is_settings = is_npm
                && (stem.contains("config") || stem.starts_with('.') || extension == Some("css"));
            if !is_npm && is_kin(&file) {
                tree.manifests.push(file.clone());
            }
            if !is_code && !is_settings {
                continue;
            }
            let Ok(source) = files.text(&file) else {
                continue;
            };
            if is_code && !stem.ends_with(".min") && (is_npm || !pep723::is_present(&source)) {
                let dirs = paths::below(top, paths::parent(&file))
                    .unwrap_or_default()
                    .split('/');
                tree.own
                    .extend(dirs.chain((!is_npm).then_some(stem)).map(str::to_owned));
                tree.add(&source, ecosystem);
            }
            if is_settings {
                tree.read_settings(&source);
            }
        }
        tree
    }

    /// What another manifest beside `manifest` names is declared, too.
    fn declared_beside(&self, files: &dyn Files, manifest: &Manifest) -> FxHashSet<String> {
        let others = self
            .manifests
            .iter()
            .filter(|path| **path != manifest.source.path);
        let mut stems = FxHashSet::default();
        for source in others.filter_map(|path| files.text(path).ok()) {
            for name in words(&source.text).map(normalise) {
                stems.extend(
                    python::stems_of_distribution(&name)
                        .into_iter()
                        .map(str::to_owned),
                );
            }
        }
        stems
    }

    fn add(&mut self, source: &Source, ecosystem: Ecosystem) {
        self.has_code = true;
        let imports = match ecosystem {
            Ecosystem::Npm => javascript::imports(source),
            _ => python::imports(source),
        };
        for Import {
            name,
            optional,
            span,
        } in imports
        {
            self.stems.extend(stems_of_import(ecosystem, &name));
            let first = self.imports.entry(name).or_default();
            if first.is_none() && !optional {
                *first = Some(FirstImport {
                    path: source.path.clone(),
                    span,
                });
            }
        }
    }

    fn read_settings(&mut self, source: &Source) {
        self.mentioned.extend(
            words(&source.text)
                .filter_map(javascript::package)
                .map(str::to_owned),
        );
        // The keys of TypeScript's `paths` are aliases.
        let aliases = source
            .text
            .split_once("\"paths\"")
            .into_iter()
            .flat_map(|(_, paths)| words(paths));
        self.own
            .extend(aliases.map(|alias| alias.trim_end_matches('/').to_owned()));
    }

    /// A package that `package.json` names outside its own line, as in `scripts`, is used there.
    fn read_own_manifest(&mut self, manifest: &Manifest) {
        let own_lines: Vec<_> = manifest
            .requirements
            .iter()
            .map(|found| (found.span, " "))
            .collect();
        let rest = manifest
            .source
            .edited(manifest.source.content(), &own_lines);
        self.mentioned.extend(
            words(&rest).map(|word| if word == "tsc" { "typescript" } else { word }.to_owned()),
        );
    }
}
