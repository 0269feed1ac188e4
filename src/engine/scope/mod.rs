//! Which units to analyse: all of a snapshot's, or those that a change touches or breaks.
//!
//! A diff finds the loadouts of both sides, which lists directories and reads no unit. A unit is then in scope
//! if one of its files changed, if the hosts come to it in another way than before, or if it depends on
//! something that changed. An edit to prose alone can do none of that to another unit, so it opens only the
//! directories on the way to it.

mod affected;
mod both_sides;
mod families;
mod found_units;
mod history;
mod importers;
mod named;
mod originals;
mod pairing;
mod prose;
mod shared_base;
mod submodule;
mod touched;
mod unread;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use self::found_units::FoundUnits;
use self::shared_base::SharedBase;
use crate::checks::drift::Pinning;
use crate::checks::finder::IsHome;
use crate::hosts::loadout::{self, Filter, Found, Loadouts, Reach};
use crate::model::change::Changes;
use crate::model::files::Files;
use crate::model::gap::Gap;
use crate::model::pair::Pair;
use crate::model::report::Why;
use crate::model::unit::{Kind, Unit, UnitId};

/// What a run looks at, and what it knows that it cannot.
pub(crate) struct InScope {
    pub(crate) units: Vec<Selected>,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) met: Met,
}

/// The hosts' units that a diff came across, in scope or not. Any of them may name what the change took away.
#[derive(Default)]
pub(crate) struct Met {
    /// Empty if the change cannot have taken a unit or its name.
    pub(crate) base: Vec<Found>,
    pub(crate) head: Vec<Found>,
    /// The skills whose pin is a commit of this repository, each with the directory that it is about.
    pub(crate) pinned_here: BTreeMap<UnitId, String>,
}

/// The scope of a diff.
struct Paired {
    pairs: Vec<Pair>,
    gaps: Vec<Gap>,
    met: Met,
}

/// A unit in scope.
pub(crate) enum Selected {
    /// A full scan reads each unit when its turn comes, so that it never holds more than a few.
    Unloaded(Found),
    Loaded(Arc<Pair>),
}

impl Selected {
    /// Every unit of a diff is.
    pub(crate) fn loaded(&self) -> Option<&Pair> {
        match self {
            Self::Unloaded(_) => None,
            Self::Loaded(pair) => Some(pair),
        }
    }

    pub(crate) fn skill_path(&self) -> Option<String> {
        let id = match self {
            Self::Unloaded(found) => &found.id,
            Self::Loaded(pair) => &pair.unit().id,
        };
        (id.kind == Kind::Skill).then(|| id.path.clone())
    }

    pub(crate) fn pair(&self, head: &dyn Files) -> Arc<Pair> {
        match self {
            Self::Unloaded(found) => Arc::new(Pair::new(None, Some(load(head, found)), None)),
            Self::Loaded(pair) => Arc::clone(pair),
        }
    }
}

pub(super) fn load(files: &dyn Files, found: &Found) -> Unit {
    match families::finder(found.id.kind) {
        Some(finder) => finder.load(files, &found.id),
        None if found.id.kind == Kind::Submodule => submodule::load(files, &found.id),
        None => loadout::load(files, found),
    }
}

pub(crate) fn everything(files: &dyn Files, filter: &Filter<'_>) -> InScope {
    let side = FoundUnits::find(Reach::whole(files, filter));
    let others = families::all(&side, |_, _, _| true);
    let gaps = unread::in_tree(&side);
    let hosts_own = side.loadouts.units.into_iter();
    let mut units: Vec<_> = hosts_own
        .chain(others.into_iter().map(Found::outside_loadouts))
        .collect();
    units.sort_by(|a, b| a.id.cmp(&b.id));
    InScope {
        units: units.into_iter().map(Selected::Unloaded).collect(),
        gaps,
        met: Met::default(),
    }
}

/// The units in scope that have an entry in one of `loadouts`, in the order of their ids.
pub(super) fn with_entries<'a>(loadouts: &'a Loadouts, reach: &Reach<'_>) -> Vec<&'a Found> {
    let is_wanted = |found: &&Found| !found.entries.is_empty() && named::selects(reach, found);
    let mut units: Vec<_> = loadouts.units.iter().filter(is_wanted).collect();
    units.sort_by_key(|found| &found.id);
    units
}

/// The units that `change` edits, and the untouched ones that depend on what it edits.
pub(crate) fn changed(change: &dyn Changes, filter: &Filter<'_>, is_home: IsHome<'_>) -> InScope {
    let Paired { pairs, gaps, met } = prose::pairs(change, filter, is_home)
        .unwrap_or_else(|| in_whole_tree(change, filter, is_home));
    InScope {
        units: pairs
            .into_iter()
            .map(|pair| Selected::Loaded(Arc::new(pair)))
            .collect(),
        gaps,
        met,
    }
}

fn in_whole_tree(change: &dyn Changes, filter: &Filter<'_>, is_home: IsHome<'_>) -> Paired {
    let shared_base = SharedBase::new(change);
    let (base, head) = both_sides::find(change, &shared_base, filter);

    // A unit that either side puts in scope is read on both, so that it pairs with itself.
    let edited: BTreeSet<UnitId> = [&base, &head]
        .into_iter()
        .flat_map(|side| side.owners(change))
        .collect();
    let mut in_scope = edited.clone();
    in_scope.extend(
        base.differing_from(&head)
            .chain(head.differing_from(&base))
            .cloned(),
    );
    let old = base.load_all(change.base(), &in_scope);
    let new = head.load_all(change.head(), &in_scope);
    let mut pairs = pairing::pair(old, new, &edited);
    history::add(change.base(), &base, &head, &mut pairs);
    originals::add(change.base(), &base, &mut pairs);

    let touched = touched::by(change, &pairs, is_home);
    let affected::Dependents {
        mut affected,
        mut pinned_here,
    } = affected::among(&head, &touched, &in_scope);
    let pinned = |unit: &Unit| {
        let root = Pinning::of(change.head(), unit.skill()?)?.root_at_home(is_home)?;
        Some((unit.id.clone(), root))
    };
    pinned_here.extend(pairs.iter().filter_map(|pair| pinned(pair.head.as_ref()?)));
    affected.extend(families::affected(&head, &touched));
    affected.retain(|id| !in_scope.contains(id));
    let unchanged: Vec<_> = affected
        .par_iter()
        .map(|id| affected_pair(change, &base, &head, id))
        .collect();
    pairs.extend(unchanged);
    let gaps = unread::in_change(change, [&base, &head], &pairs);
    let met = Met {
        base: base.loadouts.units,
        head: head.loadouts.units,
        pinned_here,
    };
    Paired { pairs, gaps, met }
}

fn affected_pair(
    change: &dyn Changes,
    base: &FoundUnits<'_>,
    head: &FoundUnits<'_>,
    id: &UnitId,
) -> Pair {
    let new = head
        .get(id)
        .unwrap_or_else(|| Found::outside_loadouts(id.clone()));
    let old = base.get(id).map(|found| load(change.base(), &found));
    Pair::new(old, Some(load(change.head(), &new)), Some(Why::Affected))
}
