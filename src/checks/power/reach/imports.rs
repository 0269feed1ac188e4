//! The files of the repository that a script loads or starts. They are found without a parse.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::FxHashSet;

use super::code::Code;
use super::indirect::MANIFEST;
use crate::model::change::Changes;
use crate::model::files::{EntryKind, Files};
use crate::model::unit::Unit;
use crate::syntax::script::Language;
use crate::syntax::script::lexer::{self, Role};
use crate::syntax::{Source, Span};
use crate::text::paths;
use crate::text::phrase::lists;

const SCRIPT_EXTENSIONS: &str = "py sh bash zsh js mjs cjs jsx ts mts cts tsx";
/// What Node, Bun and TypeScript try after a specifier.
const MODULE_ENDINGS: [&str; 11] = [
    "",
    ".js",
    ".ts",
    ".mjs",
    ".cjs",
    ".mts",
    ".tsx",
    ".jsx",
    "/index.js",
    "/index.ts",
    "/index.mjs",
];
/// How many folders that a Python file names are taken for ones that it adds to `sys.path`.
const MOST_SEARCHED: usize = 8;
/// How far the names of one `from … import (…)` are read.
const NAMES_BYTES: usize = 4096;
const LONGEST_PATH: usize = 256;

/// A script's path after a variable or a substitution, which is taken for the script's own directory.
static SIBLING: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:\$\w+|[})])"?/([\w./-]+)"#).expect("the pattern is valid"));

struct Imported(Vec<String>);

/// The real paths of the files that `source` loads.
pub(super) fn of(files: &dyn Files, source: &Source, language: Language) -> Vec<String> {
    let key = format!("{language:?} {}", source.path);
    let imported: Arc<Imported> = files.memo().of(&key, || {
        let search = Search {
            files,
            dir: paths::parent(&source.path),
        };
        let mut found = match language {
            Language::Python => search.python(source),
            Language::Bash => search.shell(source),
            _ => search.javascript(source),
        };
        found.sort();
        found.dedup();
        Imported(found)
    });
    imported.0.clone()
}

/// The real path of the script that `written` names from `dir`, if it names one.
pub(super) fn script_at(files: &dyn Files, dir: &str, written: &str) -> Option<String> {
    Search { files, dir }.sibling(written)
}

struct Search<'a> {
    files: &'a dyn Files,
    /// The importer's directory.
    dir: &'a str,
}

impl Search<'_> {
    fn file(&self, dir: &str, relative: &str) -> Option<String> {
        self.files.file_at(&paths::normalise(dir, relative)?).ok()
    }

    /// The script beside the importer that a string is the path of.
    fn sibling(&self, written: &str) -> Option<String> {
        let is_script = paths::extension(written).is_some_and(|it| lists(SCRIPT_EXTENSIONS, it));
        (is_script && written.len() < LONGEST_PATH && !written.starts_with('/'))
            .then(|| self.file(self.dir, written))?
    }

    fn shell(&self, source: &Source) -> Vec<String> {
        let lines = source.text.lines().map(str::trim_start);
        let commands = lines.filter(|line| {
            !["#", "echo ", "printf "]
                .iter()
                .any(|it| line.starts_with(it))
        });
        let named = commands.flat_map(|line| SIBLING.captures_iter(line));
        named.filter_map(|found| self.sibling(&found[1])).collect()
    }

    fn javascript(&self, source: &Source) -> Vec<String> {
        let resolved = |specifier: &str| {
            // TypeScript is imported under the name that it is compiled to.
            let stem = specifier
                .strip_suffix(".js")
                .or(specifier.strip_suffix(".mjs"));
            let mut names = [specifier].into_iter().chain(stem);
            names.find_map(|name| {
                MODULE_ENDINGS
                    .iter()
                    .find_map(|it| self.file(self.dir, &format!("{name}{it}")))
            })
        };
        let starts_files = may_start_a_file(source);
        let literals = lexer::javascript(source).into_iter();
        let found = literals.filter_map(|literal| match literal.role {
            Role::Other if starts_files => self.sibling(literal.text),
            Role::Other | Role::TypeImport => None,
            _ if literal.text.starts_with('.') && literal.text.len() < LONGEST_PATH => {
                resolved(literal.text)
            }
            _ => None,
        });
        found
            .filter(|path| {
                !paths::extension(path).is_some_and(|it| lists("json css svg png node wasm", it))
            })
            .collect()
    }

    fn python(&self, source: &Source) -> Vec<String> {
        let text = lexer::python(source);
        let roots = self.python_roots(source, &text.strings);
        let mut found = Vec::new();
        if may_start_a_file(source) {
            found.extend(text.strings.iter().filter_map(|it| self.sibling(it)));
        }
        for line in &text.lines {
            for module in python_modules(source, line) {
                let name = module.trim_start_matches('.');
                let relative = name.replace('.', "/");
                let root = match module.len() - name.len() {
                    0 => roots
                        .iter()
                        .map(String::as_str)
                        .find(|root| self.has_module(root, &relative)),
                    dots => paths::upwards(self.dir).nth(dots - 1),
                };
                let Some(root) = root else { continue };
                found.extend(self.file(root, &format!("{relative}.py")));
                let packages = paths::upwards(&relative).filter(|it| !it.is_empty());
                found.extend(
                    packages.filter_map(|it| self.file(root, &format!("{it}/__init__.py"))),
                );
            }
        }
        found
    }

    fn has_module(&self, root: &str, relative: &str) -> bool {
        ["/__init__.py", ".py"]
            .iter()
            .any(|it| self.file(root, &format!("{relative}{it}")).is_some())
    }

    /// Where Python may look for a module: beside the file, above its package, and where it says to.
    fn python_roots(&self, source: &Source, strings: &[&str]) -> Vec<String> {
        let extends_path = source.text.contains("sys.path");
        if !extends_path && self.file(self.dir, "__init__.py").is_none() {
            return vec![self.dir.to_owned()];
        }
        let mut roots: Vec<_> = paths::upwards(self.dir).map(str::to_owned).collect();
        let lines = source.text.lines().filter(|line| line.contains("sys.path"));
        let lines: Vec<_> = lines
            .take(MOST_SEARCHED)
            .map(|line| Span::of(line, &source.text))
            .collect();
        let is_on_one = |text: &&&str| {
            let start = Span::of(text, &source.text).start;
            lines.iter().any(|line| line.contains(start))
        };
        let named = strings
            .iter()
            .take(NAMES_BYTES)
            .filter(|it| it.len() < LONGEST_PATH)
            .filter(is_on_one);
        for folder in named
            .copied()
            .take(MOST_SEARCHED)
            .chain(["lib", "scripts", "src"])
        {
            let below = paths::upwards(self.dir).filter_map(|dir| paths::normalise(dir, folder));
            roots.extend(below.filter(|it| self.files.kind(it) == Some(EntryKind::Directory)));
        }
        roots
    }
}

