//! Which deleted file became which added one.

use std::collections::VecDeque;

use git2::{Delta, DiffFindOptions, DiffOptions, ObjectType, Odb, Oid, Repository};
use rustc_hash::FxHashMap;

use super::snapshot::Snapshot;
use crate::change::ChangedFile;
use crate::files::{EntryKind, Files};
use crate::{limits, paths};

/// Old path to new. Equal content settles most, so that only the rest is read and compared.
pub(super) fn of_files(base: &Snapshot, head: &Snapshot, files: &[ChangedFile]) -> FxHashMap<String, String> {
    let side = |snapshot: &Snapshot, kinds| -> Vec<(&str, Option<Oid>)> {
        let files = files.iter().filter(|file| (file.before, file.after) == kinds);
        files.map(|file| (file.path.as_str(), snapshot.oid(&file.path))).collect()
    };
    let mut deleted = side(base, (Some(EntryKind::File), None));
    let mut added = side(head, (None, Some(EntryKind::File)));
    let mut renames = FxHashMap::default();
    let empty = Oid::hash_object(ObjectType::Blob, b"").ok();
    for same_name in [true, false] {
        let key = |(path, id): (&str, Option<Oid>)| (id, same_name.then(|| paths::name(path).to_owned()));
        let mut waiting: FxHashMap<_, VecDeque<_>> = FxHashMap::default();
        added.drain(..).for_each(|file| waiting.entry(key(file)).or_default().push_back(file));
        deleted.retain(|&file| {
            // Two empty files have only their names in common.
            let comparable = file.1.is_some() && (same_name || file.1 != empty);
            let twin = waiting.get_mut(&key(file)).filter(|_| comparable).and_then(VecDeque::pop_front);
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
                .map(|(path, _)| snapshot.raw(path, limits::TEXT_FILE_BYTES).unwrap_or_default())
                .collect()
        };
        let similar = pair_similar(&contents(base, &deleted), &contents(head, &added));
        renames.extend(
            similar.into_iter().map(|(old, new)| (deleted[old].0.to_owned(), added[new].0.to_owned())),
        );
    }
    renames
}

/// The indexes of the contents that git would call a rename. Empty contents pair with nothing.
pub(crate) fn pair_similar<B: AsRef<[u8]>>(old: &[B], new: &[B]) -> Vec<(usize, usize)> {
    if old.is_empty() || new.is_empty() {
        return Vec::new();
    }
    // With no pairs every file counts as new, which reports more and hides nothing.
    ask_git(old, new).unwrap_or_default()
}

/// Diffs two trees that exist only in memory, so that the working tree needs no objects written.
fn ask_git<B: AsRef<[u8]>>(old: &[B], new: &[B]) -> Result<Vec<(usize, usize)>, git2::Error> {
    let odb = Odb::new()?;
    odb.add_new_mempack_backend(1)?;
    let scratch = Repository::from_odb(odb)?;
    let tree = |side: char, contents: &[B]| {
        let mut builder = scratch.treebuilder(None)?;
        for (index, content) in
            contents.iter().enumerate().filter(|(_, content)| !content.as_ref().is_empty())
        {
            builder.insert(format!("{side}{index:09}"), scratch.blob(content.as_ref())?, 0o100644)?;
        }
        scratch.find_tree(builder.write()?)
    };
    let (old, new) = (tree('a', old)?, tree('b', new)?);
    let mut diff =
        scratch.diff_tree_to_tree(Some(&old), Some(&new), Some(DiffOptions::new().force_text(true)))?;
    diff.find_similar(Some(DiffFindOptions::new().renames(true)))?;
    let index = |file: git2::DiffFile<'_>| str::from_utf8(file.path_bytes()?.get(1..)?).ok()?.parse().ok();
    let renamed = diff.deltas().filter(|delta| delta.status() == Delta::Renamed);
    Ok(renamed.filter_map(|delta| index(delta.old_file()).zip(index(delta.new_file()))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_copy_pairs_and_an_unrelated_text_does_not() {
        let text = |word: &str| (0..20).map(|n| format!("{word} line {n}\n")).collect::<String>();
        let (old, new) = ([text("one"), text("two")], [text("three"), text("one") + "more\n"]);
        assert_eq!(pair_similar(&old, &new), [(0, 1)]);
    }
}
