//! What the base had where a unit now stands, beyond the unit's own former self. The power rules need it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::found_units::FoundUnits;
use crate::hosts::loadout::{self, Found, Position};
use crate::model::files::Files;
use crate::model::pair::Pair;
use crate::model::unit::Kind;

/// Fills in [`Pair::is_in_new_root`] and [`Pair::predecessors`]. `files` are the base's.
pub(super) fn add(
    files: &dyn Files,
    base: &FoundUnits<'_>,
    head: &FoundUnits<'_>,
    pairs: &mut [Pair],
) {
    let mut live_roots = FxHashSet::default();
    let mut skills: FxHashMap<&str, &Found> = FxHashMap::default();
    for found in &base.loadouts.units {
        for entry in &found.entries {
            // Instructions are read even where configuration is dormant.
            if entry.position != Position::Alone
                && entry.refused_by.is_empty()
                && entry.kind != Kind::Instructions
            {
                live_roots.insert(&entry.root);
                if entry.kind == Kind::Skill {
                    skills.insert(&entry.place.seen, found);
                }
            }
        }
    }

    for pair in pairs {
        let Some(unit) = &pair.head else { continue };
        let mut roots = unit.readings.iter().flat_map(|reading| &reading.roots);
        pair.is_in_new_root = roots.any(|root| !live_roots.contains(root));

        let entries = head
            .loadouts
            .get(&unit.id)
            .map_or(&[][..], |found| &found.entries);
        let mut known: FxHashSet<_> = pair.base.iter().map(|old| &old.id).collect();
        for entry in entries.iter().filter(|entry| entry.kind == Kind::Skill) {
            if let Some(old) = skills.get(entry.place.seen.as_str())
                && known.insert(&old.id)
            {
                pair.predecessors.push(loadout::load(files, old));
            }
        }
    }
}
