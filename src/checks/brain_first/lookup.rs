//! Each skill's brain-first verdict, and whether the repository asks for the rule at all.

use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::formats::{self, Analysis, names};
use crate::checks::facts::BrainFirst;
use crate::checks::lookup::{Gathered, Lookup};
use crate::hosts::common::skill::ENTRY_FILE;
use crate::hosts::loadout::{Filter, Loadouts, Reach};
use crate::model::change::Changes;
use crate::model::files::Files;
use crate::model::pair::Pair;
use crate::model::unit::{Kind, Unit};
use crate::text::paths;

pub(crate) const CONVENTION_FILE: &str = "conventions/brain-first.md";

/// Skills' names, by the path of their entry file.
type Names = FxHashMap<String, String>;

/// What is learnt once a run.
#[derive(Default)]
pub(crate) struct State {
    is_in_use: OnceLock<bool>,
    /// The entry files of all the head's skills, where the run has found them anyway.
    all_skills: OnceLock<Vec<String>>,
    /// By whether it is the base's, and by its directory.
    manifests: Mutex<FxHashMap<(bool, String), Names>>,
}

impl State {
    pub(crate) fn know_all_skills(&self, paths: Vec<String>) {
        self.all_skills.get_or_init(|| paths);
    }
}

pub(crate) fn gather(lookup: &Lookup<'_>, pair: &Pair, gathered: &mut Gathered) {
    let base = lookup.change.map(|change| &change.base as &dyn Files);
    gathered.base.brain_first = base
        .zip(pair.base.as_ref())
        .and_then(|(base, unit)| about(lookup, base, true, unit));
    gathered.head.brain_first = pair
        .head
        .as_ref()
        .and_then(|unit| about(lookup, lookup.head, false, unit));
}

fn about(lookup: &Lookup<'_>, files: &dyn Files, is_base: bool, unit: &Unit) -> Option<BrainFirst> {
    let (skill, settings) = (unit.skill()?, &lookup.config.brain_first);
    let name =
        listed_name(&lookup.brain_first, files, is_base, &skill.path).or_else(|| unit.name.clone());
    let analysis = Analysis::of(
        &name.unwrap_or_default(),
        &skill.entry,
        &skill.frontmatter,
        settings.signals(),
    );
    if analysis.is_ok() && analysis.near_miss.is_none() {
        return Some(BrainFirst {
            analysis,
            is_reported: false,
            convention: None,
        });
    }
    let named = settings.convention().filter(|path| files.exists(path));
    let convention = named.or_else(|| convention_file(files, &skill.path));
    let is_reported = settings.is_enabled().unwrap_or_else(|| {
        analysis.near_miss.is_some()
            || *lookup
                .brain_first
                .is_in_use
                .get_or_init(|| convention.is_some() || is_in_use(lookup))
    });
    Some(BrainFirst {
        analysis,
        is_reported,
        convention,
    })
}

/// The name that the nearest manifest above the skill gives it.
fn listed_name(state: &State, files: &dyn Files, is_base: bool, path: &str) -> Option<String> {
    paths::ancestors(path).skip(1).find_map(|dir| {
        let manifest = paths::join(dir, names::MANIFEST);
        files.kind(&manifest)?;
        let read = || names::in_manifest(&*files.text(&manifest).ok()?, dir);
        let mut known = state
            .manifests
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let names = known
            .entry((is_base, dir.to_owned()))
            .or_insert_with(|| read().unwrap_or_default());
        names.get(path).cloned()
    })
}

fn convention_file(files: &dyn Files, skill: &str) -> Option<String> {
    let dirs = paths::ancestors(skill).chain(["skills"]);
    dirs.map(|dir| paths::join(dir, CONVENTION_FILE))
        .find(|path| files.exists(path))
}

/// Whether any skill, on either side of the change, shows the convention.
fn is_in_use(lookup: &Lookup<'_>) -> bool {
    let signals = lookup.config.brain_first.signals();
    let shows = |files: &dyn Files, skill: &str| {
        convention_file(files, skill).is_some()
            || files
                .text(skill)
                .is_ok_and(|entry| formats::shows_convention(&entry, signals))
    };
    let skills = |files: &dyn Files| {
        let filter = Filter {
            exclude: &lookup.config.exclude,
            paths: &[],
            kinds: &[Kind::Skill],
        };
        let found = Loadouts::find(&Reach::whole(files, &filter)).units;
        found.par_iter().any(|skill| shows(files, &skill.id.path))
    };
    // The base can differ only if the change edits or deletes a sign.
    let takes_a_sign = |change: &dyn Changes| {
        change
            .files()
            .iter()
            .filter(|file| file.before.is_some())
            .any(|file| {
                file.path.ends_with(CONVENTION_FILE)
                    || (paths::name(&file.path).eq_ignore_ascii_case(ENTRY_FILE)
                        && shows(change.base(), &file.path))
            })
    };
    on_own_threads(|| {
        let in_head = match lookup.brain_first.all_skills.get() {
            Some(all) => all.par_iter().any(|skill| shows(lookup.head, skill)),
            None => skills(lookup.head),
        };
        in_head
            || lookup
                .change
                .is_some_and(|change| takes_a_sign(change) && skills(&change.base))
    })
}

/// Runs parallel work on threads of its own, because the pool's may all be waiting for its answer.
fn on_own_threads(work: impl FnOnce() -> bool + Send) -> bool {
    let run = || {
        rayon::ThreadPoolBuilder::new()
            .build()
            .expect("threads can be started")
            .install(work)
    };
    std::thread::scope(|scope| scope.spawn(run).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