/// Whether the code starts programs, or loads a file whose path it works out. Other code only talks of a script
/// that it names.
fn may_start_a_file(source: &Source) -> bool {
    static STARTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"child_process|subprocess|execa|spawn|Worker\(|os\.(system|exec)|importlib|runpy|(require|import)\(\s*\w")
            .expect("the pattern is valid")
    });
    STARTS.is_match(&source.text)
}

/// The modules that a line may import. A name after `from … import` may be one too.
fn python_modules(source: &Source, line: &str) -> Vec<String> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let first_words = |list: &str| -> Vec<String> {
        let items = list
            .split(',')
            .filter_map(|item| item.split(|c| !is_in_name(c)).find(|it| !it.is_empty()));
        items
            .filter(|it| it.len() < LONGEST_PATH)
            .map(str::to_owned)
            .collect()
    };
    let mut modules = Vec::new();
    for statement in line
        .split('#')
        .next()
        .unwrap_or(line)
        .split([';', ':'])
        .map(str::trim)
    {
        if let Some(list) = statement.strip_prefix("import ") {
            modules.extend(first_words(list));
        } else if let Some((package, mut names)) = statement
            .strip_prefix("from ")
            .and_then(|it| it.split_once(" import"))
        {
            if names.contains('(') {
                let rest = &source.text[Span::of(names, &source.text).start..];
                let rest = &rest[..rest.floor_char_boundary(NAMES_BYTES)];
                names = rest.split_once(')').map_or(names, |(listed, _)| listed);
            }
            let package = first_words(package).pop().unwrap_or_default();
            let dot = if package.ends_with('.') { "" } else { "." };
            modules.extend(
                first_words(names)
                    .iter()
                    .map(|name| format!("{package}{dot}{name}")),
            );
            modules.push(package);
        }
    }
    modules
}

/// The files that are read only because the code of one of `units` loads them.
pub(crate) fn imported_files<'a>(
    files: &dyn Files,
    units: impl Iterator<Item = &'a Unit>,
) -> FxHashSet<String> {
    let pieces = units.flat_map(|unit| Code::of(files, unit).pieces);
    pieces
        .filter(|it| it.is_imported)
        .map(|it| it.source.path.clone())
        .collect()
}

/// The scripts that a change adds or edits, by which it may alter a unit that it leaves alone.
pub(crate) struct ChangedCode<'a> {
    change: &'a dyn Changes,
    paths: Vec<&'a str>,
}

impl<'a> ChangedCode<'a> {
    pub(crate) fn of(change: &'a dyn Changes) -> Self {
        let present = change.files().iter().filter(|file| file.after.is_some());
        let paths = present.map(|file| file.path.as_str());
        let paths = paths.filter(|path| Self::may_be_code(path)).collect();
        Self { change, paths }
    }

    pub(crate) fn may_be_code(path: &str) -> bool {
        paths::name(path) == MANIFEST
            || paths::extension(path).is_none_or(|it| lists(SCRIPT_EXTENSIONS, it))
    }

    pub(crate) fn paths(&self) -> &[&'a str] {
        &self.paths
    }

    /// Whether the head's `unit` imports one of them.
    pub(crate) fn is_imported_by(&self, unit: &Unit) -> bool {
        !self.paths.is_empty()
            && Code::of(self.change.head(), unit)
                .pieces
                .iter()
                .any(|piece| piece.is_imported && self.change.file(&piece.source.path).is_some())
    }
}
