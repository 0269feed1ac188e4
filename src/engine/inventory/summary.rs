//! What every host makes of one unit, in a form that outlives the unit's text.

use std::borrow::Cow;

use super::losses::{self, StatedLoss};
use super::plugins::Plugins;
use super::redact;
use crate::checks::content::Mask;
use crate::checks::{Lost, power};
use crate::engine::compare::namesakes::Holder;
use crate::hosts::claude_code::names;
use crate::hosts::common::agent::Agent;
use crate::hosts::common::skill::{self, effective_name};
use crate::hosts::common::verdict::Verdict;
use crate::hosts::loadout::{Filter, Found, LoadoutEntry, Position};
use crate::hosts::{Host, Hosts};
use crate::model::files::{Files, ReadError};
use crate::model::gap::Gap;
use crate::model::grant::Grants;
use crate::model::inventory::{
    Cause, Grant, GrantEffect, GrantKind, ListedUnit, LoadOutcome, UnloadedUnit,
};
use crate::model::loadout::{Outcome, Reading, Root};
use crate::model::unit::{Kind, Problem, Unit};
use crate::text::phrase::{code, sentence};
use crate::text::{mask, paths};

pub(super) struct Summary {
    pub(super) listings: Vec<Listing>,
    /// Set if no host loads it.
    pub(super) unloaded: Option<UnloadedUnit>,
    pub(super) gaps: Vec<Gap>,
    /// Its claim to a name, as the head of a change that has no base.
    pub(super) holders: [Option<Holder>; 2],
}

/// A unit in one loadout.
pub(super) struct Listing {
    pub(super) host: Host,
    pub(super) root: Root,
    pub(super) unit: ListedUnit,
}

/// The hosts that load `entry` from where it lies. An agent that is found by its name alone has none.
pub(super) fn loaders(entry: &LoadoutEntry) -> Hosts {
    if entry.position == Position::Alone && entry.kind == Kind::Agent {
        Hosts::NONE
    } else {
        entry.readers.all
    }
}

impl Summary {
    pub(super) fn of(
        files: &dyn Files,
        filter: &Filter<'_>,
        plugins: &Plugins,
        found: &Found,
        unit: &Unit,
        namesake: Option<&str>,
    ) -> Self {
        let facts = UnitFacts::gather(files, filter, plugins, found, unit, namesake);
        let mask = Mask::knowing(&unit.sources);
        let mut listings = facts.listings();
        for listing in &mut listings {
            redact::listed(&mask, &mut listing.unit);
        }
        let is_loadable =
            matches!(unit.id.kind, Kind::Skill | Kind::Agent) && !facts.is_documentation();
        let mut unloaded = (listings.is_empty() && is_loadable).then(|| UnloadedUnit {
            kind: unit.id.kind.name(),
            name: unit.name.clone(),
            path: unit.id.path.clone(),
            description: description(unit),
        });
        if let Some(unloaded) = &mut unloaded {
            redact::unloaded(&mask, unloaded);
        }
        Self {
            listings,
            unloaded,
            gaps: facts.gaps,
            holders: [None, Holder::of(unit)],
        }
    }
}

/// What is known of a unit before any one host is asked.
struct UnitFacts<'a> {
    files: &'a dyn Files,
    plugins: &'a Plugins,
    found: &'a Found,
    unit: &'a Unit,
    losses: Vec<StatedLoss>,
    /// Set if the entry file is a link that leads nowhere.
    dead_entry: Option<Cause>,
    /// The other files of it that are such links.
    dead_parts: Vec<Cause>,
    /// Whether skillwire could not read the entry file, which a host may well read.
    is_unread: bool,
    /// What its code reaches.
    reach: Vec<Grant>,
    gaps: Vec<Gap>,
}

impl<'a> UnitFacts<'a> {
    fn gather(
        files: &'a dyn Files,
        filter: &Filter<'_>,
        plugins: &'a Plugins,
        found: &'a Found,
        unit: &'a Unit,
        namesake: Option<&str>,
    ) -> Self {
        let is_excluded = |path: &str| filter.is_excluded_everywhere(path, &unit.places);
        let reach = power::ReachListing::of(files, unit, &is_excluded);
        let mut facts = Self {
            files,
            plugins,
            found,
            unit,
            losses: losses::of(files, unit, namesake),
            dead_entry: None,
            dead_parts: Vec::new(),
            is_unread: unit.id.kind == Kind::Submodule,
            reach: reach.grants,
            gaps: [&unit.gaps[..], &reach.gaps].concat(),
        };
        for problem in &unit.problems {
            let path = problem.location.path();
            let is_entry =
                path == unit.id.path || unit.sources.first().is_none_or(|entry| entry.path == path);
            if !is_entry && is_excluded(path) {
                continue;
            }
            match dead_link(files, problem) {
                Some(cause) if is_entry => facts.dead_entry = Some(cause),
                Some(cause) => facts.dead_parts.push(cause),
                None => {
                    facts.is_unread |= is_entry;
                    facts
                        .gaps
                        .push(Gap::lasting("unread-file", &problem.reason).at(path));
                }
            }
        }
        facts
    }

