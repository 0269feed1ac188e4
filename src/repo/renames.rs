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

/// Old path to new. Equal content settles most, so that only the rest is read and compared.
pub(super) fn of_files(
    base: &Snapshot,
    head: &Snapshot,
    files: &[ChangedFile],
) -> FxHashMap<String, String> {
    let side = |snapshot: &Snapshot, kinds| -> Vec<(&str, Option<Oid>)> {
        let files = files
            .iter()
            .filter(|file| (file.before, file.after) == kinds);
        files
            .map(|file| (file.path.as_str(), snapshot.oid(&file.path)))
            .collect()
    };
    let mut deleted = side(base, (Some(EntryKind::File), None));
    let mut added = side(head, (None, Some(EntryKind::File)));
    let mut renames = FxHashMap::default();
    let empty = Oid::hash_object(ObjectType::Blob, b"").ok();
    for same_name in [true, false] {
        let key =
            |(path, id): (&str, Option<Oid>)| (id, same_name.then(|| paths::name(path).to_owned()));
        let mut waiting: FxHashMap<_, VecDeque<_>> = FxHashMap::default();
        added
            .drain(..)
            .for_each(|file| waiting.entry(key(file)).or_default().push_back(file));
        deleted.retain(|&file| {
            // Two empty files have only their names in common.
            let comparable = file.1.is_some() && (same_name || file.1 != empty);
            let twin = waiting
                .get_mut(&key(file))
                .filter(|_| comparable)
                .and_then(VecDeque::pop_front);
            renames.extend(twin.map(|(path, _)| (file.0.to_owned(), path.to_owned())));
            twin.is_none()
        });
        added.extend(waiting.into_values().flatten());
        added.sort();
    }
    if !deleted.is_empty() && !added.is_empty() {
        let contents = |snapshot: &Snapshot, files: &[(&str, _)]| -> Vec<Vec<u8>> {
            files
                .iter()
                .map(|(path, _)| {
                    snapshot
                        .raw(path, limits::TEXT_FILE_BYTES)
                        .unwrap_or_default()
                })
                .collect()
        };
        let similar = pair_similar(&contents(base, &deleted), &contents(head, &added));
        renames.extend(
            similar
                .into_iter()
                .map(|(old, new)| (deleted[old].0.to_owned(), added[new].0.to_owned())),
        );
    }
    renames
}
