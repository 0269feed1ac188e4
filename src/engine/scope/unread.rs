//! Accounts for every file that a host would read, or that lies among a host's configuration: either some rule
//! reads it, or it is a gap of kind `unread-file`.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::found_units::FoundUnits;
use crate::checks::power::imported_files;
use crate::hosts::loadout::{self, ConfigDirectory, UnreadFile};
use crate::model::change::Changes;
use crate::model::files::EntryKind;
use crate::model::gap::Gap;
use crate::model::pair::Pair;
use crate::model::unit::{Kind, Unit};
use crate::text::paths;
use crate::text::phrase::{code, short_list};

/// In a full scan: all that hosts would read. Any other file of their directories counts if it is named.
pub(super) fn in_tree(side: &FoundUnits<'_>) -> Vec<Gap> {
    let (files, filter) = (side.reach.files, side.reach.filter);
    if !filter.kinds.is_empty() {
        return Vec::new();
    }
    let unread = side.loadouts.unread(&side.reach);
    let mut gaps = Gaps::default();
    for file in &unread.files {
        gaps.add_if_unread(side, file);
    }
    let is_file =
        |path: &&String| matches!(files.kind(path), Some(EntryKind::File | EntryKind::Link));
    let named: Vec<&str> = filter
        .paths
        .iter()
        .filter(is_file)
        .map(String::as_str)
        .collect();
    if named
        .iter()
        .any(|path| holding(&unread.directories, path).is_some())
    {
        let units: Vec<_> = side
            .loadouts
            .units
            .iter()
            .map(|found| loadout::load(files, found))
            .collect();
        let read = paths_read(units.iter());
        for path in named.into_iter().filter(|path| !read.contains(path)) {
            gaps.add_if_among_configuration(side, &unread.directories, path);
        }
    }
    gaps.into_vec()
}

/// In a diff: the changed files. A deleted one counts too, since it may have restricted something.
pub(super) fn in_change(
    change: &dyn Changes,
    sides: [&FoundUnits<'_>; 2],
    pairs: &[Pair],
) -> Vec<Gap> {
    let filter = sides[0].reach.filter;
    if !filter.kinds.is_empty() {
        return Vec::new();
    }
    let find = |side: &FoundUnits<'_>| side.loadouts.unread(&side.reach);
    let unread: [_; 2] = rayon::join(|| find(sides[0]), || find(sides[1])).into();
    let mut read = paths_read(
        pairs
            .iter()
            .flat_map(|pair| pair.base.iter().chain(&pair.head)),
    );
    let mut gaps = Gaps::default();
    for (side, unread) in sides.iter().zip(&unread) {
        for file in unread
            .files
            .iter()
            .filter(|file| change.alters(side.reach.files, &file.place.seen))
        {
            gaps.add_if_unread(side, file);
        }
    }

    // A link that leads a host to other files is accounted for by what became of those.
    let places = sides
        .iter()
        .flat_map(|side| &side.loadouts.units)
        .flat_map(|found| &found.entries);
    let linked = places
        .map(|entry| &entry.place)
        .filter(|place| place.is_linked());
    read.extend(
        linked.flat_map(|place| paths::ancestors(&place.seen).chain([place.seen.as_str()])),
    );
    let imported = LazyCell::new(|| {
        imported_files(
            change.head(),
            pairs.iter().filter_map(|it| it.head.as_ref()),
        )
    });
    let is_imported = |path: &str| paths::extension(path) != Some("md") && imported.contains(path);
    for file in change
        .files()
        .iter()
        .filter(|file| !read.contains(file.path.as_str()) && !is_imported(&file.path))
    {
        let index = usize::from(file.after.is_some());
        gaps.add_if_among_configuration(sides[index], &unread[index].directories, &file.path);
    }
    gaps.into_vec()
}

/// The files that `units` hold, with the links by which they come to them.
fn paths_read<'a>(units: impl Iterator<Item = &'a Unit>) -> FxHashSet<&'a str> {
    let mut read = FxHashSet::default();
    for unit in units {
        read.insert(unit.id.path.as_str());
        read.extend(unit.sources.iter().map(|source| source.path.as_str()));
        read.extend(unit.problems.iter().map(|problem| problem.location.path()));
        read.extend(unit.gaps.iter().filter_map(|gap| gap.path.as_deref()));
        for place in &unit.places {
            read.extend(paths::ancestors(&place.seen).chain([place.seen.as_str()]));
        }
    }
    read
}

/// The innermost of `directories` that holds `path`.
fn holding<'a>(directories: &'a [ConfigDirectory], path: &str) -> Option<&'a ConfigDirectory> {
    paths::ancestors(path).find_map(|dir| {
        let index = directories
            .binary_search_by(|known| known.place.real.as_str().cmp(dir))
            .ok()?;
        Some(&directories[index])
    })
}

/// One reason a path.
#[derive(Default)]
struct Gaps {
    by_path: BTreeMap<String, Gap>,
    /// The files that the links among them lead to.
    targets: FxHashSet<String>,
}

impl Gaps {
    fn add(&mut self, path: &str, cause: &str) {
        let gap = || {
            Gap::lasting(
                "unread-file",
                format!("{} was not read: {cause}", code(path)),
            )
            .at(path)
        };
        self.by_path.entry(path.to_owned()).or_insert_with(gap);
    }

    fn add_if_unread(&mut self, side: &FoundUnits<'_>, file: &UnreadFile) {
        let (filter, place) = (side.reach.filter, &file.place);
        let target = side.reach.files.file_at(&place.real).ok();
        let mut units = [&place.real]
            .into_iter()
            .chain(&target)
            .flat_map(|path| side.loadouts.at(path));
        let is_a_unit = units.any(|found| {
            let is_this = found.id.path == place.real
                || found
                    .entries
                    .iter()
                    .any(|entry| entry.place.seen == place.seen);
            is_this && found.id.kind != Kind::Skill
        });
        if is_a_unit || !(filter.names(&place.seen) || filter.names(&place.real)) {
            return;
        }
        let names = file.hosts.names();
        let verb = if names.len() == 1 { "loads" } else { "load" };
        let hosts = short_list(names.into_iter().map(code), 3);
        let cause = match file.leads_outside {
            true => format!("it leads out of the repository, and {hosts} {verb} from there"),
            false => {
                format!("{hosts} {verb} this configuration, and skillwire has no check for it")
            }
        };
        self.add(&place.seen, &cause);
        self.targets.extend(target.clone());
    }

    fn add_if_among_configuration(
        &mut self,
        side: &FoundUnits<'_>,
        directories: &[ConfigDirectory],
        path: &str,
    ) {
        let Some(directory) = holding(directories, path) else {
            return;
        };
        let filter = side.reach.filter;
        // What a skill holds and the text rules pass over is an asset, such as a picture.
        let is_an_asset = side
            .skill_holding(path)
            .is_some_and(|skill| paths::within(&directory.place.real, &skill.id.path));
        let is_wanted = filter.names(path)
            && !filter.is_excluded_everywhere(path, std::slice::from_ref(&directory.place));
        if is_wanted && !is_an_asset && !self.targets.contains(path) {
            let host = code(directory.host.name());
            self.add(
                path,
                &format!(
                    "it lies among the configuration of {host}, and skillwire has no check for it"
                ),
            );
        }
    }

    fn into_vec(self) -> Vec<Gap> {
        self.by_path.into_values().collect()
    }
}
