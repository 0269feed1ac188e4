//! Which deleted file became which added one.

use std::collections::VecDeque;

use git2::{ObjectType, Oid};
use rustc_hash::FxHashMap;

use super::similarity::pair_similar;
use super::snapshot::Snapshot;
use crate::model::change::ChangedFile;
use crate::model::files::{EntryKind, Files};
use crate::syntax::limits;
use crate::text::paths;

/// A file that only one side has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate<'a> {
    path: &'a str,
    /// `None` if it cannot be read.
    id: Option<Oid>,
}

/// Old path to new. Equal content settles most, so that only the rest is read and compared.
pub(super) fn of_files(
    base: &Snapshot,
    head: &Snapshot,
    files: &[ChangedFile],
) -> FxHashMap<String, String> {
    let (mut deleted, mut added) = (Vec::new(), Vec::new());
    for file in files {
        let path = file.path.as_str();
        match (file.before, file.after) {
            (Some(EntryKind::File), None) => deleted.push(Candidate {
                path,
                id: base.oid(path),
            }),
            (None, Some(EntryKind::File)) => added.push(Candidate {
                path,
                id: head.oid(path),
            }),
            _ => {}
        }
    }
    let mut renames = FxHashMap::default();
    let empty = Oid::hash_object(ObjectType::Blob, b"").ok();
    for same_name in [true, false] {
        let key = |file: Candidate<'_>| {
            (
                file.id,
                same_name.then(|| paths::name(file.path).to_owned()),
            )
        };
        let mut waiting: FxHashMap<_, VecDeque<_>> = FxHashMap::default();
        for file in added.drain(..) {
            waiting.entry(key(file)).or_default().push_back(file);
        }
        for file in std::mem::take(&mut deleted) {
            // Two empty files have only their names in common.
            let is_comparable = file.id.is_some() && (same_name || file.id != empty);
            if is_comparable
                && let Some(twin) = waiting.get_mut(&key(file)).and_then(VecDeque::pop_front)
            {
                renames.insert(file.path.to_owned(), twin.path.to_owned());
            } else {
                deleted.push(file);
            }
        }
        added.extend(waiting.into_values().flatten());
        added.sort();
    }
    if !deleted.is_empty() && !added.is_empty() {
        for (old, new) in pair_similar(&contents(base, &deleted), &contents(head, &added)) {
            renames.insert(deleted[old].path.to_owned(), added[new].path.to_owned());
        }
    }
    renames
}

fn contents(side: &Snapshot, files: &[Candidate<'_>]) -> Vec<Vec<u8>> {
    files
        .iter()
        .map(|file| {
            side.raw(file.path, limits::TEXT_FILE_BYTES)
                .unwrap_or_default()
        })
        .collect()
}
