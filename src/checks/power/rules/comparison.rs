//! What one host granted through a unit before the change, beside what it grants now.
//!
//! Grants are compared only within a loadout. A file that enters one is compared with nothing, however it got
//! there, and a file that leaves one, or that the host drops, takes its restrictions along.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::echo::Echo;
use crate::checks::{Before, Context, RunContext};
use crate::hosts::loadout;
use crate::model::files::Files;
use crate::model::grant::{Grants, PermissionMode};
use crate::model::loadout::{Outcome, Part, Reading, Root};
use crate::model::unit::{Location, Unit};
use crate::text::paths;

pub(super) struct GrantComparison<'a> {
    /// The unit that holds the grants: the head's, unless they have left.
    pub(super) unit: &'a Unit,
    pub(super) reading: &'a Reading,
    /// `None` if the loadout did not hold the unit before.
    pub(super) old: Option<&'a Grants>,
    /// `None` if it does not hold it now. That is compared only for a file that restricted its whole root.
    pub(super) new: Option<&'a Grants>,
    /// Why the host drops the file now, and where that shows.
    pub(super) dropped: Option<(&'a str, &'a Location)>,
    pub(super) before: Before<'a>,
    pub(super) head: &'a dyn Files,
    pub(super) run: &'a RunContext<'a>,
    /// The base's reading of the same host, wherever the unit was.
    pub(super) old_reading: Option<&'a Reading>,
    /// The other hosts for which it stands too.
    pub(super) echoes: Vec<Echo<'a>>,
}

/// The parts of the base's unit, for those of the head's to find their former selves among.
#[derive(Default)]
struct EarlierParts<'a> {
    by_content: FxHashMap<(&'a str, &'a str), &'a Reading>,
    by_name: FxHashMap<(&'a str, &'a str, &'a str), &'a Reading>,
    /// Those whose name is gone.
    by_likeness: FxHashMap<(&'a str, &'a str, &'a str), &'a Reading>,
}

impl<'a> EarlierParts<'a> {
    fn of(old: Option<&'a Unit>, new: &'a Unit) -> Self {
        let parts = |unit: &'a Unit| unit.readings.iter().filter_map(|it| Some((it, it.part()?)));
        let kept: FxHashSet<_> = parts(new)
            .map(|(it, part)| (it.host, part.noun, &*part.name))
            .collect();
        let mut earlier = Self::default();
        for (reading, part) in old.into_iter().flat_map(parts) {
            let key = (reading.host, part.noun, &*part.name);
            earlier.by_name.insert(key, reading);
            if !part.content.is_empty() {
                earlier
                    .by_content
                    .insert((reading.host, &part.content), reading);
            }
            if !kept.contains(&key) {
                earlier
                    .by_likeness
                    .insert((reading.host, part.noun, &part.likeness), reading);
            }
        }
        earlier
    }

    fn find(&self, host: &'a str, part: &'a Part) -> Option<&'a Reading> {
        let same = self.by_content.get(&(host, &part.content));
        same.or_else(|| self.by_name.get(&(host, part.noun, &part.name)))
            .or_else(|| self.by_likeness.get(&(host, part.noun, &part.likeness)))
            .copied()
    }
}

/// One comparison for each host that takes grants from the unit, on either side.
pub(super) fn of<'a>(unit: Option<&'a Unit>, context: &Context<'a>) -> Vec<GrantComparison<'a>> {
    let Some(before) = context.before else {
        return Vec::new();
    };
    let (base, head) = (before.change.base(), context.files);
    let reading_of = |unit: Option<&'a Unit>, host| {
        unit?
            .readings
            .iter()
            .find(|reading| reading.host == host && reading.part().is_none())
    };
    let mut comparisons = Vec::new();

    if let Some(unit) = unit {
        let earlier_parts = EarlierParts::of(before.unit, unit);
        for reading in &unit.readings {
            let Some(new) = reading.grants() else {
                continue;
            };
            let old_reading = match reading.part() {
                Some(part) => earlier_parts.find(reading.host, part),
                None => reading_of(before.unit, reading.host),
            };
            let others = before
                .predecessors
                .iter()
                .filter_map(|old| reading_of(Some(old), reading.host));
            // Only a loadout that held the other skill can have had its grants.
            let others = others.filter(|_| !reading.roots.is_empty());
            let mut candidates = old_reading.into_iter().chain(others);
            let old = candidates
                .find(|old| stays(base, head, old, reading))
                .and_then(Reading::grants);
            let new = Some(new);
            comparisons.push(GrantComparison {
                unit,
                reading,
                old,
                new,
                dropped: None,
                before,
                head,
                run: context.run,
                old_reading,
                echoes: Vec::new(),
            });
        }
    }

    // A file that skillwire cannot read may still be in force, and has a finding of its own.
    let is_unknown = unit.is_some_and(|unit| unit.readings.is_empty());
    let Some(old_unit) = before.unit.filter(|_| !is_unknown) else {
        return with_echoes(comparisons);
    };
    for reading in &old_unit.readings {
        let Some(old) = reading.grants() else {
            continue;
        };
        let of_agent = reading.roots.first().filter(|_| old.adjusts.is_some());
        let Some(root) = reading.whole_root().or(of_agent) else {
            continue;
        };
        let adjusts_it = |new: &&Reading| {
            new.grants()
                .is_none_or(|new| old.adjusts.is_none() || new.adjusts == old.adjusts)
        };
        let successor = reading_of(unit, reading.host)
            .filter(|new| stays(base, head, reading, new))
            .filter(adjusts_it);
        let dropped = match successor.map(|new| &new.outcome) {
            Some(Outcome::Loaded(new))
                if successor.is_some_and(|new| new.roots.is_empty())
                    && loadout::stands(head, reading.host, root) =>
            {
                Some(("its plugin does not load", &new.top))
            }
            Some(Outcome::Loaded(_)) => continue,
            Some(_) if of_agent.is_some() => continue,
            Some(Outcome::Dropped { cause, location }) => Some((cause.as_str(), location)),
            None if loadout::stands(head, reading.host, root) => None,
            None => continue,
        };
        comparisons.push(GrantComparison {
            unit: old_unit,
            reading,
            old: Some(old),
            new: None,
            dropped,
            before,
            head,
            run: context.run,
            old_reading: Some(reading),
            echoes: Vec::new(),
        });
    }
    with_echoes(comparisons)
}

