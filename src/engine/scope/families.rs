//! The units that no host loads: dependency manifests and installers' locks. Their families find them.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::found_units::FoundUnits;
use crate::checks::finder::{Finder, Touched, Untouched};
use crate::checks::{deps, drift};
use crate::hosts::loadout;
use crate::model::files::EntryKind;
use crate::model::unit::{Kind, UnitId};
use crate::text::paths;

const FINDERS: &[&dyn Finder] = &[&deps::Manifests, &drift::SkillLocks];

/// Whether a walk shows a file to a finder.
type Shown = fn(&dyn Finder, &str, EntryKind) -> bool;

pub(super) fn finder(kind: Kind) -> Option<&'static dyn Finder> {
    FINDERS
        .iter()
        .copied()
        .find(|finder| finder.kinds().contains(&kind))
}

pub(super) fn all(side: &FoundUnits<'_>, shown: Shown) -> BTreeSet<UnitId> {
    let (reach, files) = (&side.reach, side.reach.files);
    let wanted: Vec<_> = FINDERS
        .iter()
        .filter(|finder| finder.kinds().iter().any(|&kind| reach.filter.wants(kind)))
        .collect();
    if wanted.is_empty() {
        return BTreeSet::new();
    }
    let leads_to_a_host = |dir: &str| side.leads_to_a_host(dir) && reach.is_wanted(dir);
    let found = loadout::walk(
        files,
        |dir| reach.enters(dir) || leads_to_a_host(dir),
        |dir, items| {
            let mut units = Vec::new();
            for item in items
                .iter()
                .filter(|item| item.kind != EntryKind::Directory)
            {
                let path = paths::join(dir, &item.name);
                for finder in wanted
                    .iter()
                    .filter(|finder| shown(***finder, &path, item.kind))
                {
                    units.extend(
                        finder
                            .entry(files, &path, item.kind)
                            .filter(|id| admits(side, id)),
                    );
                }
            }
            (!units.is_empty()).then_some(units)
        },
    );
    found.into_iter().flatten().collect()
}

/// The units that `path` is a file of.
pub(super) fn owners(side: &FoundUnits<'_>, path: &str) -> Vec<UnitId> {
    if side.reach.filter.is_excluded(path) {
        return Vec::new();
    }
    let owners = FINDERS
        .iter()
        .flat_map(|finder| finder.owners(side.reach.files, path));
    owners.filter(|id| admits(side, id)).collect()
}

pub(super) fn has(side: &FoundUnits<'_>, id: &UnitId) -> bool {
    let files = side.reach.files;
    files.kind(&id.path).is_some()
        && finder(id.kind).is_some_and(|finder| finder.owners(files, &id.path).contains(id))
        && admits(side, id)
}

/// The units of the head that depend on something that changed.
pub(super) fn affected(head: &FoundUnits<'_>, touched: &Touched<'_>) -> Vec<UnitId> {
    let dependents = FINDERS.iter().flat_map(|finder| finder.dependents(touched));
    let mut affected: Vec<_> = dependents.filter(|id| admits(head, id)).collect();
    let tests: Vec<_> = FINDERS
        .iter()
        .filter_map(|finder| Some((finder.kinds(), finder.affected(touched)?)))
        .collect();
    if !tests.is_empty() {
        let candidates = all(head, |finder, path, kind| {
            finder.can_be_affected(path, kind)
        });
        affected.par_extend(candidates.into_par_iter().filter(|id| {
            let unit = Untouched::new(head.reach.files, id);
            tests
                .iter()
                .any(|(kinds, test)| kinds.contains(&id.kind) && test(&unit))
        }));
    }
    affected
}

fn admits(side: &FoundUnits<'_>, id: &UnitId) -> bool {
    let Some(finder) = finder(id.kind) else {
        return false;
    };
    let (reach, filter) = (&side.reach, side.reach.filter);
    let holds = |named: &String| finder.owners(reach.files, named).contains(id);
    // What lies in a skill or a plugin that a host reaches is not hidden by the directories above that.
    let is_reached = |dir: &str| side.is_reached_below(dir, &id.path);
    filter.wants(id.kind)
        && (filter.names(&id.path) || filter.paths.iter().any(holds))
        && !filter.is_excluded(&id.path)
        && reach
            .hiding(&id.path, finder.is_hidden_in_tests())
            .all(is_reached)
}
