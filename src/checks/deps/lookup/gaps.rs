//! What an audit of one unit leaves unchecked.

use super::deps_dev::Details;
use super::{Answers, Examined, Side};
use crate::checks::deps::formats::advisory::Advisory;
use crate::checks::deps::formats::facts::DependencyFacts;
use crate::checks::deps::formats::licence::{self, Class};
use crate::checks::deps::formats::{Format, Origin, Role, Scope, commands};
use crate::checks::lookup::Settings;
use crate::model::gap::Gap;
use crate::text::phrase::{code, count, short_list};

/// How many packages a gap names.
const NAMED: usize = 3;

pub(super) fn of(
    settings: &Settings,
    path: &str,
    side: &Side<'_>,
    facts: &DependencyFacts,
    advisories: &Answers<Vec<Advisory>>,
    details: &Answers<Details>,
) -> Vec<Gap> {
    let project = side.project;
    let (audit, lock) = (
        commands::audit(project.tool(None), path),
        commands::lock(project.tool(None), path),
    );
    let own = |examined: &&Examined<'_>| {
        let is_build = project
            .requirement(examined.dependency)
            .is_some_and(|found| found.role == Role::Build);
        examined.dependency.origin != Origin::Local
            && !project.inherits(examined.dependency)
            && !is_build
    };
    let select = |wanted: &dyn Fn(&Examined<'_>) -> bool| -> Vec<&Examined<'_>> {
        side.examined
            .iter()
            .filter(own)
            .filter(|examined| wanted(examined))
            .collect()
    };
    let names = |found: &[&Examined<'_>]| {
        short_list(
            found.iter().map(|examined| code(&examined.dependency.name)),
            NAMED,
        )
    };
    let mut gaps: Vec<Gap> = Vec::new();
    let mut add = |kind, reason: String, command: &str| {
        gaps.push(Gap::lasting(kind, reason).at(path).command(command))
    };

    let unresolved = select(&|examined| {
        examined.dependency.origin.is_registry() && !examined.private && examined.release.is_none()
    });
    if !unresolved.is_empty() {
        add(
            "unresolved-version",
            format!(
                "Neither a pin nor a lock file gives an exact version of {}, so no advisory can be matched.",
                names(&unresolved)
            ),
            &audit,
        );
    }
    let elsewhere =
        select(&|examined| !examined.dependency.origin.is_registry() || examined.private);
    if !elsewhere.is_empty() {
        add(
            "not-public",
            format!(
                "Only public packages are looked up, which leaves out {}.",
                names(&elsewhere)
            ),
            &audit,
        );
    }
    let asked = select(&|examined| examined.release.is_some());
    let lists_indirect = project.format == Format::GoMod
        || project
            .requirements()
            .any(|(_, found)| found.role == Role::Indirect);
    if !asked.is_empty() && !project.locked && !lists_indirect {
        add(
            "transitive-unknown",
            "With no lock file, transitive dependencies are not audited.".to_owned(),
            &lock,
        );
    }
    let unanswered = asked
        .iter()
        .filter_map(|examined| examined.release.as_ref())
        .filter(|release| !advisories.known.contains_key(release));
    let packages = count(unanswered.clone().count(), "package");
    if unanswered.count() > 0 && !advisories.gaps.iter().any(|gap| gap.transient) {
        let why = match settings.advisory_db {
            Some(_) => format!(
                "the advisory database has no record for {}",
                project.ecosystem().name()
            ),
            None => "that needs `--online` or `--advisory-db`".to_owned(),
        };
        add(
            "advisories-not-checked",
            format!("Advisories are not checked for {packages}: {why}."),
            &audit,
        );
    }

    let lacks_licence = |examined: &&Examined<'_>| {
        let text = facts
            .examined
            .get(&examined.index)
            .and_then(|known| known.licence.as_deref());
        examined.dependency.scope != Scope::Development
            && text.is_none_or(|text| licence::class(text) == Class::Unknown)
    };
    let again = "skillwire deps --online";
    if !settings.online && asked.iter().any(lacks_licence) {
        let reason = "Licences are not looked up offline, so those that no lock file or `node_modules` states are unknown.";
        gaps.push(Gap::lasting("licences-not-checked", reason).command(again));
    }
    let of_unit = |gap: &Gap| {
        if gap.transient {
            gap.clone().at(path).command(&audit)
        } else {
            gap.clone()
        }
    };
    gaps.extend(advisories.gaps.iter().map(of_unit));
    gaps.extend(details.gaps.iter().map(|gap| gap.clone().command(again)));
    gaps
}
