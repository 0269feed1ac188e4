//! Matching requirements with lock entries, and working out why each entry is installed.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::lock::ByName;
use super::npm::package_lock;
use super::{
    Declaration, Dependency, Disagreement, Ecosystem, Format, Keys, Lock, Mismatch, Origin, Pin,
    Project, Requirement, Role, Root, Scope, overrides,
};
use crate::text::address::normal_host;
use crate::text::paths;

/// The shortest way to an entry from a direct dependency of the most serious scope that has one.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reach {
    pub(super) scope: Scope,
    pub(super) parent: Option<usize>,
    pub(super) root: usize,
}

/// Fills in the dependencies and the disagreements of `project`.
pub(super) fn take(project: &mut Project, dir: &str) {
    let mut met = FxHashSet::default();
    for lock in 0..project.locks.len() {
        let declared = bind(project, lock, dir, &mut met);
        let reaches = walk(project, &project.locks[lock], &declared);
        let mut found = locked(project, lock, &declared, &reaches);
        mark_private(project, lock, &mut found);
        project.dependencies.append(&mut found);
        project.reaches.push(reaches);
    }
    let mut unlocked: Vec<_> = declarations(project)
        .filter(|(at, requirement)| {
            requirement.role != Role::Peer && !met.contains(&(at.manifest, at.requirement))
        })
        .map(|(at, requirement)| Dependency::declared_only(at, requirement))
        .collect();
    for dependency in &mut unlocked {
        mark_private_scope(project, dependency);
    }
    // An unpinned requirement beside a pinned one of the same name gets that version.
    let pinned: FxHashSet<_> = unlocked
        .iter()
        .filter(|found| found.version.is_some())
        .map(|found| found.name.clone())
        .collect();
    let is_settled = |found: &Dependency| {
        project.ecosystem() == Ecosystem::PyPi
            && found.version.is_none()
            && found.origin.is_registry()
            && pinned.contains(&found.name)
    };
    unlocked.retain(|found| !is_settled(found));
    project.dependencies.extend(distinct(unlocked));
    for mut dependency in overrides::unlisted(project) {
        mark_private_scope(project, &mut dependency);
        project.dependencies.push(dependency);
    }
}

fn declarations(project: &Project) -> impl Iterator<Item = (Declaration, &Requirement)> {
    project
        .manifests
        .iter()
        .enumerate()
        .flat_map(|(manifest, file)| {
            let numbered = file.requirements.iter().enumerate();
            numbered.map(move |(requirement, found)| {
                (
                    Declaration {
                        manifest,
                        requirement,
                    },
                    found,
                )
            })
        })
}

