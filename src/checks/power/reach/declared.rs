//! The packages that a project declares. A script that starts one with `npx` runs the project's own copy.

use rustc_hash::FxHashSet;

use super::indirect::{MANIFEST, manifest};
use crate::model::files::Files;
use crate::syntax::Node;
use crate::text::paths;

/// The commands of a package's dependencies, read once for all scripts.
struct Declared(FxHashSet<String>);

/// Whether a `package.json` beside or above the script at `path` depends on `package`, which may be its command.
pub(super) fn is_declared(files: &dyn Files, path: &str, package: &str) -> bool {
    let dirs = paths::ancestors(path).filter(|dir| files.has(dir, MANIFEST));
    let mut declared = dirs.map(|dir| files.memo().of(dir, || Declared::of(files, dir)));
    declared.any(|it| it.0.contains(package))
}

impl Declared {
    fn of(files: &dyn Files, dir: &str) -> Self {
        let mut names = FxHashSet::default();
        if let Some((_, tree)) = &manifest(files, dir).0 {
            let lists = ["dependencies", "devDependencies"]
                .into_iter()
                .filter_map(|key| tree.get(key));
            for name in lists.flat_map(Node::fields).map(|field| &*field.key) {
                let command = match name {
                    "typescript" => "tsc",
                    "@playwright/test" => "playwright",
                    "@biomejs/biome" => "biome",
                    _ => name,
                };
                names.extend([name.to_owned(), command.to_owned()]);
            }
        }
        Self(names)
    }
}
