use rustc_hash::FxHashMap;

use super::subject::{self, Advise, Subject};
use crate::checks::deps::formats::facts::Known;
use crate::checks::deps::formats::{Dependency, Project, Scope};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "deps/denied-package",
    Level::Error,
    include_str!("denied_package.md"),
    Check::Project(check),
)
.protected();

const DENIED: &str = "is on this repository's `deny-packages` list.";

fn check(project: &Project, context: &Context<'_>, report: &mut Reporter) {
    let denied = &context.run.config.deps.deny_packages;
    for subject in subject::examined(project, context)
        .filter(|subject| denied.contains(project.ecosystem(), subject.dependency))
    {
        subject
            .report(report, DENIED)
            .advise("Remove or replace it", subject.commands().remove());
    }
    forced_versions(project, context, report);
}

/// An override that picks a denied version. One that redirects is among the dependencies.
fn forced_versions(project: &Project, context: &Context<'_>, report: &mut Reporter) {
    let denied = &context.run.config.deps.deny_packages;
    let is_denied = |dependency: &Dependency| denied.contains(project.ecosystem(), dependency);
    let picks = project
        .overrides
        .iter()
        .enumerate()
        .filter(|(_, forced)| !forced.redirects());
    let mut picks: Vec<_> = picks
        .map(|(index, forced)| forced.dependency(index, Scope::Unknown))
        .collect();
    picks.retain(|pick| pick.version.is_some() && is_denied(pick));
    if picks.is_empty() {
        return;
    }
    let mut listed: FxHashMap<&str, bool> = FxHashMap::default();
    for dependency in &project.dependencies {
        *listed.entry(&dependency.name).or_default() |= is_denied(dependency);
    }
    for dependency in &picks {
        let is_news = match listed.get(dependency.name.as_str()) {
            Some(is_reported) => !is_reported,
            // A lock shows that nothing needs the package.
            None => !project.locked,
        };
        if let Some((source, span)) = project.place(dependency).filter(|_| is_news) {
            let subject = Subject {
                project,
                dependency,
                known: &Known::default(),
                source,
                span,
            };
            subject
                .report(report, DENIED)
                .advise("Remove or replace it", subject.commands().remove());
        }
    }
}
