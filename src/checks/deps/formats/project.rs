//! A manifest, its workspace's members and their lock files, taken together.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::inventory::{self, Reach};
use super::{
    Ecosystem, Format, Lock, Manifest, Origin, Override, Package, Registries, Requirement, Role,
    Scope,
};
use crate::model::unit::Unit;
use crate::syntax::{Source, Span};

/// Links of a chain that are named; a longer one is cut in the middle.
const CHAIN_LINKS: usize = 5;

#[derive(Debug)]
pub(crate) struct Project {
    /// The format of its manifests, whether or not it has any.
    pub(crate) format: Format,
    pub(crate) manifests: Vec<Manifest>,
    pub(crate) locks: Vec<Lock>,
    /// Whether a lock file is there, even one that cannot be read. An empty one does not count.
    pub(crate) locked: bool,
    /// The format of the lock that its tool writes, or of its manifests where nothing tells the tool.
    pub(crate) installer: Format,
    /// Whether it is there to be copied or read, and not to be installed.
    pub(crate) sample: bool,
    /// Whether it is a sample, a test application or the like, which nobody ships.
    pub(crate) incidental: bool,
    /// Whether a skill bundles it.
    pub(crate) in_skill: bool,
    pub(crate) registries: Registries,
    /// Those of the first manifest. Package managers ignore the overrides of a workspace's members.
    pub(crate) overrides: Vec<Override>,
    /// Each package once for each lock file, version and origin.
    pub(crate) dependencies: Vec<Dependency>,
    pub(crate) disagreements: Vec<Disagreement>,
    /// The packages that some manifest which is not incidental takes from outside a registry.
    shipped_names: FxHashSet<String>,
    /// How each entry of each lock is reached.
    pub(super) reaches: Vec<Vec<Option<Reach>>>,
}

impl Unit {
    pub(crate) fn project(&self) -> Option<&Project> {
        self.document()
    }
}

/// A requirement of one of the project's manifests.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Declaration {
    pub(crate) manifest: usize,
    pub(crate) requirement: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Dependency {
    pub(crate) name: String,
    pub(crate) version: Option<String>,
    pub(crate) origin: Origin,
    pub(crate) scope: Scope,
    pub(crate) direct: bool,
    pub(crate) declared: Option<Declaration>,
    /// A lock, and the entry in it.
    pub(crate) entry: Option<(usize, usize)>,
    /// The override that brings it in, where nothing else lists it.
    pub(crate) forced_by: Option<usize>,
}

/// A requirement that a lock does not meet.
#[derive(Debug)]
pub(crate) struct Disagreement {
    pub(crate) declared: Declaration,
    pub(crate) lock: usize,
    pub(crate) mismatch: Mismatch,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Mismatch {
    Absent,
    /// This entry has another version, or is another package.
    Entry(usize),
}

impl Project {
    /// `dir` is the directory of the lock files.
    pub(crate) fn new(
        format: Format,
        dir: &str,
        manifests: Vec<Manifest>,
        locks: Vec<Lock>,
        mut registries: Registries,
    ) -> Self {
        let declared = manifests
            .iter()
            .map(|file| &file.registries)
            .chain(locks.iter().map(|file| &file.registries));
        for more in declared {
            registries.extend(more);
        }
        let mut project = Self {
            format,
            locked: !locks.is_empty(),
            installer: locks.first().map_or(format, |lock| lock.format),
            sample: false,
            incidental: false,
            in_skill: false,
            overrides: manifests
                .first()
                .map(|root| root.overrides.clone())
                .unwrap_or_default(),
            shipped_names: shipped_names(&manifests),
            manifests,
            locks,
            registries,
            dependencies: Vec::new(),
            disagreements: Vec::new(),
            reaches: Vec::new(),
        };
        inventory::take(&mut project, dir);
        // Naming a registry for a package is a declaration of it.
        let assigned = project
            .dependencies
            .iter()
            .filter(|found| found.origin.private_registry().is_some());
        project.registries.hosts.extend(
            assigned
                .clone()
                .filter(|found| found.declared.is_some() && format != Format::PackageJson)
                .filter_map(|found| found.origin.host().map(str::to_owned)),
        );
        project.registries.private.extend(
            assigned.filter_map(|found| found.origin.private_registry().map(str::to_owned)),
        );
        project
    }

    pub(crate) fn ecosystem(&self) -> Ecosystem {
        self.format.ecosystem()
    }

    pub(super) fn requirement_at(&self, at: Declaration) -> &Requirement {
        &self.manifests[at.manifest].requirements[at.requirement]
    }

    pub(crate) fn declaration(&self, at: Declaration) -> (&Manifest, &Requirement) {
        (&self.manifests[at.manifest], self.requirement_at(at))
    }

    /// The requirements whose lines this project answers for.
    pub(crate) fn requirements(&self) -> impl Iterator<Item = (&Manifest, &Requirement)> {
        let own = self.manifests.iter().filter(|manifest| !manifest.inherited);
        own.flat_map(|manifest| {
            manifest
                .requirements
                .iter()
                .map(move |requirement| (manifest, requirement))
        })
    }

    pub(crate) fn requirement(&self, dependency: &Dependency) -> Option<&Requirement> {
        dependency.declared.map(|at| self.requirement_at(at))
    }

