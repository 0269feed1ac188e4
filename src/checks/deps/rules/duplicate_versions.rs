use std::collections::BTreeMap;

use super::subject::Advise;
use crate::checks::deps::formats::commands::About;
use crate::checks::deps::formats::{Dependency, Project, version};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::text::phrase::{code, short_list};

pub(super) const RULE: Rule = Rule::new(
    "deps/duplicate-versions",
    Level::Note,
    include_str!("duplicate_versions.md"),
    Check::Project(check),
);

fn check(project: &Project, _: &Context<'_>, report: &mut Reporter) {
    let mut by_name: BTreeMap<(usize, &str), Vec<(&str, &Dependency)>> = BTreeMap::new();
    for dependency in project
        .dependencies
        .iter()
        .filter(|found| found.origin.is_registry())
    {
        if let Some(((lock, _), version)) = dependency.entry.zip(dependency.version.as_deref()) {
            by_name
                .entry((lock, &dependency.name))
                .or_default()
                .push((version, dependency));
        }
    }
    for ((_, name), mut copies) in by_name.into_iter().filter(|(_, copies)| copies.len() > 1) {
        copies.sort_by(|a, b| version::compare(project.ecosystem(), a.0, b.0));
        copies.dedup_by_key(|copy| copy.0);
        let [_, .., (_, newest)] = copies[..] else {
            continue;
        };
        let Some((lock, package)) = project.entry(newest) else {
            continue;
        };
        let versions: Vec<&str> = copies.iter().map(|copy| copy.0).collect();
        let listed = short_list(versions.iter().map(|version| code(version)), 4);
        report
            .at(
                &lock.source,
                package.span,
                format!(
                    "{} is locked at {listed}, and each copy needs its own fixes.",
                    code(name)
                ),
            )
            .subject(name)
            .data("package", name)
            .data("versions", versions)
            .advise(
                "To see what needs each",
                About::dependency(project, newest).explain(),
            );
    }
}
