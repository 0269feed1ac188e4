use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::subject::{self, Advise};
use crate::checks::deps::formats::{
    Dependency, Ecosystem, Format, Index, Lock, Origin, Project, Scope, Serves, commands,
    names_a_commit, without_revision,
};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::text::phrase::{code, count};

pub(super) const RULE: Rule = Rule::new(
    "deps/non-registry-source",
    Level::Warning,
    include_str!("non_registry_source.md"),
    Check::Project(check),
);

fn check(project: &Project, context: &Context<'_>, report: &mut Reporter) {
    for subject in subject::examined(project, context).filter(|subject| !subject.known.private) {
        let (what, address) = match &subject.dependency.origin {
            Origin::Git(address) => ("a repository", address),
            Origin::Url(address) => ("an archive", address),
            _ => continue,
        };
        subject
            .report(
                report,
                &format!(
                    "comes from {what}, {}, so no advisory or licence can be looked up for it.",
                    code(address)
                ),
            )
            .subject(format!(
                "{} {}",
                subject.dependency.name,
                without_revision(address)
            ))
            .level(
                if project.is_incidental(subject.dependency)
                    || is_pinned_tool(project, subject.dependency)
                {
                    Level::Note
                } else {
                    Level::Warning
                },
            )
            .data("source", address.as_str())
            .advise(
                "Prefer a published release, or else review that source",
                subject.commands().explain(),
            );
    }
    for lock in &project.locks {
        foreign_registries(project, lock, context, report);
    }
    new_indexes(project, context, report);
}

/// A tool that never ships, and whose code cannot change without a change here.
fn is_pinned_tool(project: &Project, dependency: &Dependency) -> bool {
    // A lock names a commit even where the manifest follows a branch.
    let asked = project
        .requirement(dependency)
        .map_or(&dependency.origin, |found| &found.origin);
    dependency.scope == Scope::Development
        && matches!(asked, Origin::Git(address) | Origin::Url(address) if names_a_commit(address))
}

/// One finding for each host that the change has packages installed from.
fn new_indexes(project: &Project, context: &Context<'_>, report: &mut Reporter) {
    let indexes = &context.facts.dependencies.new_indexes;
    if indexes.is_empty() {
        return;
    }
    let base = context.before.and_then(|before| before.unit?.project());
    let taking_over = taking_over(project, base);
    let may_be_default = base.is_none_or(|base| {
        base.ecosystem() == Ecosystem::Npm && base.locked && base.hosts().next().is_none()
    });
    let level = |index: &Index| match &index.serves {
        _ if project.incidental => Level::Note,
        Serves::AllAsDefault if may_be_default => Level::Note,
        // This is how a repository declares a private registry.
        Serves::Assigned(name) if !taking_over.contains(name.as_str()) => Level::Note,
        _ => Level::Warning,
    };
    let mut gravest_first: Vec<&Index> = indexes.iter().collect();
    gravest_first.sort_by_key(|index| Reverse(level(index)));
    let mut seen = FxHashSet::default();
    for index in gravest_first {
        if !seen.insert(&index.host) {
            continue;
        }
        let path = project
            .manifests
            .first()
            .map_or(&index.source.path, |root| &root.source.path);
        let lock = commands::lock(project.tool(None), path);
        let (advice, command) = if project.format == Format::Requirements {
            (
                "Keep it only if you trust that host, and pin the packages by hash",
                format!("{lock} --generate-hashes"),
            )
        } else {
            (
                "Keep it only if you trust that host, and review what the lock then holds",
                lock,
            )
        };
        report
            .at(&index.source, index.span, describe_index(index))
            .subject(format!("index {}", index.host))
            .level(level(index))
            .data("source", index.host.as_str())
            .advise(advice, command);
    }
}

