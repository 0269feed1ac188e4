//! The difference between two snapshots.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::snapshot::{Overlay, Snapshot};
use super::{lines, renames};
use crate::model::change::{ChangedFile, Changes, LineMap};
use crate::model::files::{EntryKind, Files};
use crate::text::paths;

pub(crate) struct Change {
    pub(crate) base: Snapshot,
    pub(crate) head: Snapshot,
    files: Vec<ChangedFile>,
    removes_anything: bool,
    renames: OnceLock<FxHashMap<String, String>>,
}

impl Change {
    /// The change between two commits. A directory whose id is the same on both sides is not opened.
    pub(crate) fn between(base: Snapshot, head: Snapshot) -> Self {
        let mut changed = Vec::new();
        let mut dirs = vec![String::new()];
        while let Some(dir) = dirs.pop() {
            let [old, new] = [&base, &head].map(|side| side.listing(&dir).unwrap_or_default());
            for (name, sides) in old.beside(&new) {
                let is_stored = sides[1].is_some_and(|info| info.stored.is_some());
                if sides[0] == sides[1] && is_stored {
                    continue;
                }
                let path = paths::join(&dir, name);
                let is_dir = sides.map(|side| side.map(|info| info.kind == EntryKind::Directory));
                if is_dir.contains(&Some(true)) {
                    dirs.push(path.clone());
                }
                if is_dir.contains(&Some(false)) {
                    changed.push(path);
                }
            }
        }
        Self::of_paths(base, head, changed)
    }

    /// The same where `head` may be a working tree, whose files have no id until they are read.
    pub(crate) fn by_content(base: Snapshot, head: Snapshot) -> Self {
        let Self {
            base, head, files, ..
        } = Self::between(base, head);
        let differing = files
            .into_iter()
            .map(|file| file.path)
            .filter(|path| base.oid(path) != head.oid(path));
        let differing = differing.collect();
        Self::of_paths(base, head, differing)
    }

    pub(super) fn of_paths(base: Snapshot, head: Snapshot, mut changed: Vec<String>) -> Self {
        changed.sort();
        changed.dedup();
        let kind = |side: &Snapshot, path: &str| {
            side.kind(path).filter(|&kind| kind != EntryKind::Directory)
        };
        let files: Vec<_> = changed
            .into_iter()
            .map(|path| ChangedFile {
                before: kind(&base, &path),
                after: kind(&head, &path),
                path,
            })
            .filter(|file| file.before.is_some() || file.after.is_some())
            .collect();
        Self {
            base,
            head,
            removes_anything: files.iter().any(ChangedFile::is_gone),
            files,
            renames: OnceLock::new(),
        }
    }

    /// This change as it would be with some files of its head written.
    pub(crate) fn overlaid(&self, overlay: Overlay) -> Self {
        let changed = self
            .files
            .iter()
            .map(|file| &file.path)
            .chain(overlay.keys())
            .cloned()
            .collect();
        Self::of_paths(self.base.clone(), self.head.overlaid(overlay), changed)
    }
}

impl Changes for Change {
    fn base(&self) -> &dyn Files {
        &self.base
    }

    fn head(&self) -> &dyn Files {
        &self.head
    }

    fn files(&self) -> &[ChangedFile] {
        &self.files
    }

    fn removes_anything(&self) -> bool {
        self.removes_anything
    }

    fn renamed_to(&self, path: &str) -> Option<&str> {
        self.renames
            .get_or_init(|| renames::of_files(&self.base, &self.head, &self.files))
            .get(path)
            .map(String::as_str)
    }

    fn lines(&self, old: &str, new: &str) -> LineMap {
        lines::line_map(old.as_bytes(), new.as_bytes())
    }
}
