//! A unit's entry in the report: what a change does to its dependencies, and for `skillwire deps` all of them.

use std::collections::BTreeMap;

use super::subject;
use crate::checks::Context;
use crate::checks::deps::formats::commands::About;
use crate::checks::deps::formats::facts::{DependencyFacts, Known};
use crate::checks::deps::formats::{Dependency, Origin, Project, licence};
use crate::model::dependencies::{
    ChangeKind, DependencyChange, Inventory, PackageReport, SecurityFinding,
};
use crate::model::report::UnitReport;
use crate::model::unit::Unit;

/// `unit` is `None` if the change deletes it.
pub(crate) fn describe(unit: Option<&Unit>, context: &Context<'_>, report: &mut UnitReport) {
    let head = unit
        .and_then(Unit::project)
        .map(|project| (project, &context.facts.dependencies));
    if let Some(before) = context.before {
        let base = before
            .unit
            .and_then(Unit::project)
            .map(|project| (project, &before.facts.dependencies));
        // What cannot be read any more is not removed.
        if base.or(head).is_some() && unit.is_none_or(|unit| unit.problems.is_empty()) {
            report.dependency_changes = Some(changes(base, head));
        }
    }
    report.inventory = head
        .filter(|(_, facts)| facts.wants_inventory)
        .map(|(project, facts)| inventory(project, facts));
}

type Side<'a> = Option<(&'a Project, &'a DependencyFacts)>;

/// A dependency on one side, under its version or, where none is fixed, its range or address.
type Shown<'a> = (&'a Dependency, Option<&'a Known>);

fn changes(base: Side<'_>, head: Side<'_>) -> Vec<DependencyChange> {
    let mut by_name: BTreeMap<&str, [BTreeMap<&str, Shown<'_>>; 2]> = BTreeMap::new();
    for (side, (project, facts)) in [base, head]
        .into_iter()
        .enumerate()
        .filter_map(|(side, found)| Some((side, found?)))
    {
        let own = project
            .dependencies
            .iter()
            .enumerate()
            .filter(|(_, found)| found.origin != Origin::Local && !project.inherits(found));
        for (index, dependency) in own {
            let range = project
                .requirement(dependency)
                .map(|found| found.range.as_str())
                .filter(|range| !range.is_empty());
            let shown = match &dependency.origin {
                Origin::Git(address) | Origin::Url(address) => address,
                _ => dependency.version.as_deref().or(range).unwrap_or("*"),
            };
            by_name.entry(&dependency.name).or_default()[side]
                .insert(shown, (dependency, facts.examined.get(&index)));
        }
    }
    let Some((project, _)) = head.or(base) else {
        return Vec::new();
    };
    let change = |(name, [old, new]): (&str, [BTreeMap<&str, Shown<'_>>; 2])| {
        let [gone, came] = [(&old, &new), (&new, &old)].map(|(own, other)| {
            let is_moved = |(shown, (found, _)): &(&&str, &Shown<'_>)| {
                other
                    .get(**shown)
                    .is_none_or(|(twin, _)| twin.scope != found.scope)
            };
            own.iter()
                .filter(is_moved)
                .map(|(shown, found)| ((*shown).to_owned(), *found))
                .collect::<Vec<_>>()
        });
        let &(_, (dependency, known)) = came.first().or(gone.first())?;
        Some(DependencyChange {
            change: match (gone.is_empty(), came.is_empty()) {
                (true, _) => ChangeKind::Added,
                (_, true) => ChangeKind::Removed,
                _ => ChangeKind::Changed,
            },
            ecosystem: project.ecosystem().name(),
            name: name.to_owned(),
            scope: dependency.scope.name(),
            direct: came.iter().chain(&gone).any(|(_, (found, _))| found.direct),
            license: known.and_then(|known| known.licence.clone()),
            from: gone.into_iter().map(|(shown, _)| shown).collect(),
            to: came.into_iter().map(|(shown, _)| shown).collect(),
        })
    };
    by_name.into_iter().filter_map(change).collect()
}

fn inventory(project: &Project, facts: &DependencyFacts) -> Inventory {
    let sources = project
        .manifests
        .iter()
        .map(|file| &file.source)
        .chain(project.locks.iter().map(|file| &file.source));
    let mut inventory = Inventory {
        files: sources.map(|source| source.path.clone()).collect(),
        ..Inventory::default()
    };
    for (dependency, known) in facts
        .examined
        .iter()
        .map(|(&index, known)| (&project.dependencies[index], known))
    {
        let package = PackageReport {
            file: project.file(dependency).to_owned(),
            ecosystem: project.ecosystem().name(),
            name: dependency.name.clone(),
            version: dependency.version.clone(),
            source: match dependency.origin {
                Origin::Local => "local",
                _ if known.private => "private",
                Origin::Registry { .. } => "registry",
                Origin::Git(_) => "git",
                Origin::Url(_) => "url",
            },
            scope: dependency.scope.name(),
            direct: dependency.direct,
            declared: project
                .requirement(dependency)
                .map(|found| found.range.clone()),
            license: known.licence.clone(),
            license_class: known
                .licence
                .as_deref()
                .map_or(licence::Class::Unknown, licence::class)
                .name(),
        };
        inventory
            .advisories
            .extend(known.advisories.iter().map(|advisory| SecurityFinding {
                file: package.file.clone(),
                package: package.name.clone(),
                version_range: package.declared.clone(),
                resolved_version: package.version.clone(),
                scope: package.scope,
                severity: advisory.severity.name().to_uppercase(),
                score: advisory.score,
                advisory: advisory.id.clone(),
                aliases: advisory.aliases.clone(),
                summary: advisory.summary.clone(),
                fixed_version: advisory.fixed.clone(),
                recommendation: match &advisory.fixed {
                    _ if advisory.malicious => {
                        "Remove it, and rotate the secrets that it could reach.".to_owned()
                    }
                    Some(fixed) => format!("Move to {fixed} or later."),
                    None => {
                        "No version is known to fix it. Replace it, or the package that depends on it.".to_owned()
                    }
                },
                command: subject::remedy(&About::dependency(project, dependency), advisory),
            }));
        inventory.packages.push(package);
    }
    inventory
}
