//! What the hosts load from a tree.
//!
//! A host does not look for files that resemble skills. It starts from the fixed paths of a root, and follows
//! links, manifests and marketplace entries. [`Loadouts::find`] does the same for every host at once:
//!
//! 1. `roots` walks the tree for the directories that a host could start from, and passes over dormant ones.
//! 2. `search` follows each host's profile from each of them, and notes a [`LoadoutEntry`] for all that it meets.
//! 3. `units` joins the entries that are one thing, such as a skill that five hosts load.
//!
//! No unit is read until [`load`] is called for it, and a [`Reach`] can keep the walk to a few paths.

mod budget;
mod descent;
mod entry;
mod filter;
mod linked;
mod load;
mod roots;
mod search;
mod tables;
mod units;
mod unread;
mod walker;

use std::sync::Arc;

use rayon::prelude::*;

pub(crate) use self::budget::{Budget, SkillList, skill_list};
pub(in crate::hosts) use self::descent::Step;
pub(crate) use self::descent::{Miss, Missed};
pub(crate) use self::entry::{Found, LoadoutEntry, Position};
pub(crate) use self::filter::{Filter, Reach};
pub(crate) use self::linked::linked_paths;
pub(crate) use self::load::{load, load_skill};
pub(crate) use self::roots::{Starts, is_looked_for, walk};
pub(in crate::hosts) use self::search::{Search, SearchRoot};
pub(crate) use self::unread::{ConfigDirectory, UnreadFile, UnreadPaths};
use super::common::{agent_plugins, catalogue, plugin_layout};
use super::{Host, Hosts};
use crate::model::files::Files;
use crate::model::grant::{Grants, Toolset};
use crate::model::loadout::{Place, Root};
use crate::model::unit::{Kind, UnitId};
use crate::text::paths;

/// Every host's loadouts on one side of a change, unit by unit.
#[derive(Clone)]
pub(crate) struct Loadouts {
    /// Sorted by id.
    pub(crate) units: Vec<Found>,
    /// The directories that hosts start from.
    roots: Vec<String>,
    /// The links at which a search had to stop, since they lead out of the repository.
    outward_links: Vec<UnreadFile>,
}

impl Loadouts {
    pub(crate) fn find(reach: &Reach<'_>) -> Self {
        Self::starting_at(reach, Starts::find(reach))
    }

    pub(crate) fn starting_at(reach: &Reach<'_>, starts: Starts) -> Self {
        let follows = |place: &_| reach.follows(place);
        let mut search = Search::new(reach.files, &follows);
        // The search goes root by root, so what it needs of each plugin's manifest is read beforehand, in parallel.
        let of_plugin = |dir: &String| {
            let hosts = plugin_hosts(reach.files, dir);
            hosts
                .iter()
                .for_each(|host| plugin_layout::read_ahead(reach.files, host, dir));
            hosts
        };
        let plugins: Vec<_> = starts
            .roots
            .par_iter()
            .with_min_len(16)
            .map(of_plugin)
            .collect();
        for (dir, hosts) in starts.roots.iter().zip(plugins) {
            search.start_from(dir, hosts);
        }
        // People work among the tests, so instructions there are real, while configuration there is a fixture.
        for (dir, &host) in starts
            .tests
            .iter()
            .flat_map(|dir| Host::ALL.iter().map(move |host| (dir, host)))
        {
            search.table(host, dir, |file| {
                file.kind == Kind::Instructions && !file.path.contains('/')
            });
        }
        let (mut entries, outward_links) = search.finish();
        entries.extend(starts.loose);
        Self {
            units: units::join(reach, entries),
            roots: starts.roots,
            outward_links,
        }
    }

    pub(crate) fn get(&self, id: &UnitId) -> Option<&Found> {
        let index = self.units.binary_search_by(|found| found.id.cmp(id)).ok()?;
        Some(&self.units[index])
    }

