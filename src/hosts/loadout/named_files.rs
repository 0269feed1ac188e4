//! The files that an unread file leads a host on to. Its format is not known, so this goes by its words.

use rustc_hash::FxHashSet;

use crate::hosts::common::{bundle, imports};
use crate::model::files::{EntryKind, Files};
use crate::text::paths;

/// How many files deep any host follows `@path`.
const IMPORT_DEPTH: usize = 5;

/// The files that `path` brings in with `@path`, and those that they bring in.
pub(super) fn imported(files: &dyn Files, path: &str) -> Vec<String> {
    let mut found = vec![path.to_owned()];
    let mut seen = FxHashSet::from_iter([path.to_owned()]);
    let mut level = 0..1;
    for _ in 0..IMPORT_DEPTH {
        for index in level.clone() {
            let direct = files
                .memo()
                .of(&found[index], || DirectImports::of(files, &found[index]));
            for import in &direct.0 {
                if seen.insert(import.clone()) {
                    found.push(import.clone());
                }
            }
        }
        level = level.end..found.len();
    }
    found.split_off(1)
}

struct DirectImports(Vec<String>);

impl DirectImports {
    fn of(files: &dyn Files, path: &str) -> Self {
        let Ok(source) = files.text(path) else {
            return Self(Vec::new());
        };
        let dir = paths::parent(&source.path);
        let targets =
            imports::attached(&source).filter_map(|written| paths::normalise(dir, written));
        Self(
            targets
                .filter(|target| files.file_at(target).is_ok())
                .collect(),
        )
    }
}

/// What the words of a configuration file name, from `root` or from the file's own directory.
#[derive(Default)]
pub(super) struct Named {
    pub(super) files: Vec<String>,
    pub(super) directories: Vec<String>,
}

pub(super) fn in_configuration(files: &dyn Files, root: &str, path: &str) -> Named {
    let mut named = Named::default();
    let Ok(source) = files.text(path) else {
        return named;
    };
    let words = source
        .text
        .split(|c: char| !c.is_alphanumeric() && !"./-_@+".contains(c));
    // What follows a variable that stands for the root starts with `/`.
    let written = words
        .filter(|word| word.contains(['.', '/']))
        .map(|word| word.trim_start_matches('/'));
    let mut seen = FxHashSet::default();
    for word in written {
        for from in [root, paths::parent(path)] {
            let Some(target) = paths::normalise(from, word) else {
                continue;
            };
            if !seen.insert(target.clone()) {
                continue;
            }
            match files.resolve(&target) {
                Ok(found) if found.kind == EntryKind::Directory => {
                    named.directories.push(found.path)
                }
                // A picture or a font gives an agent nothing.
                Ok(found) if found.kind == EntryKind::File && !is_media(&target) => {
                    named.files.push(target)
                }
                _ => {}
            }
        }
    }
    named
}

fn is_media(path: &str) -> bool {
    bundle::is_media(path) || paths::extension(path) == Some("svg")
}
