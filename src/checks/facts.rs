//! Facts from outside the repository, in the form that `lookup` hands to the rules.

use super::brain_first;
use super::deps::DependencyFacts;
use super::drift::Drift;
use super::install::Strays;
use super::release::Publishing;
use super::settings::Config;
use super::stale::Staleness;
use super::tripwire::Tripwires;

/// What is known about one unit on one side of the change.
#[derive(Debug, Default)]
pub(crate) struct Facts {
    pub(crate) brain_first: Option<BrainFirst>,
    pub(crate) dependencies: DependencyFacts,
    /// Set for a skill that records where it came from.
    pub(crate) drift: Option<Box<Drift>>,
}

/// What is known about the run as a whole.
#[derive(Debug, Default)]
pub(crate) struct RunFacts {
    pub(crate) tripwires: Tripwires,
    pub(crate) gate: GateFacts,
    pub(crate) stale: Staleness,
    pub(crate) publishing: Publishing,
    pub(crate) strays: Strays,
}

/// How the check of a change is set up.
#[derive(Debug, Default)]
pub(crate) struct GateFacts {
    /// The path of the configuration. `None` if it is kept outside the repository.
    pub(crate) config: Option<String>,
    /// The base's configuration, where the run obeys another.
    pub(crate) standing: Option<Config>,
    /// Whether this run is itself a job's check.
    pub(crate) is_in_job: bool,
}

/// A skill's brain-first verdict.
#[derive(Debug)]
pub(crate) struct BrainFirst {
    pub(crate) analysis: brain_first::Analysis,
    /// Whether there is something to say, and the repository asks to hear it.
    pub(crate) is_reported: bool,
    /// The path of the page that explains the convention, for a skill that may need a link to it.
    pub(crate) convention: Option<String>,
}
