//! Which tripwires hold, from the configuration, Turtle files and an endpoint.

mod endpoint;
mod local;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use self::endpoint::Trust;
use self::local::Side;
use super::formats::{Policy, Tripwires, Wire};
use super::settings::Governance;
use crate::checks::lookup::{GatheredForRun, Lookup, Settings};
use crate::checks::settings::FILE_NAME;
use crate::model::change::Changes;
use crate::model::files::{Files, ReadError};
use crate::model::gap::Gap;
use crate::model::unit::{Location, Problem};
use crate::repo::Snapshot;
use crate::system::log;
use crate::text::phrase::{code, did_you_mean};

/// Where the wires of a change are read.
#[derive(Clone)]
pub(crate) struct Gate {
    /// The path of the configuration in the commits. `None` if it is kept outside the repository.
    pub(crate) config: Option<String>,
    /// The commit whose wires alone hold. Without one, those of both sides do.
    pub(crate) policy: Option<Snapshot>,
    /// In a job, the tip of the branch that the change goes into, whichever configuration the run obeys.
    pub(crate) target: Option<Snapshot>,
}

impl Default for Gate {
    fn default() -> Self {
        Self {
            config: Some(FILE_NAME.to_owned()),
            policy: None,
            target: None,
        }
    }
}

impl fmt::Debug for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gate")
            .field("config", &self.config)
            .finish_non_exhaustive()
    }
}

pub(crate) fn gather(lookup: &Lookup<'_>, gathered: &mut GatheredForRun) {
    let (gate, own) = (&lookup.settings.gate, &lookup.config.governance);
    let Some(change) = lookup.change else {
        // Nothing is crossed in a full scan, so only the files are read, for their defects.
        let head = Side::read(lookup.head, own, None);
        warn_of_stray_approvers(&head, &[], &[]);
        gathered.facts.tripwires.head = head.policy;
        return;
    };
    if change.files().is_empty() {
        return;
    }
    let commits = [Some(&change.base), Some(&change.head), gate.policy.as_ref()];
    let policy = commits[2].filter(|policy| policy.commit() != change.base.commit());
    let declared = [commits[0], commits[1], policy].map(|side| declared_in(side?, gate, own));
    let side = |files: &Snapshot, index: usize| match &declared[index] {
        None => Side::read(files, own, None),
        Some(Ok(governance)) => Side::read(files, governance, gate.config.as_deref()),
        Some(Err(problem)) => Side::unreadable(problem, own),
    };
    let (base, head) = (side(&change.base, 0), side(&change.head, 1));
    let standing = policy.map_or_else(|| base.clone(), |policy| side(policy, 2));
    let mut sides = vec![(standing, Trust::Base)];
    if gate.policy.is_none() {
        let in_force = if declared[1].is_none() {
            head.clone()
        } else {
            Side::read(&change.head, own, None)
        };
        sides.push((in_force, Trust::Head));
    }
    let command = format!(
        "skillwire check --online --base {}",
        change.base.commit().unwrap_or("HEAD")
    );
    let current = hold(&sides, lookup.settings, &command, gathered);
    let tripwires = &mut gathered.facts.tripwires;
    warn_of_stray_approvers(&head, &current, &tripwires.fetched);
    (tripwires.base, tripwires.head) = (base.policy, head.policy);

    // The change does not answer for these faults, but they may hide what it crosses.
    let standing = &tripwires.holding[0];
    gathered
        .gaps
        .extend(standing.problems.iter().map(unread_gap));
    gathered.gaps.extend(
        standing
            .wires
            .iter()
            .chain(&tripwires.fetched)
            .flat_map(defect_gaps),
    );
}

/// The wires that one snapshot declares under `governance`. `is_base` is whether the user vouches for it.
pub(crate) fn of_snapshot(
    files: &dyn Files,
    governance: &Governance,
    is_base: bool,
    settings: &Settings,
) -> GatheredForRun {
    let mut gathered = GatheredForRun::default();
    let side = Side::read(files, governance, None);
    gathered
        .gaps
        .extend(side.policy.problems.iter().map(unread_gap));
    gathered.sources.extend(side.sources());
    let trust = if is_base { Trust::Base } else { Trust::Head };
    let sides = [(side, trust)];
    let current = hold(
        &sides,
        settings,
        "skillwire tripwires --online",
        &mut gathered,
    );
    warn_of_stray_approvers(&sides[0].0, &current, &gathered.facts.tripwires.fetched);
    gathered
}

