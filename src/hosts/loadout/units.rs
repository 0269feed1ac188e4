//! From entries to units.
//!
//! A skill is one unit however many hosts and roots load it. Any other file is a unit for each root that loads
//! it, since its meaning depends on the root: a plugin's agent cannot set a mode, and a project's can.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Found, LoadoutEntry, Position, Reach};
use crate::hosts::Hosts;
use crate::hosts::common::skill::ENTRY_FILE;
use crate::model::files::{EntryKind, Files};
use crate::model::loadout::Root;
use crate::model::unit::{Kind, UnitId};
use crate::text::paths;

/// The units, sorted by id, without those that the filter's kinds or the configuration leave out.
pub(super) fn join(reach: &Reach<'_>, mut entries: Vec<LoadoutEntry>) -> Vec<Found> {
    entries.retain(|entry| {
        reach.filter.wants(entry.kind) && !reach.filter.is_excluded(&entry.place.seen)
    });
    mark_refusals(reach.files, &mut entries);
    let (shared, mut rooted): (Vec<_>, Vec<_>) = entries
        .into_iter()
        .partition(|entry| matches!(entry.kind, Kind::Skill | Kind::Submodule));
    follow_aliases(reach.files, &mut rooted);
    let mut units = by_path(reach, shared);
    units.extend(by_root(rooted));
    units.sort_by(|a, b| a.id.cmp(&b.id));
    units
}

fn mark_refusals(files: &dyn Files, entries: &mut [LoadoutEntry]) {
    let mut known = FxHashMap::default();
    for entry in entries {
        let is_miscased = entry.kind == Kind::Skill
            && entry.dead_end.is_none()
            && paths::name(&entry.place.seen) != ENTRY_FILE;
        if is_miscased {
            entry.refused_by = entry.readers.all;
        } else if entry.root.is_plugin {
            for host in entry.readers.all.iter() {
                let is_refused = known
                    .entry((host.name(), entry.root.path.clone()))
                    .or_insert_with_key(|(_, dir)| super::refuses_plugin(files, host, dir));
                if *is_refused {
                    entry.refused_by = entry.refused_by | Hosts::of(&[host]);
                }
            }
        }
    }
}

/// The order of a unit's entries: those with no link first, and among them those that a host searches for.
fn plainness(entry: &LoadoutEntry) -> (bool, bool, &str, &Root) {
    (
        entry.place.is_linked(),
        entry.position == Position::Alone,
        &entry.place.seen,
        &entry.root,
    )
}

fn by_path(reach: &Reach<'_>, mut entries: Vec<LoadoutEntry>) -> Vec<Found> {
    entries.sort_by(|a, b| (&a.place.real, plainness(a)).cmp(&(&b.place.real, plainness(b))));
    let mut units: Vec<Found> = Vec::new();
    for entry in entries {
        match units.last_mut() {
            Some(last) if last.id.path == entry.place.real && last.id.kind == entry.kind => {
                last.entries.push(entry);
            }
            _ => units.push(Found {
                id: UnitId {
                    path: entry.place.real.clone(),
                    kind: entry.kind,
                },
                is_sample: reach.is_sample(paths::parent(&entry.place.real)),
                entries: vec![entry],
            }),
        }
    }

    // A lone `SKILL.md` that another skill's directory links to is only where that skill keeps its text.
    let files = reach.files;
    let links = units
        .iter()
        .filter(|unit| files.kind(&unit.id.path) == Some(EntryKind::Link));
    let targets: FxHashSet<String> = links
        .filter_map(|link| files.file_at(&link.id.path).ok())
        .collect();
    units.retain(|unit| {
        !targets.contains(&unit.id.path)
            || unit.is_installed()
            || files.list(paths::parent(&unit.id.path)).len() > 1
    });
    units
}

/// Makes a link to a file that the same root loads anyway, or that lies alone, an entry of that file.
fn follow_aliases(files: &dyn Files, entries: &mut [LoadoutEntry]) {
    let owner =
        |entry: &LoadoutEntry| (entry.position != Position::Alone).then(|| entry.root.clone());
    let known: FxHashSet<_> = entries
        .iter()
        .map(|entry| (entry.place.real.clone(), entry.kind, owner(entry)))
        .collect();
    for entry in entries {
        let is_one_file = matches!(entry.kind, Kind::Agent | Kind::Command | Kind::Instructions);
        if !is_one_file || files.kind(&entry.place.real) != Some(EntryKind::Link) {
            continue;
        }
        let Ok(target) = files.file_at(&entry.place.real) else {
            continue;
        };
        let is_known = |owner| known.contains(&(target.clone(), entry.kind, owner));
        if is_known(owner(entry)) || is_known(None) {
            entry.place.real = target;
        }
    }
}

fn by_root(entries: Vec<LoadoutEntry>) -> Vec<Found> {
    let searched = entries
        .iter()
        .filter(|entry| entry.position != Position::Alone);
    let claimed: FxHashSet<String> = searched.map(|entry| entry.place.real.clone()).collect();
    let mut groups: BTreeMap<(String, Kind, Option<Root>), Vec<LoadoutEntry>> = BTreeMap::new();
    for entry in entries {
        let is_alone = entry.position == Position::Alone;
        if !(is_alone && claimed.contains(&entry.place.real)) {
            let key = (
                entry.place.real.clone(),
                entry.kind,
                (!is_alone).then(|| entry.root.clone()),
            );
            groups.entry(key).or_default().push(entry);
        }
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    for group in &mut groups {
        let order = |entry: &LoadoutEntry| (entry.readers.all, entry.readers.home.is_empty());
        group.sort_by(|a, b| (plainness(a), order(a)).cmp(&(plainness(b), order(b))));
        group.dedup_by(|a, b| a.place == b.place && a.readers.all == b.readers.all);
    }

    // The root that comes to a file most plainly gets the file's own path as the unit's. Another root's unit
    // has the path that it sees. Where both see the same path, an agent is the project's, which lets it do
    // more, and a file of servers is the plugin's, if that loads.
    groups.sort_by_key(|group| {
        let first = &group[0];
        let prefers_plugin = first.kind == Kind::Mcp;
        (
            first.place.is_linked(),
            !first.refused_by.is_empty(),
            first.root.is_plugin != prefers_plugin,
        )
    });
    let mut taken: FxHashMap<UnitId, usize> = FxHashMap::default();
    let mut units: Vec<Found> = Vec::new();
    for mut entries in groups {
        let LoadoutEntry { kind, place, .. } = &entries[0];
        let ids = [&place.real, &place.seen].map(|path| UnitId {
            path: path.clone(),
            kind: *kind,
        });
        if let Some(id) = ids.iter().find(|id| !taken.contains_key(id)) {
            taken.insert(id.clone(), units.len());
            units.push(Found {
                id: id.clone(),
                entries,
                is_sample: false,
            });
        } else {
            // Another host comes to the same path from another root.
            let unit = &mut units[taken[&ids[0]]];
            let known = unit
                .entries
                .iter()
                .fold(Hosts::NONE, |all, entry| all | entry.readers.all);
            entries.retain(|entry| (entry.readers.all & known).is_empty());
            unit.entries.extend(entries);
        }
    }
    units
}