/// The scopes and named indexes that now serve a package which the base had.
fn taking_over<'a>(project: &'a Project, base: Option<&Project>) -> FxHashSet<&'a str> {
    let old = base.into_iter().flat_map(|base| &base.dependencies);
    let old: FxHashSet<&str> = old.map(|found| found.name.as_str()).collect();
    let kept = project
        .dependencies
        .iter()
        .filter(|found| old.contains(found.name.as_str()));
    kept.filter_map(|found| found.origin.private_registry())
        .collect()
}

fn describe_index(index: &Index) -> String {
    let host = code(&index.host);
    match &index.serves {
        Serves::All | Serves::AllAsDefault => {
            format!(
                "This has every package installed from {host}, so whoever runs it chooses the code."
            )
        }
        Serves::Any => format!(
            "This adds {host} as a second index. Any package may come from there, so whoever runs it can replace any of them."
        ),
        Serves::Linked => format!(
            "This also looks for packages among the links at {host}, so whoever runs it can replace any of them."
        ),
        Serves::Assigned(name) => format!(
            "This has the packages of {} installed from {host}, so whoever runs it chooses their code.",
            code(name)
        ),
    }
}

/// One finding for each host that is neither the usual one nor declared.
fn foreign_registries(
    project: &Project,
    lock: &Lock,
    context: &Context<'_>,
    report: &mut Reporter,
) {
    let base = context.before.and_then(|before| before.unit?.project());
    let old = base
        .and_then(|base| base.locks.iter().find(|old| old.format == lock.format))
        .filter(|old| {
            old.packages
                .iter()
                .any(|package| package.origin.is_registry())
        })
        .map(hosts);
    // The default registry is then unknown, and a tool that starts to write it changes nothing.
    let may_be_default = old
        .as_ref()
        .is_some_and(|old| old.keys().all(|host| host.is_empty()));
    let used = hosts(lock);
    let usual = commonest(old.as_ref().unwrap_or(&used));
    for (&host, &HostUse { first, packages }) in &used {
        if host.is_empty()
            || Some(host) == usual
            || context.facts.dependencies.trusted.hosts.contains(host)
        {
            continue;
        }
        let package = &lock.packages[first];
        let others = if packages > 1 {
            format!(", like {},", count(packages - 1, "other package"))
        } else {
            String::new()
        };
        let consequence = if may_be_default {
            "The lock named no registry before, so this may be the default one."
        } else {
            "Whoever runs it chooses the code."
        };
        let message = format!(
            "{}{others} comes from {}, a registry that this repository does not declare. {consequence}",
            code(&package.name),
            code(host),
        );
        report
            .at(
                &lock.source,
                package.address.unwrap_or(package.span),
                message,
            )
            .subject(host)
            .level(if may_be_default || project.incidental {
                Level::Note
            } else {
                Level::Warning
            })
            .data("package", package.name.as_str())
            .data("version", package.version.as_deref())
            .data("source", host)
            .advise(
                "Declare the registry if it is yours, or else lock again without it",
                commands::lock(lock.format, &lock.source.path),
            );
    }
}

/// The entries of a lock that come from one host.
struct HostUse {
    /// The index of the first.
    first: usize,
    packages: usize,
}

/// Each registry host of a lock. The default registry, which most formats leave unwritten, is the empty host.
fn hosts(lock: &Lock) -> BTreeMap<&str, HostUse> {
    let unwritten = (lock.format != Format::PackageLock).then_some("");
    let mut hosts = BTreeMap::new();
    for (index, package) in lock
        .packages
        .iter()
        .enumerate()
        .filter(|(_, package)| package.origin.is_registry())
    {
        if let Some(host) = package.origin.host().or(unwritten) {
            hosts
                .entry(host)
                .or_insert(HostUse {
                    first: index,
                    packages: 0,
                })
                .packages += 1;
        }
    }
    hosts
}

fn commonest<'a>(hosts: &BTreeMap<&'a str, HostUse>) -> Option<&'a str> {
    hosts
        .iter()
        .max_by_key(|(_, used)| (used.packages, Reverse(used.first)))
        .map(|(&host, _)| host)
}
