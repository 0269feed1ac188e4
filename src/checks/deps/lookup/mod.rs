//! Advisories, licences and imports: what a project's own files do not say about its dependencies.

pub(crate) mod database;
mod deps_dev;
mod gaps;
mod indexes;
mod installed;
mod osv;
mod service;
mod usage;

use self::database::Database;
use self::deps_dev::Details;
use self::installed::Installed;
use self::service::Service;
use super::formats::advisory::{Advisory, Release};
use super::formats::facts::{DependencyFacts, Known};
use super::formats::{Dependency, Ecosystem, Project, Registries};
use super::units::registries_above;
use crate::checks::lookup::{Gathered, Lookup, Settings};
use crate::model::change::Changes;
use crate::model::files::Files;
use crate::model::gap::{Gap, Provenance};
use crate::model::pair::Pair;
use crate::model::unit::Unit;
use crate::system::cache::Cache;

use std::io;
use std::sync::OnceLock;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

/// How the command line sets up the audit.
#[derive(Debug, Clone, Default)]
pub(crate) struct AuditSettings {
    pub(crate) osv_url: String,
    pub(crate) deps_dev_url: String,
    /// Each is for one try of one request.
    pub(crate) osv_time_limit: Duration,
    pub(crate) deps_dev_time_limit: Duration,
    /// Whether only the base can declare a registry, as when it also supplies the configuration.
    pub(crate) trusts_base_only: bool,
    pub(crate) wants_inventory: bool,
}

/// The sources of one run. Each is opened when a unit first needs it.
#[derive(Default)]
pub(crate) struct Sources {
    cache: OnceLock<Cache>,
    database: OnceLock<io::Result<Database>>,
    osv: OnceLock<osv::Osv>,
    deps_dev: OnceLock<Service<Details>>,
}

/// What one source says of the releases that it was asked about.
#[derive(Default)]
struct Answers<T> {
    /// A release is absent if the source could not be asked about it.
    known: FxHashMap<Release, T>,
    gaps: Vec<Gap>,
    source: Option<Provenance>,
}

impl Sources {
    fn cache(&self, settings: &Settings) -> &Cache {
        self.cache.get_or_init(|| Cache::open(Some(&settings.root)))
    }

    fn advisories(&self, settings: &Settings, releases: &[Release]) -> Answers<Vec<Advisory>> {
        match &settings.advisory_db {
            _ if releases.is_empty() => Answers::default(),
            Some(dir) => {
                let database = self
                    .database
                    .get_or_init(|| Database::open(dir, self.cache(settings)));
                let database = database.as_ref().map_err(ToString::to_string);
                let answers = database.and_then(|database| {
                    database
                        .advisories(releases)
                        .map_err(|error| error.to_string())
                });
                answers.unwrap_or_else(|error| {
                    let reason =
                        format!("The advisory database cannot be read or indexed: {error}.");
                    Answers {
                        gaps: vec![Gap::transient("advisories-unavailable", reason)],
                        ..Answers::default()
                    }
                })
            }
            None if settings.online => {
                let open = || osv::open(&settings.audit, self.cache(settings).clone());
                osv::advisories(self.osv.get_or_init(open), releases)
            }
            None => Answers::default(),
        }
    }

    /// Both services are asked at once, so that two outages cost one wait.
    fn ask(
        &self,
        settings: &Settings,
        releases: &[Release],
    ) -> (Answers<Vec<Advisory>>, Answers<Details>) {
        if !settings.online || releases.is_empty() {
            return (self.advisories(settings, releases), Answers::default());
        }
        let open = || deps_dev::open(&settings.audit, self.cache(settings).clone());
        let mut details = Answers::default();
        let advisories = std::thread::scope(|scope| {
            scope.spawn(|| details = deps_dev::details(self.deps_dev.get_or_init(open), releases));
            self.advisories(settings, releases)
        });
        (advisories, details)
    }
}

/// One side of a unit, with the dependencies to examine on it.
struct Side<'a> {
    project: &'a Project,
    examined: Vec<Examined<'a>>,
}

struct Examined<'a> {
    index: usize,
    dependency: &'a Dependency,
    private: bool,
    /// What to ask about, if it is one version of a public package.
    release: Option<Release>,
}