/// The requirement, of the most serious scope, that each entry answers. `met` gains those that have an entry.
fn bind(
    project: &mut Project,
    index: usize,
    dir: &str,
    met: &mut FxHashSet<(usize, usize)>,
) -> Vec<Option<Declaration>> {
    let lock = &project.locks[index];
    let by_name = if project.manifests.is_empty() {
        ByName::default()
    } else {
        lock.by_name()
    };
    let overridden: FxHashSet<&String> = project
        .manifests
        .iter()
        .flat_map(|manifest| &manifest.overridden)
        .chain(&lock.overridden)
        .collect();
    let mut declared: Vec<Option<Declaration>> = vec![None; lock.packages.len()];
    let mut disagreements = Vec::new();
    // A peer range says nothing of what is installed here, so it binds only what nothing else does.
    let rank = |requirement: &Requirement| (requirement.role == Role::Peer, requirement.scope);
    for (at, requirement) in
        declarations(project).filter(|(_, requirement)| requirement.role != Role::Build)
    {
        let member = paths::parent(&project.manifests[at.manifest].source.path);
        let candidates = candidates(lock, &by_name, &paths::relative(dir, member), requirement);
        let forced =
            overridden.contains(&requirement.alias) || overridden.contains(&requirement.name);
        let fits = |&entry: &usize| {
            let package = &lock.packages[entry];
            let is_comparable = package.origin.is_registry() && requirement.origin.is_registry();
            let is_same = package.name == requirement.name || requirement.range.contains(':');
            !is_comparable
                || (is_same
                    && package
                        .version
                        .as_deref()
                        .is_none_or(|version| requirement.allows(version)))
        };
        let fitting: Vec<usize> = candidates.iter().copied().filter(fits).collect();
        let excused =
            forced || requirement.role == Role::Peer || requirement.origin == Origin::Local;
        let mismatch = match candidates.first() {
            _ if excused || !fitting.is_empty() => None,
            _ if requirement.role == Role::Conditional && project.ecosystem() != Ecosystem::Npm => {
                None
            }
            Some(&entry) if lock.format != Format::GoSum => Some(Mismatch::Entry(entry)),
            // An entry that could not be read may be the missing one.
            _ => (requirement.role != Role::Conditional && lock.unread.is_empty())
                .then_some(Mismatch::Absent),
        };
        disagreements.extend(mismatch.map(|mismatch| Disagreement {
            declared: at,
            lock: index,
            mismatch,
        }));
        // An install that mends the lock would bring in the exact version that the manifest names.
        if !candidates.is_empty()
            && (mismatch.is_none() || !matches!(requirement.pin, Pin::Exact(_)))
        {
            met.insert((at.manifest, at.requirement));
        }
        for &entry in if fitting.is_empty() {
            &candidates
        } else {
            &fitting
        } {
            if declared[entry]
                .is_none_or(|other| rank(requirement) < rank(project.requirement_at(other)))
            {
                declared[entry] = Some(at);
            }
        }
    }
    project.disagreements.append(&mut disagreements);
    declared
}

/// The entries that an install would use for `requirement` in the workspace member at `member`.
fn candidates(
    lock: &Lock,
    by_name: &ByName,
    member: &str,
    requirement: &Requirement,
) -> Vec<usize> {
    let Requirement {
        alias, name, range, ..
    } = requirement;
    match &lock.keys {
        Keys::InstallPath(installed) => package_lock::find(installed, member, alias)
            .into_iter()
            .collect(),
        Keys::Importer(importers) => importers
            .get(&(member.to_owned(), alias.clone()))
            .copied()
            .into_iter()
            .collect(),
        Keys::Descriptor(descriptors) => {
            let spellings = [
                format!("{alias}@{range}"),
                format!("{alias}@npm:{range}"),
                format!("{alias}@npm:{name}@{range}"),
            ];
            let exact = spellings
                .iter()
                .find_map(|descriptor| descriptors.get(descriptor));
            exact
                .map_or_else(|| by_name.find(name, None), std::slice::from_ref)
                .to_vec()
        }
        Keys::Name => by_name.find(name, None).to_vec(),
    }
}

fn walk(project: &Project, lock: &Lock, declared: &[Option<Declaration>]) -> Vec<Option<Reach>> {
    let of_manifests = declared.iter().enumerate();
    let of_manifests = of_manifests.filter_map(|(package, at)| {
        Some(Root {
            package,
            scope: project.requirement_at((*at)?).scope,
        })
    });
    let of_lock = lock
        .roots
        .iter()
        .copied()
        .filter(|root| declared[root.package].is_none());
    let roots: Vec<Root> = of_manifests.chain(of_lock).collect();
    let mut reaches: Vec<Option<Reach>> = vec![None; lock.packages.len()];
    for scope in [Scope::Production, Scope::Unknown, Scope::Development] {
        let starts = roots.iter().filter(|root| root.scope == scope);
        let mut queue: VecDeque<_> = starts
            .map(|root| {
                (
                    root.package,
                    Reach {
                        scope,
                        parent: None,
                        root: root.package,
                    },
                )
            })
            .collect();
        while let Some((entry, reach)) = queue.pop_front() {
            if reaches[entry].is_none() {
                reaches[entry] = Some(reach);
                queue.extend(lock.packages[entry].edges.iter().map(|&next| {
                    (
                        next,
                        Reach {
                            parent: Some(entry),
                            ..reach
                        },
                    )
                }));
            }
        }
    }
    reaches
}