    /// Whether it is a `README.md` or the like among agents, which nobody meant a host to load.
    fn is_documentation(&self) -> bool {
        self.unit.agent().is_some_and(Agent::is_documentation)
            && self.unit.grants().next().is_none()
    }

    /// One for each host, root and name. Further ways to the same are its other paths.
    fn listings(&self) -> Vec<Listing> {
        let mut listings: Vec<Listing> = Vec::new();
        if self.is_documentation() {
            return listings;
        }
        let readers = self
            .unit
            .skill()
            .map_or(Hosts::ALL, |skill| skill.placement.readers.all);
        for entry in &self.found.entries {
            for host in (loaders(entry) & readers).iter() {
                let (name, seen) = (self.name(host, entry), &entry.place.seen);
                let same = listings.iter_mut().find(|listing| {
                    listing.host == host && listing.root == entry.root && listing.unit.name == name
                });
                match same {
                    Some(Listing { unit, .. }) => {
                        if unit.path != *seen && !unit.other_paths.contains(seen) {
                            unit.other_paths.push(seen.clone());
                        }
                    }
                    None => listings.push(Listing {
                        host,
                        root: entry.root.clone(),
                        unit: self.listed(host, entry, name),
                    }),
                }
            }
        }
        listings
    }

    fn name(&self, host: Host, entry: &LoadoutEntry) -> Option<String> {
        let dir = paths::parent(&entry.place.seen);
        // A host that has read no name goes by the directory or the file.
        let read = self
            .verdict(host, entry)
            .map(|verdict| verdict.name.clone());
        let own = match (self.unit.skill(), self.unit.agent(), read) {
            (.., Some(Some(name))) => Some(name),
            (Some(_), _, Some(None))
                if !dir.is_empty()
                    && (host != Host::ClaudeCode || entry.position != Position::Alone) =>
            {
                Some(paths::name(dir).to_owned())
            }
            (Some(skill), ..) => effective_name(&skill.frontmatter, dir),
            (_, Some(agent), Some(None)) if entry.kind == Kind::Agent => {
                Some(agent.file_stem().to_owned())
            }
            _ => self.unit.name.clone(),
        }?;
        Some(match host {
            Host::ClaudeCode => names::invoked_as(entry, &own, self.plugins.name(&entry.root)),
            _ => own,
        })
    }

