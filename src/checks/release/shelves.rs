//! The folders of skills that may hold a copy of a skill, or a link to it.
//!
//! An edit to one skill must not cost a walk of the tree. So only these are tried: `skills` in each directory above the
//! skill, in each of their subdirectories, and in each plugin or package that a folder at the top holds.

use std::collections::BTreeSet;
use std::sync::Arc;

use compact_str::CompactString;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::habit;
use crate::hosts::common::package::is_among_exhibits;
use crate::hosts::common::skill::ENTRY_FILE;
use crate::hosts::loadout::Reach;
use crate::model::files::{EntryKind, Files};
use crate::text::paths::{self, FOREIGN};
use crate::text::phrase::lists;

/// Folders whose subdirectories are each a plugin, a package or a host's share.
const CONTAINERS: &str =
    "adapters dist external_plugins hosts integrations packages platforms plugins providers";

/// Folders that keep skills as they once were.
const ARCHIVES: &str = "archive archived backup deprecated legacy old versions";

/// For each name, the folders near the changed skills that have a directory or a link of that name in the base.
#[derive(Debug, Default)]
pub(super) struct Shelves(FxHashMap<CompactString, Vec<Arc<str>>>);

impl Shelves {
    pub(super) fn near(base: &Reach<'_>, skills: &BTreeSet<String>) -> Self {
        let mut shelves = Self::default();
        let mut near = beside(base, skills);
        // No skill is a copy of itself, and its own folder may have thousands.
        near.retain(|shelf| skills.iter().any(|dir| paths::parent(dir) != shelf));
        for shelf in near.into_iter().map(Arc::<str>::from) {
            for entry in base
                .files
                .list(&shelf)
                .iter()
                .filter(|it| it.kind != EntryKind::File)
            {
                shelves
                    .0
                    .entry(entry.name.clone())
                    .or_default()
                    .push(Arc::clone(&shelf));
            }
        }
        shelves
    }

    /// Those other than `folder` that have `name`, sorted.
    pub(super) fn holding<'a>(
        &'a self,
        name: &str,
        folder: &'a str,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        let all = self.0.get(name).into_iter().flatten();
        all.map(|it| &**it).filter(move |it| *it != folder)
    }
}

/// Whether `folder` is one release's among several, or lies in an archive.
pub(super) fn is_frozen(folder: &str) -> bool {
    folder.split('/').any(|name| {
        let is_a_version = name
            .trim_start_matches('v')
            .split('.')
            .all(|it| it.parse::<u32>().is_ok());
        is_a_version || lists(ARCHIVES, name.trim_start_matches(['.', '_']))
    })
}

fn beside(reach: &Reach<'_>, skills: &BTreeSet<String>) -> Vec<String> {
    let files = reach.files;
    let folders: BTreeSet<_> = skills.iter().map(|dir| paths::parent(dir)).collect();
    if folders.is_empty() {
        return Vec::new();
    }
    let containers = subdirectories(files, "")
        .into_iter()
        .filter(|dir| lists(CONTAINERS, dir));
    let mut parents: BTreeSet<String> = containers.collect();
    parents.extend(
        folders
            .iter()
            .flat_map(|it| paths::ancestors(it))
            .map(str::to_owned),
    );
    parents.insert(String::new());
    let mut holders: BTreeSet<_> = parents
        .iter()
        .flat_map(|dir| subdirectories(files, dir))
        .collect();
    holders.extend(parents);
    holders.retain(|dir| !folders.contains(dir.as_str()) || dir.is_empty());

    let holders = Vec::from_iter(holders);
    let shelves: Vec<String> = holders
        .par_iter()
        .with_min_len(16)
        .flat_map_iter(|holder| {
            let hidden = subdirectories(files, holder).into_iter().filter(|dir| {
                let name = paths::name(dir);
                name == "plugin"
                    || name.starts_with('.') && !name.ends_with("plugin") && name != ".github"
            });
            let all = std::iter::once(holder.clone()).chain(hidden);
            let all = all.flat_map(|dir| ["skills", "skill"].map(|name| paths::join(&dir, name)));
            all.filter(|dir| files.kind(dir) == Some(EntryKind::Directory))
        })
        .collect();
    let is_live = |dir: &String| {
        let inside = paths::join(dir, "-");
        !is_frozen(dir)
            && !is_among_exhibits(files, dir)
            && reach.hiding(&inside, true).next().is_none()
            && !reach.filter.exclude.covers(dir)
    };
    let shelves: BTreeSet<_> = shelves.into_iter().filter(is_live).collect();
    Vec::from_iter(shelves)
}

fn subdirectories(files: &dyn Files, dir: &str) -> Vec<String> {
    let entries = files.skim(dir);
    let wanted = entries
        .iter()
        .filter(|it| it.kind == EntryKind::Directory && !FOREIGN.contains(&it.name.as_str()));
    wanted.map(|it| paths::join(dir, &it.name)).collect()
}

/// The names of the skills in a folder, without drafts.
pub(super) struct Names(pub(super) Vec<String>);

pub(super) fn names_in(files: &dyn Files, folder: &str) -> Arc<Names> {
    files.memo().of(folder, || {
        let entries = files.list(folder);
        let wanted = entries
            .iter()
            .filter(|it| it.kind != EntryKind::File && !habit::is_draft(&it.name));
        let skills = wanted.filter(|it| files.exists(&entry_file(folder, &it.name)));
        Names(skills.map(|it| it.name.to_string()).collect())
    })
}

pub(super) fn entry_file(folder: &str, name: &str) -> String {
    paths::join(&paths::join(folder, name), ENTRY_FILE)
}
