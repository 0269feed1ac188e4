//! The declared ranges that the two rules about pinning judge.

use rustc_hash::FxHashMap;

use super::subject::Advise;
use crate::checks::deps::formats::commands::About;
use crate::checks::deps::formats::{Manifest, Project, Requirement, Role};
use crate::checks::{Diagnostic, Reporter};

pub(super) struct Range<'a> {
    project: &'a Project,
    pub(super) manifest: &'a Manifest,
    pub(super) requirement: &'a Requirement,
    /// The version that a lock holds it at.
    pub(super) locked: Option<&'a str>,
}

/// The ranges that decide what is installed from a registry. Peers and build tools are loose on purpose.
pub(super) fn ranges(project: &Project) -> impl Iterator<Item = Range<'_>> {
    let direct = project
        .dependencies
        .iter()
        .filter(|found| found.direct && found.entry.is_some());
    let locked: FxHashMap<&str, &str> = direct
        .filter_map(|found| Some((found.name.as_str(), found.version.as_deref()?)))
        .collect();
    let chosen = project.requirements().filter(|(_, found)| {
        matches!(found.role, Role::Needed | Role::Conditional) && found.origin.is_registry()
    });
    chosen.map(move |(manifest, requirement)| {
        let locked = locked
            .get(requirement.name.as_str())
            .copied()
            .filter(|version| requirement.allows(version));
        Range {
            project,
            manifest,
            requirement,
            locked,
        }
    })
}

impl Range<'_> {
    pub(super) fn report<'r>(
        &self,
        report: &'r mut Reporter,
        message: String,
        advice: &str,
    ) -> &'r mut Diagnostic {
        let Self {
            project,
            manifest,
            requirement,
            locked,
        } = *self;
        report
            .at(&manifest.source, requirement.span, message)
            .subject(&requirement.alias)
            .data("package", requirement.name.as_str())
            .data("declared", requirement.range.as_str())
            .data("version", locked)
            .advise(
                advice,
                About::direct(project, &manifest.source.path, &requirement.name).pin(locked),
            )
    }
}
