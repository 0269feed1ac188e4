//! The skills of the base that a new skill is a copy of. What their code reached is no news in the copy.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::found_units::FoundUnits;
use crate::hosts::common::bundle;
use crate::hosts::common::skill::Skill;
use crate::hosts::loadout::{self, Found};
use crate::model::files::Files;
use crate::model::pair::Pair;
use crate::model::unit::{Kind, Unit};
use crate::syntax::Source;
use crate::text::digest::sha256;
use crate::text::paths;

/// How many skills one is compared with. More are copies of each other.
const MOST: usize = 3;

/// Fills in [`Pair::originals`]: the skills of the same name, or else those with the same scripts. `files` are the
/// base's.
pub(super) fn add(files: &dyn Files, base: &FoundUnits<'_>, pairs: &mut [Pair]) {
    let mut new: Vec<_> = pairs
        .iter_mut()
        .filter(|pair| new_skill(pair).is_some())
        .collect();
    if new.is_empty() {
        return;
    }
    let skills: Vec<_> = base
        .loadouts
        .units
        .iter()
        .filter(|it| it.id.kind == Kind::Skill && !it.is_sample)
        .collect();
    let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for &found in &skills {
        by_name
            .entry(folder_name(&found.id.path))
            .or_default()
            .push(found);
    }
    let unnamed = new.iter().filter_map(|pair| new_skill(pair));
    let unnamed = unnamed.filter(|skill| !by_name.contains_key(folder_name(&skill.path)));
    let wanted = unnamed
        .filter_map(first_script)
        .map(|it| paths::name(&it.path))
        .collect();
    let by_script = holders(files, &skills, &wanted);

    new.par_iter_mut().for_each(|pair| {
        let Some(skill) = new_skill(pair) else { return };
        let load = |candidates: Option<&Vec<&Found>>| -> Vec<Unit> {
            let units = candidates
                .into_iter()
                .flatten()
                .take(MOST)
                .map(|it| loadout::load(files, it));
            units
                .filter(|unit| unit.skill().is_some_and(|it| !it.is_exhibit()))
                .collect()
        };
        let mut originals = load(by_name.get(folder_name(&skill.path)));
        if originals.is_empty() {
            originals = load(first_script(skill).and_then(|it| by_script.get(&sha256([&it.text]))));
            originals.retain(|original| has_the_scripts_of(original, skill));
        }
        pair.originals = originals;
    });
}

/// The skill that `pair` adds, if it may have code.
fn new_skill(pair: &Pair) -> Option<&Skill> {
    let unit = pair.head.as_ref().filter(|_| pair.base.is_none())?;
    unit.skill()
        .filter(|skill| !skill.scripts.is_empty() || !unit.binaries.is_empty())
}

fn folder_name(entry: &str) -> &str {
    paths::name(paths::parent(entry))
}

fn first_script(skill: &Skill) -> Option<&Source> {
    skill
        .scripts
        .iter()
        .map(|it| &*it.source)
        .find(|it| !it.text.is_empty())
}

/// The skills that have a file with one of `names`, by the digest of its text.
fn holders<'a>(
    files: &dyn Files,
    skills: &[&'a Found],
    names: &FxHashSet<&str>,
) -> FxHashMap<String, Vec<&'a Found>> {
    let searched = if names.is_empty() { &[][..] } else { skills };
    let found = searched.par_iter().flat_map_iter(|&found| {
        let bundle = bundle::list(files, &found.id.path, found.is_installed());
        let named = bundle
            .files
            .into_iter()
            .filter(|it| names.contains(paths::name(&it.real)));
        named.filter_map(move |it| Some((sha256([&files.text(&it.real).ok()?.text]), found)))
    });
    let mut holders: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (digest, found) in found.collect::<Vec<_>>() {
        holders.entry(digest).or_default().push(found);
    }
    holders
}

fn has_the_scripts_of(original: &Unit, copy: &Skill) -> bool {
    let texts: FxHashSet<_> = original.sources.iter().map(|it| it.text.as_str()).collect();
    copy.scripts
        .iter()
        .all(|it| texts.contains(it.source.text.as_str()))
}
