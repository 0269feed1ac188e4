//! The paths that a change touches: those of its files, and those under which hosts see them through links.

use std::collections::BTreeMap;

use crate::hosts::loadout;
use crate::model::change::{ChangedFile, Changes};
use crate::model::files::Files;

/// Each path in order, with the changed file that stands for it.
pub(super) fn paths(change: &dyn Changes) -> BTreeMap<String, &ChangedFile> {
    let mut touched: BTreeMap<_, _> = change
        .files()
        .iter()
        .map(|file| (file.path.clone(), file))
        .collect();
    // Only what goes can have been seen in the base and not in the head.
    let base = change.removes_anything().then(|| change.base());
    for side in [change.head()].into_iter().chain(base) {
        for seen in loadout::linked_paths(side) {
            if let Some(file) = last_changed(change, side, &seen) {
                touched.entry(seen).or_insert(file);
            }
        }
    }
    touched
}

/// The file that `path` leads to if that changed, or else the last changed link on the way.
fn last_changed<'a>(
    change: &'a dyn Changes,
    side: &dyn Files,
    path: &str,
) -> Option<&'a ChangedFile> {
    let mut last = None;
    // Where the way ends does not matter, only what it passes.
    let _ = side.trace(path, &mut |step| last = change.file(step).or(last));
    last
}
