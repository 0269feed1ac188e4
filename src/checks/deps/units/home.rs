//! Which files belong together, and which of them names their unit.

use super::workspace;
use crate::checks::deps::formats::Format;
use crate::checks::deps::formats::python::pep723;
use crate::model::files::{EntryKind, Files};
use crate::text::paths;

/// What lies below these is installed, even in a skill, and its manifests are not the repository's.
const INSTALLED: [&str; 3] = ["node_modules", ".venv", "site-packages"];

/// The entry file of the unit that `path` belongs to, or would if it existed: the manifest at the root of
/// the workspace, or a lock that has none.
pub(super) fn entry_file(files: &dyn Files, path: &str) -> Option<String> {
    let format = Format::of(path)
        .filter(|_| !path.split('/').any(|segment| INSTALLED.contains(&segment)))?;
    let manifest = manifest_path(path, format);
    let lock = locks(files, &manifest, format.manifest())
        .into_iter()
        .next();
    let is_present = match format.manifest() {
        Format::Script => files
            .text(&manifest)
            .is_ok_and(|script| pep723::is_present(&script)),
        _ => is_file(files, &manifest),
    };
    match lock {
        Some((lock, _)) if !is_present => Some(lock),
        Some(_) => Some(manifest),
        None => workspace::root_of(files, &manifest, format.manifest())
            .or(is_present.then_some(manifest)),
    }
}

/// Where the manifest that goes with a file is, or would be.
pub(super) fn manifest_path(path: &str, format: Format) -> String {
    match (format, format.manifest().names().next()) {
        (Format::ScriptLock, _) => path.strip_suffix(".lock").unwrap_or(path).to_owned(),
        (_, Some(name)) => paths::join(paths::parent(path), name),
        (_, None) => path.to_owned(),
    }
}

/// The lock files beside a manifest.
pub(super) fn locks(files: &dyn Files, manifest: &str, format: Format) -> Vec<(String, Format)> {
    let first_present = |&lock: &Format| {
        let mut places = lock
            .names()
            .map(|name| paths::join(paths::parent(manifest), name));
        Some((places.find(|path| is_file(files, path))?, lock))
    };
    let of_script =
        (format == Format::Script).then(|| (format!("{manifest}.lock"), Format::ScriptLock));
    let mut found: Vec<_> = format.locks().iter().filter_map(first_present).collect();
    found.extend(of_script.filter(|(path, _)| is_file(files, path)));
    if found.iter().any(|&(_, lock)| lock == Format::BunLock) {
        found.retain(|&(_, lock)| lock != Format::BunBinaryLock);
    }
    found
}

pub(super) fn is_file(files: &dyn Files, path: &str) -> bool {
    matches!(files.kind(path), Some(EntryKind::File | EntryKind::Link))
}
