//! The files that `pin` would edit and that another skill has too, through a link on either side.
//!
//! A citation's line numbers are right for one pin only, so an edit for this skill would break the other.

use std::collections::{BTreeMap, BTreeSet};

use super::LoadSkill;
use crate::checks::drift::pinned::Pinning;
use crate::checks::drift::pinned::layout::Layout;
use crate::checks::drift::report::pin::SharedFile;
use crate::hosts::common::bundle;
use crate::hosts::common::skill::ENTRY_FILE;
use crate::model::files::Files;
use crate::text::paths;

/// `skills` are the directories of all skills, and `own` is that of the one whose files are `edited`.
pub(super) fn find(
    files: &dyn Files,
    own: &str,
    edited: &[String],
    skills: &BTreeSet<String>,
    load: LoadSkill,
) -> Vec<SharedFile> {
    let own_files = files_of(files, own);
    let mut shared = Vec::new();
    for skill in skills.iter().filter(|skill| *skill != own) {
        let other_files = files_of(files, skill);
        let is_shared = |path: &&String| {
            other_files
                .get(*path)
                .is_some_and(|&is_linked| is_linked || own_files.get(*path) == Some(&true))
        };
        let common: Vec<_> = edited.iter().filter(is_shared).collect();
        if !common.is_empty() && !is_alias(files, own, &own_files, skill, load) {
            shared.extend(common.into_iter().map(|path| SharedFile {
                path: path.clone(),
                skill: skill.clone(),
            }));
        }
    }
    shared
}

/// The real path of each file of the skill in `dir`, and whether the skill comes to it through a link.
fn files_of(files: &dyn Files, dir: &str) -> BTreeMap<String, bool> {
    let entry = paths::join(dir, ENTRY_FILE);
    let bundled = bundle::list(files, &entry, true)
        .files
        .into_iter()
        .map(|place| place.seen);
    let map = Layout::of(files, dir).provenance(files, dir, true);
    let mut found = BTreeMap::new();
    for seen in bundled.chain([entry]).chain(map) {
        if let Ok(real) = files.file_at(&seen) {
            let is_linked = real != seen;
            *found.entry(real).or_default() |= is_linked;
        }
    }
    found
}

/// Whether `other` is the same skill as another host sees it: it has the same entry file, and no pin or citation
/// of its own.
fn is_alias(
    files: &dyn Files,
    own: &str,
    own_files: &BTreeMap<String, bool>,
    other: &str,
    load: LoadSkill,
) -> bool {
    let entry = |dir: &str| files.file_at(&paths::join(dir, ENTRY_FILE)).ok();
    if entry(own) != entry(other) {
        return false;
    }
    let Ok(unit) = load(files, other) else {
        return false;
    };
    unit.skill().is_none_or(|skill| {
        let Pinning {
            pins, citations, ..
        } = Pinning::read(files, skill);
        let of_citations = citations.iter().map(|citation| &citation.file);
        let mut holders = pins.iter().map(|pin| &pin.file).chain(of_citations);
        holders.all(|file| own_files.contains_key(&file.path))
    })
}