/// What the configuration on one side says. `None` if that is the run's own, which is already read.
fn declared_in(
    side: &Snapshot,
    gate: &Gate,
    own: &Governance,
) -> Option<Result<Governance, Problem>> {
    let path = gate.config.as_deref()?;
    Some(match side.text(path) {
        Ok(source)
            if own
                .source
                .as_ref()
                .is_some_and(|own| own.text == source.text) =>
        {
            return None;
        }
        Ok(source) => Governance::read(&source),
        Err(ReadError::Missing) => Ok(Governance::default()),
        Err(error) => Err(Problem::unread(path, &error)),
    })
}

/// Takes the wires of `sides`, and asks each of their endpoints once. Gives the addresses whose wires are current.
fn hold(
    sides: &[(Side<'_>, Trust)],
    settings: &Settings,
    command: &str,
    gathered: &mut GatheredForRun,
) -> Vec<String> {
    let holding: Vec<Arc<Policy>> = sides
        .iter()
        .map(|(side, _)| Arc::clone(&side.policy))
        .collect();
    let (mut asked, mut current, mut fetched) = (Vec::new(), Vec::new(), Vec::new());
    for (side, trust) in sides {
        let Some(endpoint) =
            endpoint::chosen(side, *trust).filter(|it| !asked.contains(&it.address))
        else {
            continue;
        };
        let mut read = endpoint.read(settings, command);
        read.wires
            .iter_mut()
            .for_each(|wire| side.governance.assign_approvers(wire, None));
        fetched.extend(read.wires);
        current.extend(read.gap.is_none().then(|| endpoint.address.clone()));
        gathered.gaps.extend(read.gap);
        gathered.sources.push(read.source);
        asked.push(endpoint.address);
    }
    gathered.facts.tripwires = Tripwires {
        holding,
        fetched,
        ..Tripwires::default()
    };
    current
}

/// Names each key of `[policies.approvers]` that names no wire, provided that all of the side's wires are known.
fn warn_of_stray_approvers(side: &Side<'_>, current: &[String], fetched: &[Wire]) {
    let is_unread = |endpoint: endpoint::Endpoint| !current.contains(&endpoint.address);
    if !side.policy.problems.is_empty()
        || endpoint::chosen(side, Trust::Head).is_some_and(is_unread)
    {
        return;
    }
    let wires = side.policy.wires.iter().chain(fetched);
    let names: BTreeSet<_> = wires
        .flat_map(|wire| [wire.id.as_str(), wire.name.as_str()])
        .collect();
    for stray in side
        .governance
        .approved_wires()
        .filter(|key| !names.contains(key))
    {
        log::warn_once(format!(
            "{} in `[policies.approvers]` names no tripwire, so the approvers listed under it have no effect. {}",
            code(stray),
            did_you_mean(stray, names.iter().copied())
                .as_deref()
                .unwrap_or("Declare the tripwire, or remove the key.")
        ));
    }
}

fn unread_gap(problem: &Problem) -> Gap {
    let reason = format!(
        "Tripwires{} cannot be read: {}",
        line_of(&problem.location),
        problem.reason
    );
    Gap::lasting("unreadable-policy", reason)
        .at(problem.location.path())
        .command("skillwire check")
}

pub(crate) fn defect_gaps(wire: &Wire) -> impl Iterator<Item = Gap> {
    wire.defects()
        .filter(|defect| defect.hides_crossings())
        .map(|defect| {
            let location = wire.location_of(defect);
            let from = location
                .as_ref()
                .map_or_else(|| format!(" from {}", wire.origin.described()), line_of);
            let reason = format!(
                "The tripwire {}{from} may miss changes to the paths that it should cover: {defect}",
                code(&wire.name)
            );
            let path = location.map(|location| location.path().to_owned());
            Gap {
                path,
                ..Gap::lasting("defective-tripwire", reason).command("skillwire tripwires")
            }
        })
}

fn line_of(location: &Location) -> String {
    match location {
        Location::Text(source, span) => format!(" at line {}", source.line_of(span.start)),
        Location::File(_) => String::new(),
    }
}
