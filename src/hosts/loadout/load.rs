//! Reading a unit that a search found.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Filter, Found, LoadoutEntry, Loadouts, Reach};
use crate::hosts::Host;
use crate::hosts::common::{file_loading, imports, scripts, skill};
use crate::model::files::Files;
use crate::model::loadout::Place;
use crate::model::unit::{Kind, Problem, Unit, UnitId};
use crate::syntax::patterns::Patterns;
use crate::syntax::{Source, limits};
use crate::text::paths;

/// So many bytes of UTF-16 are not printable UTF-8 by chance.
const SHORTEST_OTHER_READING: usize = 32;

/// Reads a unit of some host: its files, each host's reading of it, and the scripts that it runs.
pub(crate) fn load(files: &dyn Files, found: &Found) -> Unit {
    let mut unit = Unit::unread(&found.id);
    let Some(first) = found.entries.first() else {
        return unit;
    };
    if let Some(error) = first.dead_end.as_ref().filter(|_| first.format.is_none()) {
        unit.problems
            .push(Problem::unread(&first.place.real, error));
    } else if found.id.kind == Kind::Skill {
        skill::load(files, found, &mut unit);
    } else {
        for &host in Host::ALL {
            let entries = found
                .entries
                .iter()
                .filter(|entry| entry.readers.all.contains(host));
            // A file that the host ignores under one name may be read under another.
            if let Some(entry) =
                entries.min_by_key(|entry| entry.format.map(|it| (it.is_stray, it.is_visit)))
            {
                read(files, host, entry, &mut unit);
            }
        }
        let mut seen = FxHashSet::default();
        unit.sources
            .retain(|source| seen.insert(source.path.clone()));
    }

    let real = unit
        .sources
        .first()
        .map_or(&first.place.real, |source| &source.path);
    let places = found.entries.iter().map(|entry| Place {
        seen: entry.place.seen.clone(),
        real: real.clone(),
    });
    let linked: Vec<_> = places.filter(Place::is_linked).collect();
    unit.places.extend(linked);
    scripts::attach(files, &mut unit);
    imports::attach(files, &mut unit);
    let others: Vec<_> = unit
        .sources
        .iter()
        .filter_map(|source| as_utf8(files, source))
        .collect();
    unit.sources.extend(others);
    unit
}

fn read(files: &dyn Files, host: Host, entry: &LoadoutEntry, unit: &mut Unit) {
    match entry.format.filter(|format| format.is_read_by_its_row()) {
        Some(format) => file_loading::load(files, host, entry, format, unit),
        None => {
            let mut own = Unit::unread(&unit.id);
            host.profile().reader.load(files, entry, &mut own);
            unit.join(own);
        }
    }
}

/// What one host makes of one entry, without the files that it leads to.
pub(super) fn of_entry(files: &dyn Files, host: Host, entry: &LoadoutEntry) -> Unit {
    let mut unit = Unit::unread(&UnitId {
        path: entry.place.real.clone(),
        kind: entry.kind,
    });
    read(files, host, entry, &mut unit);
    unit
}

/// The skill whose entry file is at `path`, whatever excludes it.
pub(crate) fn load_skill(files: &dyn Files, path: &str) -> Unit {
    let named = [path.to_owned()];
    let filter = Filter {
        exclude: &Patterns::default(),
        paths: &named,
        kinds: &[Kind::Skill],
    };
    let id = UnitId {
        path: path.to_owned(),
        kind: Kind::Skill,
    };
    let on_the_way = |dir: &str| paths::within(dir, path);
    let loadouts = Loadouts::find(&Reach {
        only: Some(&on_the_way),
        ..Reach::whole(files, &filter)
    });
    if let Some(found) = loadouts.get(&id) {
        return load(files, found);
    }
    let mut unit = Unit::unread(&id);
    skill::load(files, &Found::outside_loadouts(id), &mut unit);
    unit
}

/// What a host that reads only UTF-8 gets from a file that starts as UTF-16 and goes on as something else.
fn as_utf8(files: &dyn Files, source: &Source) -> Option<Arc<Source>> {
    if !source.is_utf16() {
        return None;
    }
    let bytes = files.raw(&source.path, limits::TEXT_FILE_BYTES).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let mut runs = text.split(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER);
    runs.any(|run| run.len() >= SHORTEST_OTHER_READING)
        .then(|| Arc::new(Source::new(&source.path, &*text)))
}
