//! The units of one side of a change, found and not yet read.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::pairing::Candidate;
use super::{families, load, named};
use crate::hosts::common::package;
use crate::hosts::loadout::{Found, Loadouts, Reach};
use crate::model::change::Changes;
use crate::model::files::Files;
use crate::model::loadout::Place;
use crate::model::unit::{Kind, UnitId};
use crate::text::paths;

pub(super) struct FoundUnits<'a> {
    pub(super) reach: Reach<'a>,
    pub(super) loadouts: Loadouts,
    /// The skills and plugins that a host reaches under a default exclude, by their directories.
    reached: FxHashSet<String>,
    /// Those, and every directory above one.
    on_the_way: FxHashSet<String>,
}

impl<'a> FoundUnits<'a> {
    pub(super) fn find(reach: Reach<'a>) -> Self {
        Self::of(reach, Loadouts::find(&reach))
    }

    pub(super) fn of(reach: Reach<'a>, mut loadouts: Loadouts) -> Self {
        let mut reached = FxHashSet::default();
        for found in &loadouts.units {
            if reach.hiding(&found.id.path, true).next().is_none() {
                continue;
            }
            if found.id.kind == Kind::Skill {
                reached.insert(paths::parent(&found.id.path).to_owned());
            }
            let plugins = found.entries.iter().filter(|entry| entry.root.is_plugin);
            reached.extend(plugins.map(|entry| entry.root.path.clone()));
        }
        loadouts.units.retain(|found| named::selects(&reach, found));
        let above = reached
            .iter()
            .flat_map(|dir| paths::ancestors(dir).chain([dir.as_str()]));
        Self {
            on_the_way: above.map(str::to_owned).collect(),
            reach,
            loadouts,
            reached,
        }
    }

    /// Whether a host reaches a hidden skill or plugin at or below `dir`.
    pub(super) fn leads_to_a_host(&self, dir: &str) -> bool {
        self.on_the_way.contains(dir)
    }

    /// Whether `path` belongs to a hidden skill or plugin that a host reaches at or below `dir`.
    pub(super) fn is_reached_below(&self, dir: &str, path: &str) -> bool {
        paths::ancestors(path)
            .take_while(|above| paths::within(dir, above))
            .any(|above| self.reached.contains(above))
    }

    /// The unit `id`, if this side has it.
    pub(super) fn get(&self, id: &UnitId) -> Option<Found> {
        match families::finder(id.kind) {
            Some(_) => families::has(self, id).then(|| Found::outside_loadouts(id.clone())),
            None => self.loadouts.get(id).cloned(),
        }
    }

    /// The units that a changed path belongs to, or would belong to if this side had it.
    pub(super) fn owners(&self, change: &dyn Changes) -> Vec<UnitId> {
        change
            .files()
            .par_iter()
            .flat_map_iter(|file| self.owners_of(&file.path))
            .collect()
    }

    fn owners_of(&self, path: &str) -> Vec<UnitId> {
        let mut owners: Vec<_> = self
            .loadouts
            .at(path)
            .iter()
            .map(|found| found.id.clone())
            .collect();
        if let Some(skill) = self.skill_holding(path) {
            let dirs = skill.entries.iter().map(|entry| Place {
                seen: paths::parent(&entry.place.seen).to_owned(),
                real: paths::parent(&skill.id.path).to_owned(),
            });
            if !self
                .reach
                .filter
                .is_excluded_everywhere(path, &dirs.collect::<Vec<_>>())
            {
                owners.push(skill.id.clone());
            }
        }
        owners.extend(families::owners(self, path));
        owners
    }

    pub(super) fn skill_holding(&self, path: &str) -> Option<&Found> {
        let entry = package::holding(self.reach.files, path)?;
        self.loadouts.get(&UnitId {
            path: entry,
            kind: Kind::Skill,
        })
    }

    /// The units that `other` lacks, or that the hosts come to in another way there.
    pub(super) fn differing_from<'s>(
        &'s self,
        other: &'s FoundUnits<'_>,
    ) -> impl Iterator<Item = &'s UnitId> {
        let differing = self
            .loadouts
            .units
            .iter()
            .filter(|found| other.loadouts.get(&found.id) != Some(found));
        differing.map(|found| &found.id)
    }

    /// Reads those of `ids` that this side has.
    pub(super) fn load_all(&self, files: &dyn Files, ids: &BTreeSet<UnitId>) -> Vec<Candidate> {
        let found = ids.par_iter().filter_map(|id| self.get(id));
        found
            .map(|found| Candidate {
                unit: load(files, &found),
                entries: found.entries,
            })
            .collect()
    }
}
