//! The way from a snapshot to its inventory.
//!
//! Units are read in parallel, and each is let go once `summary` has said what every host makes of it. The
//! summaries are then sorted under their hosts and roots, beside the files that skillwire has no reader for.

mod losses;
mod plugins;
mod redact;
mod summary;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use self::plugins::Plugins;
use self::summary::{Listing, Summary};
use super::compare::namesakes;
use super::scope;
use crate::hosts::loadout::{Filter, Found, Loadouts, Reach, UnreadFile};
use crate::hosts::{Host, Hosts};
use crate::model::error::Result;
use crate::model::files::Files;
use crate::model::gap::Gap;
use crate::model::inventory::{Counts, HostLoadouts, Inventory, LoadOutcome, Loadout, RootKind};
use crate::model::report::Tool;
use crate::repo::Snapshot;
use crate::system::{log, progress};
use crate::text::phrase;

/// The loadouts of `wanted` in `head`. With no host named, those of every host that finds something.
pub(crate) fn take(head: &Snapshot, filter: &Filter<'_>, wanted: Hosts) -> Result<Inventory> {
    let reach = Reach::whole(head, filter);
    let loadouts = Loadouts::find(&reach);
    let units = scope::with_entries(&loadouts, &reach);
    log::detail(format!("{} in scope", phrase::count(units.len(), "unit")));

    let mut listings: BTreeMap<Host, Vec<Listing>> = BTreeMap::new();
    let mut gaps_by_host = unread_files(&loadouts, &reach, filter);
    let (mut unloaded, mut gaps) = (Vec::new(), Vec::new());
    let plugins = Plugins::of(head, units.iter().copied());
    for summary in summarise(head, filter, &plugins, &units) {
        let hosts: Hosts = summary
            .listings
            .iter()
            .map(|listing| listing.host)
            .collect();
        for host in hosts.iter() {
            gaps_by_host
                .entry(host)
                .or_default()
                .extend(summary.gaps.iter().cloned());
        }
        if hosts.is_empty() {
            gaps.extend(summary.gaps);
        }
        for listing in summary.listings {
            listings.entry(listing.host).or_default().push(listing);
        }
        unloaded.extend(summary.unloaded);
    }
    // A host does look at a file that is one of its gaps.
    let unread: BTreeSet<_> = gaps_by_host
        .values()
        .flatten()
        .flat_map(|gap| &gap.path)
        .collect();
    unloaded.retain(|unit| !unread.contains(&unit.path));
    head.intact()?;
    gaps.extend(head.gaps());

    let mut hosts = Vec::new();
    for &host in Host::ALL {
        let listings = listings.remove(&host).unwrap_or_default();
        let gaps = gaps_by_host.remove(&host).unwrap_or_default();
        let finds_something = !listings.is_empty() || !gaps.is_empty();
        if wanted.contains(host) || (wanted.is_empty() && finds_something) {
            hosts.push(of_host(host, listings, sorted(gaps), &plugins));
        }
    }
    let mut inventory = Inventory {
        schema_version: "1",
        tool: Tool::THIS,
        head: head.commit().map(str::to_owned),
        hosts,
        unloaded,
        gaps: sorted(gaps),
    };
    redact::gaps(&mut inventory);
    Ok(inventory)
}

fn summarise(
    files: &dyn Files,
    filter: &Filter<'_>,
    plugins: &Plugins,
    units: &[&Found],
) -> Vec<Summary> {
    let summary = |index: usize, namesake: Option<&str>| {
        let found = units[index];
        let unit = scope::load(files, found);
        Summary::of(files, filter, plugins, found, &unit, namesake)
    };
    let mut summaries = Vec::new();
    progress::over(units.len(), |done| {
        let first_pass = (0..units.len())
            .into_par_iter()
            .map(|index| summary(index, None));
        summaries = first_pass.inspect(|_| done()).collect();
    });
    // Who shares a name is known only once all are read, so those few are read again.
    let contested = namesakes::find(summaries.iter().map(|summary| &summary.holders));
    let again: Vec<_> = contested
        .par_iter()
        .map(|(&index, namesakes)| (index, summary(index, namesakes.head.as_deref())))
        .collect();
    for (index, summary) in again {
        summaries[index] = summary;
    }
    summaries
}

fn of_host(
    host: Host,
    mut listings: Vec<Listing>,
    gaps: Vec<Gap>,
    plugins: &Plugins,
) -> HostLoadouts {
    listings.sort_by(|a, b| a.unit.path.cmp(&b.unit.path));
    let mut summary = Counts::default();
    let mut roots = BTreeMap::new();
    for Listing { root, unit, .. } in listings {
        match unit.outcome {
            LoadOutcome::Loaded => summary.loaded += 1,
            LoadOutcome::Partial => summary.partial += 1,
            LoadOutcome::Dropped => summary.dropped += 1,
            LoadOutcome::Unread => summary.unread += 1,
        }
        summary.with_grants += usize::from(!unit.grants.is_empty());
        let loadout = roots
            .entry((root.is_plugin, root.path.clone()))
            .or_insert_with(|| Loadout {
                kind: if root.is_plugin {
                    RootKind::Plugin
                } else {
                    RootKind::Project
                },
                path: if root.path.is_empty() {
                    ".".to_owned()
                } else {
                    root.path.clone()
                },
                name: plugins.name(&root).map(str::to_owned),
                causes: plugins.refusal(host, &root).to_vec(),
                units: Vec::new(),
            });
        loadout.units.push(unit);
    }
    HostLoadouts {
        host: host.name(),
        summary,
        roots: roots.into_values().collect(),
        gaps,
    }
}

/// The files that each host reads and skillwire does not read for it. Unlike in `check`, a file that is read
/// for one host is still a gap of another.
fn unread_files(
    loadouts: &Loadouts,
    reach: &Reach<'_>,
    filter: &Filter<'_>,
) -> BTreeMap<Host, Vec<Gap>> {
    let mut gaps: BTreeMap<Host, Vec<Gap>> = BTreeMap::new();
    for file in loadouts.unread(reach).files {
        if !filter.names(&file.place.seen) && !filter.names(&file.place.real) {
            continue;
        }
        let entries = loadouts
            .at(&file.place.real)
            .iter()
            .flat_map(|found| &found.entries);
        let read_for = entries.fold(Hosts::NONE, |all, entry| all | summary::loaders(entry));
        for host in file.hosts.iter().filter(|&host| !read_for.contains(host)) {
            gaps.entry(host).or_default().push(unread_file(&file));
        }
    }
    gaps
}

fn unread_file(file: &UnreadFile) -> Gap {
    let reason = match file.leads_outside {
        true => "it leads out of the repository",
        false => "configuration that skillwire has no reader for",
    };
    Gap::lasting("unread-file", reason).at(&file.place.seen)
}

fn sorted(mut gaps: Vec<Gap>) -> Vec<Gap> {
    gaps.sort();
    gaps.dedup();
    gaps
}
