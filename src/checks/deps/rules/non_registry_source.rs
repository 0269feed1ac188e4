use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::subject::{self, Advise};
use crate::checks::deps::formats::{Format, Lock, Origin, Project, commands, without_revision};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;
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
            .level(if project.sample {
                Level::Note
            } else {
                Level::Warning
            })
            .data("source", address.as_str())
            .advise(
                "Prefer a published release, or else review that source",
                subject.commands().explain(),
            );
    }
    for lock in &project.locks {
        foreign_registries(lock, context, report);
    }
    if let Some(before) = context.before {
        new_indexes(project, before.unit.and_then(Unit::project), report);
    }
}

/// pip takes the highest version that any index offers, so one more index is a source for every package.
fn new_indexes(project: &Project, base: Option<&Project>, report: &mut Reporter) {
    let is_known = |host: &String| base.is_some_and(|base| base.registries.hosts.contains(host));
    for manifest in project
        .manifests
        .iter()
        .filter(|manifest| !manifest.inherited)
    {
        for (host, span) in manifest
            .extra_indexes
            .iter()
            .filter(|(host, _)| !is_known(host))
        {
            let message = format!(
                "This adds {} as a second index. pip takes each package from whichever has the higher version, \
                 so whoever runs it can replace any of them.",
                code(host)
            );
            report
                .at(&manifest.source, *span, message)
                .subject(format!("index {host}"))
                .level(if project.sample {
                    Level::Note
                } else {
                    Level::Warning
                })
                .data("source", host.as_str())
                .advise(
                    "Keep it only if you trust that host, and pin the packages by hash",
                    format!(
                        "{} --generate-hashes",
                        commands::lock(manifest.format, &manifest.source.path)
                    ),
                );
        }
    }
}

/// One finding for each host that is neither the usual one nor declared.
fn foreign_registries(lock: &Lock, context: &Context<'_>, report: &mut Reporter) {
    let base = context.before.and_then(|before| before.unit?.project());
    let old = base
        .and_then(|base| base.locks.iter().find(|old| old.format == lock.format))
        .map(hosts);
    let used = hosts(lock);
    let usual = commonest(old.as_ref().filter(|old| !old.is_empty()).unwrap_or(&used));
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
        let message = format!(
            "{}{others} comes from {}, a registry that this repository does not declare. Whoever runs it chooses the code.",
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