fn locked(
    project: &Project,
    index: usize,
    declared: &[Option<Declaration>],
    reaches: &[Option<Reach>],
) -> Vec<Dependency> {
    let lock = &project.locks[index];
    let roots: FxHashSet<usize> = lock.roots.iter().map(|root| root.package).collect();
    distinct(lock.packages.iter().enumerate().map(|(entry, package)| {
        Dependency {
            name: package.name.clone(),
            version: package.version.clone(),
            origin: package.origin.clone(),
            // An entry cannot call itself a development dependency while production needs it.
            scope: match (reaches[entry].map(|reach| reach.scope), package.scope) {
                (Some(Scope::Production), _) => Scope::Production,
                (reached, stated) => stated.or(reached).unwrap_or(Scope::Unknown),
            },
            direct: declared[entry].map_or(roots.contains(&entry), |at| {
                project.requirement_at(at).role != Role::Indirect
            }),
            declared: declared[entry],
            entry: Some((index, entry)),
            forced_by: None,
        }
    }))
}

/// Copies of one package count once, as the copy that matters most.
fn distinct(copies: impl IntoIterator<Item = Dependency>) -> Vec<Dependency> {
    let mut places = FxHashMap::default();
    let mut kept: Vec<Dependency> = Vec::new();
    for copy in copies {
        let key = (copy.name.clone(), copy.version.clone(), copy.origin.clone());
        let place = *places.entry(key).or_insert(kept.len());
        let Some(first) = kept.get_mut(place) else {
            kept.push(copy);
            continue;
        };
        let (direct, declared) = (
            first.direct || copy.direct,
            first.declared.or(copy.declared),
        );
        if copy.scope < first.scope {
            *first = copy;
        }
        (first.direct, first.declared) = (direct, first.declared.or(declared));
    }
    kept
}

/// Carries the manifests' private registries over to the lock's entries.
fn mark_private(project: &Project, lock: usize, dependencies: &mut [Dependency]) {
    let assigned =
        |dependency: &Dependency| project.requirement(dependency)?.origin.private_registry();
    // Poetry marks every package of a primary source, although that is a mirror of the public index.
    let mut from_registries = dependencies
        .iter()
        .filter(|found| found.origin.is_registry());
    let first = from_registries
        .clone()
        .next()
        .and_then(|found| found.origin.private_registry());
    let is_mirror = project.locks[lock].format == Format::PoetryLock
        && !project.manifests.is_empty()
        && from_registries
            .all(|found| found.origin.private_registry() == first && assigned(found).is_none());
    // Where each registry is a whole source, what a private package needs from there is private too.
    let is_by_host = matches!(project.ecosystem(), Ecosystem::Cargo | Ecosystem::RubyGems);
    let hosts = dependencies
        .iter()
        .filter_map(|found| Some((found.origin.host()?.to_owned(), assigned(found)?)));
    let hosts: FxHashMap<String, &str> = hosts.filter(|_| is_by_host).collect();
    for dependency in dependencies {
        let name = assigned(dependency).or_else(|| hosts.get(dependency.origin.host()?).copied());
        if let Origin::Registry { private, .. } = &mut dependency.origin {
            *private = name
                .map(str::to_owned)
                .or(private.take().filter(|_| !is_mirror));
        }
        mark_private_scope(project, dependency);
    }
}

/// An npm scope with a registry of its own, whose addresses may have any shape.
fn mark_private_scope(project: &Project, dependency: &mut Dependency) {
    let scope = dependency
        .name
        .split_once('/')
        .map(|(scope, _)| scope)
        .filter(|scope| scope.starts_with('@'));
    let Some(scope) = scope.filter(|scope| project.registries.private.contains(*scope)) else {
        return;
    };
    let host = match &dependency.origin {
        Origin::Registry { host, .. } => host.clone(),
        Origin::Url(address) => match normal_host(address) {
            Some(host) if project.registries.hosts.contains(&host) => Some(host),
            _ => return,
        },
        _ => return,
    };
    dependency.origin = Origin::Registry {
        host,
        private: Some(scope.to_owned()),
    };
}