    pub(crate) fn entry(&self, dependency: &Dependency) -> Option<(&Lock, &Package)> {
        dependency
            .entry
            .map(|(lock, entry)| (&self.locks[lock], &self.locks[lock].packages[entry]))
    }

    /// Whether another unit reports on it.
    pub(crate) fn inherits(&self, dependency: &Dependency) -> bool {
        dependency
            .declared
            .is_some_and(|at| self.manifests[at.manifest].inherited)
    }

    /// The file that lists it: its lock file if it has one. A go.sum is not that.
    pub(crate) fn file(&self, dependency: &Dependency) -> &str {
        let own = dependency
            .declared
            .filter(|_| self.format != Format::Requirements && !self.inherits(dependency));
        match self.entry(dependency) {
            Some((lock, _)) if lock.format != Format::GoSum => &lock.source.path,
            _ => &self.manifests[own.map_or(0, |at| at.manifest)].source.path,
        }
    }

    /// Where a finding about it stands: on its manifest's line if it has one, else on its lock's.
    pub(crate) fn place(&self, dependency: &Dependency) -> Option<(&Arc<Source>, Span)> {
        let declared = dependency.declared.map(|at| self.declaration(at));
        let declared = declared.map(|(manifest, requirement)| (&manifest.source, requirement.span));
        let forced = self
            .forced_by(dependency)
            .map(|forced| (&forced.source, forced.replacement.span));
        declared.or(forced).or_else(|| {
            self.entry(dependency)
                .map(|(lock, package)| (&lock.source, package.span))
        })
    }

    pub(crate) fn forced_by(&self, dependency: &Dependency) -> Option<&Override> {
        dependency.forced_by.map(|index| &self.overrides[index])
    }

    /// Whether only a sample, a test application or the like asks for this package from outside a registry.
    pub(crate) fn is_incidental(&self, dependency: &Dependency) -> bool {
        let Some(at) = dependency.declared else {
            return self.incidental;
        };
        // Several members of a workspace may ask for one package, and the first need not be the one that ships.
        self.manifests[at.manifest].incidental && !self.shipped_names.contains(&dependency.name)
    }

    /// The hosts that it declares, and those that its locks use.
    pub(crate) fn hosts(&self) -> impl Iterator<Item = &str> {
        let entries = self.locks.iter().flat_map(|lock| &lock.packages);
        let declared = self.registries.hosts.iter().map(String::as_str);
        declared.chain(entries.filter_map(|package| package.origin.host()))
    }

    /// The packages that pull a transitive dependency in, from the direct one down. `…` stands for several.
    pub(crate) fn chain(&self, dependency: &Dependency) -> Vec<&str> {
        let Some((lock, entry)) = dependency.entry else {
            return Vec::new();
        };
        let (reaches, packages) = (&self.reaches[lock], &self.locks[lock].packages);
        let parent = |&entry: &usize| reaches[entry]?.parent;
        let above = std::iter::successors(parent(&entry), parent).take(CHAIN_LINKS + 1);
        let mut chain: Vec<&str> = above.map(|entry| packages[entry].name.as_str()).collect();
        if let Some(reach) = reaches[entry].filter(|_| chain.len() > CHAIN_LINKS) {
            chain.truncate(CHAIN_LINKS - 2);
            chain.extend(["…", &packages[reach.root].name]);
        }
        chain.reverse();
        chain
    }

    /// The format of the file that decides which tool installs it.
    pub(crate) fn tool(&self, dependency: Option<&Dependency>) -> Format {
        let lock = dependency
            .and_then(|dependency| self.entry(dependency))
            .map(|(lock, _)| lock);
        lock.or(self.locks.first())
            .map_or(self.installer, |lock| lock.format)
    }
}

fn shipped_names(manifests: &[Manifest]) -> FxHashSet<String> {
    let shipped = manifests.iter().filter(|manifest| !manifest.incidental);
    shipped
        .flat_map(|manifest| &manifest.requirements)
        .filter(|requirement| !requirement.origin.is_registry())
        .map(|requirement| requirement.name.clone())
        .collect()
}

/// See [`Dependency::state`].
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct DependencyState<'a> {
    name: &'a str,
    version: Option<&'a str>,
    /// `None` for any registry.
    origin: Option<&'a Origin>,
    scope: Scope,
}

impl Dependency {
    pub(super) fn declared_only(at: Declaration, requirement: &Requirement) -> Self {
        Self {
            name: requirement.name.clone(),
            version: match &requirement.pin {
                super::Pin::Exact(version) => Some(version.clone()),
                _ => None,
            },
            origin: requirement.origin.clone(),
            scope: requirement.scope,
            direct: requirement.role != Role::Indirect,
            declared: Some(at),
            entry: None,
            forced_by: None,
        }
    }

    /// What a change has to alter for the dependency to count as moved. A change of mirror does not.
    pub(crate) fn state(&self) -> DependencyState<'_> {
        DependencyState {
            name: &self.name,
            version: self.version.as_deref(),
            origin: (!self.origin.is_registry()).then_some(&self.origin),
            scope: self.scope,
        }
    }

    /// `name@version`, or the name where no version is known.
    pub(crate) fn label(&self) -> String {
        self.version.as_ref().map_or_else(
            || self.name.clone(),
            |version| format!("{}@{version}", self.name),
        )
    }
}