    /// The units whose entry file is at `path`.
    pub(crate) fn at(&self, path: &str) -> &[Found] {
        let rest = &self.units[self
            .units
            .partition_point(|found| found.id.path.as_str() < path)..];
        &rest[..rest.partition_point(|found| found.id.path == path)]
    }

    /// What the hosts read and skillwire has no reader for.
    pub(crate) fn unread(&self, reach: &Reach<'_>) -> UnreadPaths {
        let mut unread = unread::find(reach, &self.roots);
        unread.files.extend(self.outward_links.iter().cloned());
        unread
    }
}

/// The hosts that have a plugin in `dir`.
pub(crate) fn plugin_hosts(files: &dyn Files, dir: &str) -> Hosts {
    // A folder of manifests that has only a marketplace makes no plugin of its directory.
    let marks_one = |marker: &&str| {
        let holds = |name| files.has(dir, &paths::join(marker, name));
        files.has(dir, marker) && (holds("plugin.json") || !holds("marketplace.json"))
    };
    let has_plugin = |host: &Host| {
        let profile = host.profile();
        profile.plugin_markers.iter().any(marks_one)
            || profile.reader.has_plugin(files, dir)
            || (profile.takes_agent_plugins && agent_plugins::is_at(files, dir))
            || profile
                .marketplace()
                .is_some_and(|format| catalogue::lists(files, format, dir))
    };
    Hosts::ALL.iter().filter(has_plugin).collect()
}

pub(crate) fn is_plugin(files: &dyn Files, dir: &str) -> bool {
    !plugin_hosts(files, dir).is_empty()
}

/// Whether `root` is there on this side. Any directory can be a project, whatever it holds.
pub(crate) fn stands(files: &dyn Files, host: &str, root: &Root) -> bool {
    let is_a_plugin_of = |host| plugin_hosts(files, &root.path).contains(host);
    files.kind(&root.path).is_some()
        && (!root.is_plugin || Host::named(host).is_some_and(is_a_plugin_of))
}

/// The grants of each file of `root` whose grants hold for all of it, as a plugin's hooks do.
pub(crate) fn root_grants(files: &dyn Files, host: &str, root: &Root) -> Arc<Vec<Grants>> {
    let key = paths::join(&format!("{host}/{}", root.is_plugin), &root.path);
    files.memo().of(&key, || match Host::named(host) {
        Some(host) => {
            let mut all = host.profile().reader.root_grants(files, root);
            all.extend(grants_of_table(files, host, root));
            all
        }
        None => Vec::new(),
    })
}

fn grants_of_table(files: &dyn Files, host: Host, root: &Root) -> Vec<Grants> {
    let mut search = Search::new(files, &|_| true);
    match root.is_plugin {
        true if refuses_plugin(files, host, &root.path) => {}
        true => plugin_layout::search(&mut search, host, &Place::plain(&root.path)),
        false => search.table(host, &root.path, |file| {
            file.kind.holds_for_its_root() && !file.is_visit
        }),
    }
    let entries = search
        .finish()
        .0
        .into_iter()
        .filter(|entry| entry.kind.holds_for_its_root());
    let units = entries.map(|entry| load::of_entry(files, host, &entry));
    let readings = units
        .flat_map(|unit| unit.readings)
        .filter(|reading| reading.part().is_none());
    readings
        .filter_map(|reading| reading.grants().cloned())
        .collect()
}

/// Whether the plugin in `dir` has a fault for which `host` loads none of it.
fn refuses_plugin(files: &dyn Files, host: Host, dir: &str) -> bool {
    host.profile().reader.refuses_plugin(files, dir) || plugin_layout::is_refused(files, host, dir)
}

/// The tools of the agent that a skill of `root` calls `name`, or with no name those of a session. `None` if
/// that agent is not in the repository.
pub(crate) fn tools_of(
    files: &dyn Files,
    host: &str,
    root: &Root,
    name: Option<&str>,
) -> Option<Toolset> {
    Host::named(host)?
        .profile()
        .reader
        .tools_of(files, root, name)
}