/// Folds each comparison that only repeats the first into that one.
fn with_echoes(mut comparisons: Vec<GrantComparison<'_>>) -> Vec<GrantComparison<'_>> {
    comparisons.sort_by_key(|it| (it.reading.part().is_some(), it.reading.is_visit));
    let mut kept: Vec<GrantComparison<'_>> = Vec::new();
    for comparison in comparisons {
        let first = kept
            .first_mut()
            .filter(|_| comparison.reading.part().is_none());
        match first.and_then(|first| Some((Echo::of(&comparison, first)?, first))) {
            Some((echo, first)) => first.echoes.push(echo),
            None => kept.push(comparison),
        }
    }
    kept
}

/// Whether every loadout that holds the unit now held it before.
fn stays(base: &dyn Files, head: &dyn Files, old: &Reading, new: &Reading) -> bool {
    let has_moved_whole = |from: &Root, to: &Root| {
        let is_gone = !loadout::stands(head, old.host, from) || holds_only(head, from, to);
        let is_new = !loadout::stands(base, new.host, to) || holds_only(base, to, from);
        from.is_plugin == to.is_plugin && is_gone && is_new
    };
    let held_it =
        |root| old.roots.contains(root) || old.roots.iter().any(|from| has_moved_whole(from, root));
    new.roots.iter().all(held_it)
}

/// Whether `outer` is nothing but the way down to `inner`, as when `app` moves to `app/web`. The top of the
/// repository is a project whatever it holds.
fn holds_only(files: &dyn Files, outer: &Root, inner: &Root) -> bool {
    let mut way = paths::ancestors(&inner.path).take_while(|dir| paths::within(&outer.path, dir));
    !outer.path.is_empty()
        && paths::below(&outer.path, &inner.path).is_some_and(|rest| !rest.is_empty())
        && way.all(|dir| files.list(dir).len() == 1)
}

/// A unit's grants, with those of the other files of its root where they all hold for the whole root. A hook
/// or a rule that only moves between those files is no news.
pub(super) struct InForce<'a> {
    own: Option<&'a Grants>,
    root: Option<Arc<Vec<Grants>>>,
}

impl InForce<'_> {
    pub(super) fn iter(&self) -> impl Iterator<Item = &Grants> {
        self.own
            .into_iter()
            .chain(self.root.iter().flat_map(|grants| grants.iter()))
    }
}

impl<'a> GrantComparison<'a> {
    pub(super) fn in_force_before(&self) -> InForce<'a> {
        let reading = match self.old {
            Some(_) => self.old_reading,
            // The files of a root that was dormant were there, and not in force.
            None if self.before.is_in_new_root => None,
            None => Some(self.reading),
        };
        let base = self.before.change.base();
        InForce {
            own: self.old,
            root: reading.and_then(|reading| of_root(base, reading)),
        }
    }

    pub(super) fn in_force_now(&self) -> InForce<'a> {
        InForce {
            own: self.new,
            root: of_root(self.head, self.reading),
        }
    }

    /// What holds on a side that lacks the file.
    pub(super) fn inherited(&self) -> Option<&'a Grants> {
        self.new.or(self.old)?.inherited.as_deref()
    }

    /// Whether the user is asked before the unit uses a tool that nothing approves.
    pub(super) fn asks_first(&self) -> bool {
        let mode = self.new.and_then(|new| new.mode.as_ref());
        mode.is_none_or(|setting| setting.mode != PermissionMode::NeverAsk)
    }

    /// Where a finding stands when the whole file is gone or dropped.
    pub(super) fn absence(&self) -> Location {
        match (self.new, self.dropped) {
            (Some(new), _) => new.top.clone(),
            (None, Some((_, location))) => location.clone(),
            (None, None) => Location::File(self.unit.id.path.clone()),
        }
    }
}

fn of_root(files: &dyn Files, reading: &Reading) -> Option<Arc<Vec<Grants>>> {
    let root = reading.whole_root()?;
    loadout::stands(files, reading.host, root)
        .then(|| loadout::root_grants(files, reading.host, root))
}
