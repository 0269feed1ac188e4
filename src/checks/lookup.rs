//! Facts from outside the repository.

use std::path::PathBuf;

use super::facts::{Facts, RunFacts};
use super::settings::Config;
use super::{brain_first, deps, drift, gate, tripwire};
use crate::model::gap::{Gap, Provenance};
use crate::model::pair::Pair;
use crate::repo::fetch::Remote;
use crate::repo::{Change, Snapshot};

/// What the command line allows a look-up to do. A pull request has no say in it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Settings {
    /// The workspace on disk, which the cache must stay out of.
    pub(crate) root: PathBuf,
    pub(crate) online: bool,
    /// Checkouts of pinned sources: `owner/name` or a URL, and the directory.
    pub(crate) sources: Vec<(String, PathBuf)>,
    pub(crate) allow_workspace_drift: bool,
    /// Whether to list a source's tags, and to read all its code for what a skill names. `drift` and `test` do.
    pub(crate) surveys_sources: bool,
    /// The repository of the job, for a pinned commit that its checkout lacks.
    pub(crate) home: Option<Remote>,
    /// Where a pin's `owner/name` is.
    pub(crate) github: drift::GitHubServer,
    pub(crate) advisory_db: Option<PathBuf>,
    pub(crate) gate: tripwire::Gate,
    pub(crate) audit: deps::AuditSettings,
}

impl Settings {
    pub(crate) fn surveying(self) -> Self {
        Self {
            surveys_sources: true,
            ..self
        }
    }
}

/// The look-ups of one run. Units ask from several threads at once.
pub(crate) struct Lookup<'a> {
    pub(super) settings: &'a Settings,
    pub(super) config: &'a Config,
    pub(super) head: &'a Snapshot,
    pub(super) change: Option<&'a Change>,
    pub(super) drift: drift::Shared,
    pub(super) brain_first: brain_first::State,
    pub(super) dependencies: deps::Sources,
}

/// Facts about both sides of a unit, with what could not be learnt and where the rest came from.
#[derive(Debug, Default)]
pub(crate) struct Gathered {
    pub(crate) base: Facts,
    pub(crate) head: Facts,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) sources: Vec<Provenance>,
}

/// The same for the run as a whole.
#[derive(Debug, Default)]
pub(crate) struct GatheredForRun {
    pub(crate) facts: RunFacts,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) sources: Vec<Provenance>,
}

/// Each family that needs facts about a unit has its function here.
const ABOUT_UNITS: &[fn(&Lookup<'_>, &Pair, &mut Gathered)] =
    &[drift::gather, brain_first::gather, deps::gather];
const ABOUT_THE_RUN: &[fn(&Lookup<'_>, &mut GatheredForRun)] = &[tripwire::gather, gate::gather];

impl<'a> Lookup<'a> {
    /// Spares a second search of the tree to a family that asks about all of the head's skills.
    pub(crate) fn know_all_skills(&self, paths: Vec<String>) {
        self.brain_first.know_all_skills(paths);
    }

    pub(crate) fn new(
        settings: &'a Settings,
        config: &'a Config,
        head: &'a Snapshot,
        change: Option<&'a Change>,
    ) -> Self {
        Self {
            settings,
            dependencies: deps::Sources::default(),
            brain_first: Default::default(),
            config,
            head,
            change,
            drift: drift::Shared::default(),
        }
    }

    pub(crate) fn about(&self, pair: &Pair) -> Gathered {
        let mut gathered = Gathered::default();
        for gather in ABOUT_UNITS {
            gather(self, pair, &mut gathered);
        }
        gathered
    }

    pub(crate) fn about_the_run(&self) -> GatheredForRun {
        let mut gathered = GatheredForRun::default();
        for gather in ABOUT_THE_RUN {
            gather(self, &mut gathered);
        }
        gathered
    }
}
