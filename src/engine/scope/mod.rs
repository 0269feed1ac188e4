//! Which units to analyse: all of a snapshot's, or those that a change touches or breaks.

mod agent;
pub(crate) mod excludes;
mod pairing;
mod placement;
mod plugin;
mod referrers;
mod skill;
mod submodule;
mod touched;

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use self::excludes::{Excludes, Filter};
use crate::checks::finder::{Finder, IsHome, Touched, Untouched};
use crate::checks::settings::Patterns;
use crate::checks::{deps, drift};
use crate::model::change::Changes;
use crate::model::files::{EntryKind, Files};
use crate::model::pair::Pair;
use crate::model::report::Why;
use crate::model::unit::{Kind, Unit, UnitId};
use crate::text::paths;

/// Every kind of unit has its finder here.
const FINDERS: &[&dyn Finder] = &[
    &skill::Skills,
    &agent::Agents,
    &plugin::Plugins,
    &deps::Manifests,
    &drift::SkillLocks,
    &submodule::Submodules,
];

/// Whether a walk shows an entry to a finder.
type Shown = fn(&dyn Finder, &str, EntryKind) -> bool;

fn finder(kind: Kind) -> &'static dyn Finder {
    FINDERS
        .iter()
        .copied()
        .find(|finder| finder.kinds().contains(&kind))
        .expect("every kind has a finder")
}

pub(crate) fn load(files: &dyn Files, id: &UnitId) -> Unit {
    finder(id.kind).load(files, id)
}

/// A unit in scope.
pub(crate) enum Selected {
    /// A full scan reads each unit when its turn comes, so that it never holds more than a few.
    Unloaded(UnitId),
    Loaded(Arc<Pair>),
}

impl Selected {
    pub(crate) fn pair(&self, head: &dyn Files) -> Arc<Pair> {
        match self {
            Self::Unloaded(id) => Arc::new(Pair {
                base: None,
                head: Some(load(head, id)),
                why: None,
            }),
            Self::Loaded(pair) => Arc::clone(pair),
        }
    }
}

pub(crate) fn everything(files: &dyn Files, filter: &Filter<'_>) -> Vec<Selected> {
    all_units(&Excludes::new(files, filter), |_, _, _| true)
        .into_iter()
        .map(Selected::Unloaded)
        .collect()
}

/// The skills of a side, none of them loaded.
pub(crate) fn skills(files: &dyn Files, exclude: &Patterns) -> Vec<UnitId> {
    let filter = Filter {
        exclude,
        paths: &[],
        kinds: &[Kind::Skill],
    };
    all_units(&Excludes::new(files, &filter), |_, _, _| true)
}

/// The units that `change` edits, and the untouched ones that depend on what it edits.
pub(crate) fn changed(
    change: &dyn Changes,
    filter: &Filter<'_>,
    is_home: IsHome<'_>,
) -> Vec<Selected> {
    let [base, head] = [change.base(), change.head()].map(|files| Excludes::new(files, filter));
    let (old, new) = (owners(change, &base), owners(change, &head));
    let load_all =
        |files, ids: &BTreeSet<UnitId>| ids.par_iter().map(|id| load(files, id)).collect();
    let mut pairs = pairing::pair(load_all(change.base(), &old), load_all(change.head(), &new));
    let touched = touched::by(change, &pairs, is_home);
    let dependents = FINDERS
        .iter()
        .flat_map(|finder| finder.dependents(&touched));
    let mut affected = BTreeSet::from_iter(affected(&touched, &head, &new));
    affected.extend(dependents.filter(|id| !new.contains(id) && head.admits(id)));
    pairs.par_extend(affected.par_iter().map(|id| {
        let in_base =
            finder(id.kind).owners(change.base(), &id.path).contains(id) && base.admits(id);
        let base = in_base.then(|| load(change.base(), id));
        Pair {
            base,
            head: Some(load(change.head(), id)),
            why: Some(Why::Affected),
        }
    }));
    pairs
        .into_iter()
        .map(|pair| Selected::Loaded(Arc::new(pair)))
        .collect()
}

/// The units on one side that a changed path belongs to, or would belong to if that side had it.
fn owners(change: &dyn Changes, side: &Excludes<'_>) -> BTreeSet<UnitId> {
    let changed = change
        .files()
        .par_iter()
        .filter(|file| !side.filter.is_excluded(&file.path));
    let owners = changed.flat_map_iter(|file| {
        FINDERS
            .iter()
            .flat_map(|finder| finder.owners(side.files, &file.path))
    });
    owners
        .collect::<BTreeSet<_>>()
        .into_par_iter()
        .filter(|id| side.admits(id))
        .collect()
}

fn affected(touched: &Touched<'_>, head: &Excludes<'_>, changed: &BTreeSet<UnitId>) -> Vec<UnitId> {
    let mut tests: Vec<_> = FINDERS
        .iter()
        .filter_map(|finder| Some((finder.kinds(), finder.affected(touched)?)))
        .collect();
    tests.extend(referrers::affected(touched).map(|test| (referrers::KINDS, test)));
    if tests.is_empty() && touched.names.is_empty() {
        return Vec::new();
    }
    let kinds_renamed: BTreeSet<Kind> = touched.names.iter().map(|name| name.kind).collect();
    let names: BTreeSet<&str> = touched
        .names
        .iter()
        .map(|identity| identity.name.as_str())
        .collect();
    let is_affected = |id: &UnitId| {
        let unit = Untouched::new(head.files, id);
        let holds_a_name = || {
            finder(id.kind)
                .name(&unit)
                .is_some_and(|name| names.contains(name.as_str()))
                && load(head.files, id)
                    .identity()
                    .is_some_and(|identity| touched.names.contains(&identity))
        };
        tests
            .iter()
            .any(|(kinds, test)| kinds.contains(&id.kind) && test(&unit))
            || (kinds_renamed.contains(&id.kind) && holds_a_name())
    };
    all_units(head, |finder, path, kind| {
        finder.can_be_affected(path, kind)
    })
    .into_par_iter()
    .filter(|id| !changed.contains(id) && is_affected(id))
    .collect()
}

/// Walks the tree a level at a time, each level's directories in parallel.
fn all_units(side: &Excludes<'_>, shown: Shown) -> Vec<UnitId> {
    let mut units = Vec::new();
    let mut level = vec![String::new()];
    while !level.is_empty() {
        let found: Vec<_> = level
            .par_iter()
            .map(|dir| in_directory(side, dir, shown))
            .collect();
        level.clear();
        for (dirs, ids) in found {
            level.extend(dirs);
            units.extend(ids);
        }
    }
    units.sort();
    units.dedup();
    units
}

/// The subdirectories to enter, and the units that start in `dir`.
fn in_directory(side: &Excludes<'_>, dir: &str, shown: Shown) -> (Vec<String>, Vec<UnitId>) {
    let (mut dirs, mut units) = (Vec::new(), Vec::new());
    for entry in side.files.list(dir).iter() {
        let path = paths::join(dir, &entry.name);
        if entry.kind == EntryKind::Directory {
            dirs.extend(side.enters(&path).then_some(path));
        } else {
            let finders = FINDERS
                .iter()
                .filter(|finder| shown(**finder, &path, entry.kind));
            let found = finders.filter_map(|finder| finder.entry(side.files, &path, entry.kind));
            for id in found {
                let named = FINDERS
                    .iter()
                    .flat_map(|finder| finder.named_by(side.files, &id));
                units.extend(named.chain([id.clone()]).filter(|id| side.admits(id)));
            }
        }
    }
    (dirs, units)
}