    /// What `host` makes of the entry file when it comes to it by `entry`, if that is known.
    fn verdict(&self, host: Host, entry: &LoadoutEntry) -> Option<Cow<'a, Verdict>> {
        let Some(skill) = self.unit.skill() else {
            let verdict = &self.unit.agent()?.verdict;
            return (verdict.host == host).then_some(Cow::Borrowed(verdict));
        };
        if entry.root.is_plugin == skill.placement.root.is_plugin {
            return skill.verdict(host).map(Cow::Borrowed);
        }
        skill::verdict(host, &skill.entry, &skill.frontmatter, entry.root.is_plugin).map(Cow::Owned)
    }

    fn listed(&self, host: Host, entry: &LoadoutEntry, name: Option<String>) -> ListedUnit {
        let reading = self
            .unit
            .readings
            .iter()
            .find(|reading| reading.host == host.name());
        let (outcome, causes) = self.outcome(host, entry, reading);
        let grants = match outcome {
            LoadOutcome::Loaded | LoadOutcome::Partial => reading.and_then(Reading::grants),
            LoadOutcome::Dropped | LoadOutcome::Unread => None,
        };
        let real = self
            .files
            .file_at(&entry.place.real)
            .unwrap_or_else(|_| entry.place.real.clone());
        ListedUnit {
            kind: self.unit.id.kind.name(),
            name,
            path: entry.place.seen.clone(),
            real_path: (real != entry.place.seen).then_some(real),
            other_paths: Vec::new(),
            description: match self.verdict(host, entry) {
                Some(verdict) => verdict
                    .description
                    .as_deref()
                    .map(|text| mask::passwords(text.trim())),
                None => description(self.unit),
            },
            outcome,
            causes,
            grants_known: grants.is_some() || outcome == LoadOutcome::Dropped,
            imports: reading
                .map(|reading| reading.imports.clone())
                .unwrap_or_default(),
            grants: grants
                .map(|grants| self.all_grants(host, grants))
                .unwrap_or_default(),
        }
    }

    fn outcome(
        &self,
        host: Host,
        entry: &LoadoutEntry,
        reading: Option<&Reading>,
    ) -> (LoadOutcome, Vec<Cause>) {
        let refusal = self.plugins.refusal(host, &entry.root);
        if !refusal.is_empty() {
            return (LoadOutcome::Dropped, refusal.to_vec());
        }
        if let Some(cause) = &self.dead_entry {
            return (LoadOutcome::Dropped, vec![cause.clone()]);
        }
        if self.is_unread {
            return (LoadOutcome::Unread, Vec::new());
        }
        let mut causes = self.causes(host, Lost::Unit);
        if !causes.is_empty() {
            return (LoadOutcome::Dropped, causes);
        }
        causes = self.causes(host, Lost::Part);
        if let Some(Outcome::Dropped { cause, location }) = reading.map(|reading| &reading.outcome)
        {
            let cause = Cause {
                rule: None,
                message: sentence(&format!("{} drops the file: {cause}", code(host.name()))),
                at: location.into(),
            };
            causes.insert(0, cause);
            return (LoadOutcome::Dropped, causes);
        }
        causes.extend(self.dead_parts.iter().cloned());
        if causes.is_empty() {
            (LoadOutcome::Loaded, causes)
        } else {
            (LoadOutcome::Partial, causes)
        }
    }

    fn losses_of(&self, host: Host) -> impl Iterator<Item = &StatedLoss> {
        self.losses
            .iter()
            .filter(move |stated| stated.loss.host == host)
    }

    fn causes(&self, host: Host, lost: Lost) -> Vec<Cause> {
        let stated = self
            .losses_of(host)
            .filter(|stated| stated.loss.lost == lost);
        let mut causes: Vec<_> = stated.map(|stated| stated.cause.clone()).collect();
        causes.dedup();
        causes
    }

    fn all_grants(&self, host: Host, grants: &Grants) -> Vec<Grant> {
        let mut all = [self.describe(host, grants), self.describe_parts(host)].concat();
        // A host may read a file of configuration, and run none of its commands.
        let runs = |it: &Grant| {
            it.effect == GrantEffect::Allows
                && matches!(
                    it.kind,
                    GrantKind::Hook | GrantKind::Server | GrantKind::Command | GrantKind::Program
                )
        };
        if self.unit.skill().is_some() || self.unit.agent().is_some() || all.iter().any(runs) {
            all.extend(self.reach.iter().cloned());
        }
        all
    }

    /// What the agents, servers and steps that the file declares may do, each with its name.
    fn describe_parts(&self, host: Host) -> Vec<Grant> {
        let mut all = Vec::new();
        for reading in self
            .unit
            .readings
            .iter()
            .filter(|reading| reading.host == host.name())
        {
            let Some((part, grants)) = reading.part().zip(reading.grants()) else {
                continue;
            };
            let whose = format!(" ({} {})", part.noun, code(&part.name));
            for mut grant in self.describe(host, grants) {
                grant.words += &whose;
                grant.phrase.after += &whose;
                all.push(grant);
            }
        }
        all
    }

    /// `grants` in words, without the hooks and servers that a rule says `host` skips.
    fn describe(&self, host: Host, grants: &Grants) -> Vec<Grant> {
        let is_skipped = |location: &_| self.losses_of(host).any(|stated| stated.skips(location));
        let mut grants = grants.clone();
        grants.hooks.retain(|hook| !is_skipped(&hook.location));
        grants
            .servers
            .retain(|server| !is_skipped(&server.location));
        power::describe(&grants, &self.unit.scripts)
    }
}

/// The cause, if `problem` is a link at whose end a host finds nothing either.
fn dead_link(files: &dyn Files, problem: &Problem) -> Option<Cause> {
    let path = problem.location.path();
    let is_dead = matches!(
        files.resolve(path),
        Err(ReadError::Missing | ReadError::LinkLoop)
    );
    is_dead.then(|| Cause {
        rule: Some("input/unreadable"),
        message: format!("{} is a link that leads nowhere.", code(path)),
        at: (&problem.location).into(),
    })
}

fn description(unit: &Unit) -> Option<String> {
    let fields = match (unit.skill(), unit.agent()) {
        (Some(skill), _) => skill.frontmatter.loaded(),
        (_, Some(agent)) => agent.loaded(),
        _ if let Some(declared) = unit.declared() => {
            return Some(mask::passwords(declared.description.as_ref()?.trim()));
        }
        _ => {
            let config = unit.config()?;
            config
                .tree_of(Kind::Plugin)
                .or(config.tree_of(Kind::Marketplace))
        }
    };
    Some(mask::passwords(fields?.text("description")?.trim()))
}
