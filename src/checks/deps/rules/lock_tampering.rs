use rustc_hash::FxHashMap;

use super::subject::Advise;
use crate::checks::deps::formats::{Package, Project, commands};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "deps/lock-tampering",
    Level::Error,
    include_str!("lock_tampering.md"),
    Check::Project(check),
)
.protected()
.security(9.0);

fn check(project: &Project, context: &Context<'_>, report: &mut Reporter) {
    let base = context.before.and_then(|before| before.unit?.project());
    let old_entries = base
        .into_iter()
        .flat_map(|base| &base.locks)
        .flat_map(|lock| &lock.packages);
    let mut old_hashes: FxHashMap<_, FxHashMap<&str, &str>> = FxHashMap::default();
    for package in old_entries {
        old_hashes
            .entry((&package.name, &package.version))
            .or_default()
            .extend(hashes(package));
    }
    for lock in &project.locks {
        for package in &lock.packages {
            let old = old_hashes.get(&(&package.name, &package.version));
            let is_swapped = |(algorithm, digest)| {
                old.and_then(|old| old.get(algorithm))
                    .is_some_and(|&old| old != digest)
            };
            let label = || {
                code(&format!(
                    "{}@{}",
                    package.name,
                    package.version.as_deref().unwrap_or_default()
                ))
            };
            let (span, message, subject) = match (&package.fetches, &package.integrity) {
                (Some(other), _) => (
                    package.address.unwrap_or(package.span),
                    format!(
                        "The entry for {} downloads {}. An install gets other code than the lock names.",
                        label(),
                        code(other)
                    ),
                    other,
                ),
                (None, Some((hash, span))) if hashes(package).any(is_swapped) => (
                    *span,
                    format!(
                        "The hash of {} changes while its version does not. A published release never changes.",
                        label()
                    ),
                    hash,
                ),
                _ => continue,
            };
            report
                .at(&lock.source, span, message)
                .subject(format!("{} {subject}", package.name))
                .data("package", package.name.as_str())
                .data("version", package.version.as_deref())
                .advise(
                    "Find out who wrote this line, then delete the entry and lock again",
                    commands::lock(lock.format, &lock.source.path),
                );
        }
    }
}

/// The algorithms and digests of an entry from a registry. Archives of a git commit are not reproducible.
fn hashes(package: &Package) -> impl Iterator<Item = (&str, &str)> {
    let listed = package
        .integrity
        .iter()
        .filter(|_| package.origin.is_registry());
    listed
        .flat_map(|(hashes, _)| hashes.split_whitespace())
        .filter_map(|hash| hash.split_once('-'))
}