pub(crate) fn gather(lookup: &Lookup<'_>, pair: &Pair, gathered: &mut Gathered) {
    let [base, head] = [&pair.base, &pair.head].map(|unit| unit.as_ref().and_then(Unit::project));
    if base.or(head).is_none() {
        return;
    }
    let path = &pair.unit().id.path;
    let base_files = lookup.change.map(Changes::base);
    let trusted = trusted(lookup, path, base, head);
    let [mut old, new] =
        [(base, head), (head, base)].map(|(own, other)| Some(side(lookup, own?, other, &trusted)));
    if let Some((old, new)) = old.as_mut().zip(new.as_ref()) {
        forget_the_hidden(old, new);
    }
    let examined = old.iter().chain(&new).flat_map(|side| &side.examined);
    let mut releases: Vec<Release> = examined
        .filter_map(|examined| examined.release.clone())
        .collect();
    releases.sort();
    releases.dedup();
    let (advisories, details) = lookup.dependencies.ask(lookup.settings, &releases);

    // Reading a source tree twice is worth it only when the change alters what is declared.
    let names = |project: Option<&'_ Project>| -> FxHashSet<String> {
        project
            .into_iter()
            .flat_map(Project::requirements)
            .map(|(_, requirement)| requirement.alias.clone())
            .collect()
    };
    let reads_imports =
        lookup.change.is_none() || path.ends_with(".py") || names(base) != names(head);
    let facts =
        |side: &Side<'_>, files: &dyn Files, installed: Option<Installed>| DependencyFacts {
            examined: side
                .examined
                .iter()
                .map(|examined| {
                    let mut known = known(
                        side.project,
                        examined,
                        &advisories,
                        &details,
                        installed.as_ref(),
                    );
                    known
                        .advisories
                        .retain(|advisory| !lookup.config.deps.accepts(advisory));
                    (examined.index, known)
                })
                .collect(),
            trusted: trusted.clone(),
            new_indexes: Vec::new(),
            usage: if reads_imports {
                usage::of(files, side.project)
            } else {
                Default::default()
            },
            wants_inventory: lookup.settings.audit.wants_inventory,
        };
    if let Some((old, files)) = old.as_ref().zip(base_files) {
        gathered.base.dependencies = facts(old, files, None);
    }
    if let Some(new) = &new {
        let installed = lookup
            .head
            .directory()
            .and_then(|root| Installed::beside(root, path, new.project));
        gathered.head.dependencies = facts(new, lookup.head, installed);
        if let Some(files) = base_files {
            gathered.head.dependencies.new_indexes = indexes::added(files, path, base, new.project);
        }
        gathered.gaps.extend(gaps::of(
            lookup.settings,
            path,
            new,
            &gathered.head.dependencies,
            &advisories,
            &details,
        ));
    }
    gathered
        .sources
        .extend(advisories.source.into_iter().chain(details.source));
}

fn trusted(
    lookup: &Lookup<'_>,
    path: &str,
    base: Option<&Project>,
    head: Option<&Project>,
) -> Registries {
    let mut trusted = match (base, lookup.change) {
        (Some(base), _) => base.registries.clone(),
        (None, Some(change)) => registries_above(change.base(), path),
        (None, None) => Registries::default(),
    };
    if let Some(head) =
        head.filter(|_| lookup.change.is_none() || !lookup.settings.audit.trusts_base_only)
    {
        trusted.extend(&head.registries);
    }
    trusted
}

/// The dependencies of `project` that `other` does not have in the same version, origin and scope.
fn side<'a>(
    lookup: &Lookup<'_>,
    project: &'a Project,
    other: Option<&Project>,
    trusted: &Registries,
) -> Side<'a> {
    let unchanged: FxHashSet<_> = other
        .into_iter()
        .flat_map(|other| &other.dependencies)
        .map(Dependency::state)
        .collect();
    let changed = project
        .dependencies
        .iter()
        .enumerate()
        .filter(|(_, dependency)| !unchanged.contains(&dependency.state()));
    let ecosystem = project.ecosystem();
    let examine = |(index, dependency): (usize, &'a Dependency)| {
        let private = lookup.config.deps.private.contains(ecosystem, dependency)
            || dependency
                .origin
                .private_registry()
                .is_some_and(|name| trusted.private.contains(name));
        let version = dependency
            .version
            .as_deref()
            .filter(|_| dependency.origin.is_registry() && !private);
        let version = version.map(|version| {
            if ecosystem == Ecosystem::Npm {
                version.trim_start_matches('v')
            } else {
                version
            }
        });
        // One query with an empty name or version would fail its whole batch.
        let version = version.filter(|version| !version.is_empty() && !dependency.name.is_empty());
        let release = version.map(|version| Release {
            ecosystem,
            name: dependency.name.clone(),
            version: version.to_owned(),
        });
        Examined {
            index,
            dependency,
            private,
            release,
        }
    };
    Side {
        project,
        examined: changed.map(examine).collect(),
    }
}

/// A change that loosens a pin, or takes the lock away, hides a package's flaws and fixes none. Such packages
/// are not examined in the base, so that nothing is credited.
fn forget_the_hidden(old: &mut Side<'_>, new: &Side<'_>) {
    let (visible, hidden): (Vec<_>, Vec<_>) = new
        .examined
        .iter()
        .partition(|examined| examined.release.is_some());
    let [visible, hidden] = [visible, hidden].map(|part| {
        part.iter()
            .map(|examined| &examined.dependency.name)
            .collect::<FxHashSet<_>>()
    });
    let lost_its_lock = new.project.locks.is_empty() && !new.project.dependencies.is_empty();
    old.examined.retain(
        |Examined {
             dependency,
             release,
             ..
         }| {
            let is_hidden =
                hidden.contains(&dependency.name) || (lost_its_lock && dependency.entry.is_some());
            release.is_none() || !is_hidden || visible.contains(&dependency.name)
        },
    );
}

fn known(
    project: &Project,
    examined: &Examined<'_>,
    advisories: &Answers<Vec<Advisory>>,
    details: &Answers<Details>,
    installed: Option<&Installed>,
) -> Known {
    let Examined {
        dependency,
        release,
        ..
    } = examined;
    let details = release
        .as_ref()
        .and_then(|release| details.known.get(release));
    let entry = project.entry(dependency).map(|(_, package)| package);
    // The registry's word comes before the lock's, which the change may have written.
    let stated = details
        .and_then(Details::licence)
        .or_else(|| entry?.licence.clone());
    Known {
        private: examined.private,
        advisories: release
            .as_ref()
            .and_then(|release| advisories.known.get(release))
            .cloned()
            .unwrap_or_default(),
        licence: stated.or_else(|| installed?.licence(dependency)),
        licence_looked_up: details.is_some(),
        deprecated: details
            .and_then(Details::deprecation)
            .map(str::to_owned)
            .or_else(|| entry?.deprecated.clone()),
    }
}
