//! The walk of a tree for the places that a search can start from.

use std::sync::LazyLock;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{LoadoutEntry, Position, Reach};
use crate::hosts::common::package;
use crate::hosts::common::skill::ENTRY_FILE;
use crate::hosts::{Host, Hosts, Readers};
use crate::model::files::{self, EntryKind, Files};
use crate::model::loadout::{Place, Root};
use crate::model::unit::Kind;
use crate::text::paths;

/// The first segment of every path that some host reads from a root.
static SIGNS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let mut starts: Vec<&str> = Vec::new();
    for profile in Host::ALL.iter().map(|host| host.profile()) {
        starts.extend(profile.skills.iter().chain(profile.visits));
        starts.extend(profile.plugin_markers.iter().chain(profile.directories));
        starts.extend(
            profile
                .unread
                .iter()
                .chain(profile.files.iter().map(|file| &file.path)),
        );
        starts.extend(profile.reader.signs());
    }
    starts
        .into_iter()
        .filter_map(|path| path.split('/').next())
        .collect()
});

#[derive(Default)]
pub(crate) struct Starts {
    /// The live directories that hold something of a host's. The top is always one.
    pub(super) roots: Vec<String>,
    /// Those that would be, if they did not lie among tests.
    pub(super) tests: Vec<String>,
    /// What is known by its name wherever it lies, since it can be installed from there.
    pub(super) loose: Vec<LoadoutEntry>,
}

impl Starts {
    pub(crate) fn find(reach: &Reach<'_>) -> Self {
        let mut all = Self::default();
        for found in walk(
            reach.files,
            |dir| reach.enters(dir),
            |dir, items| in_directory(reach, dir, items),
        ) {
            all.roots.extend(found.roots);
            all.tests.extend(found.tests);
            all.loose.extend(found.loose);
        }
        all
    }

    /// The entry file of each skill.
    pub(crate) fn skills(&self) -> impl Iterator<Item = &str> {
        let skills = self.loose.iter().filter(|entry| entry.kind == Kind::Skill);
        skills.map(|entry| entry.place.real.as_str())
    }
}

/// Whether a file of this name means something to a host, wherever it lies.
pub(crate) fn is_looked_for(name: &str) -> bool {
    SIGNS.contains(name) || name.eq_ignore_ascii_case(ENTRY_FILE) || by_ending(name).is_some()
}

/// Gives `visit` each directory that `enters` lets in, and keeps what it answers. No link is followed.
///
/// It goes a level at a time, and takes each level's directories in parallel.
pub(crate) fn walk<T: Send>(
    files: &dyn Files,
    enters: impl Fn(&str) -> bool + Sync,
    visit: impl Fn(&str, &[files::Entry]) -> Option<T> + Sync,
) -> Vec<T> {
    let open = |dir: &String| {
        let items = files.skim(dir);
        let subdirectories = items
            .iter()
            .filter(|item| item.kind == EntryKind::Directory);
        let mut below: Vec<_> = subdirectories
            .map(|item| paths::join(dir, &item.name))
            .collect();
        below.retain(|dir| enters(dir));
        (below, visit(dir, &items))
    };
    let mut answers = Vec::new();
    let mut level = vec![String::new()];
    while !level.is_empty() {
        // A lone directory is not worth waking the other threads for.
        let opened: Vec<_> = match &level[..] {
            [only] => vec![open(only)],
            _ => level.par_iter().map(open).collect(),
        };
        level.clear();
        for (below, answer) in opened {
            level.extend(below);
            answers.extend(answer);
        }
    }
    answers
}

fn in_directory(reach: &Reach<'_>, dir: &str, items: &[files::Entry]) -> Option<Starts> {
    let mut found = Starts::default();
    let has_a_sign = dir.is_empty() || items.iter().any(|item| SIGNS.contains(item.name.as_str()));
    if has_a_sign && !reach.is_dormant(dir) {
        found.roots.push(dir.to_owned());
    } else if has_a_sign && reach.is_among_tests_alone(dir) {
        found.tests.push(dir.to_owned());
    }

    if let Some(entry) = package::entry_in(reach.files, dir)
        && reach.hiding(&entry, true).next().is_none()
    {
        let place = Place {
            real: package::original(reach.files, entry.clone()),
            seen: entry,
        };
        found
            .loose
            .push(alone(Kind::Skill, place, Readers::default()));
    }
    for item in items {
        let path = || paths::join(dir, &item.name);
        match item.kind {
            EntryKind::Directory => {}
            EntryKind::Submodule if is_named_for_skills(reach, &path()) => {
                found.loose.push(alone(
                    Kind::Submodule,
                    Place::plain(&path()),
                    Readers::default(),
                ));
            }
            EntryKind::Submodule => {}
            EntryKind::File | EntryKind::Link => {
                if let Some((host, kind)) = by_ending(&item.name)
                    && !reach.is_dormant(dir)
                {
                    found.loose.push(alone(
                        kind,
                        Place::plain(&path()),
                        Readers::new(&[host], &[]),
                    ));
                }
            }
        }
    }
    (has_a_sign || !found.loose.is_empty()).then_some(found)
}

/// The host that can use a file of this name wherever it lies, and as what.
pub(super) fn by_ending(name: &str) -> Option<(Host, Kind)> {
    Host::ALL.iter().find_map(|&host| {
        let (_, kind) = host
            .profile()
            .endings
            .iter()
            .find(|(ending, _)| name.ends_with(ending))?;
        Some((host, *kind))
    })
}

/// A submodule inside a skill is source code that the skill describes or uses.
fn is_named_for_skills(reach: &Reach<'_>, submodule: &str) -> bool {
    paths::name(submodule).to_lowercase().contains("skills")
        && !package::is_inside_one(reach.files, submodule)
        && reach.hiding(submodule, true).next().is_none()
}

fn alone(kind: Kind, place: Place, readers: Readers) -> LoadoutEntry {
    let dir = paths::parent(&place.seen);
    LoadoutEntry {
        kind,
        root: Root::project(dir),
        format: None,
        readers,
        refused_by: Hosts::NONE,
        missed: Vec::new(),
        scope: if kind == Kind::Skill {
            String::new()
        } else {
            dir.to_owned()
        },
        place,
        position: Position::Alone,
        dead_end: None,
    }
}
