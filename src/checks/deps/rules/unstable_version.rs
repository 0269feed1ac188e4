use super::subject::{self, Advise};
use crate::checks::deps::formats::{Ecosystem, Project, version};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "deps/unstable-version",
    Level::Note,
    include_str!("unstable_version.md"),
    Check::Project(check),
);

fn check(project: &Project, context: &Context<'_>, report: &mut Reporter) {
    let ecosystem = project.ecosystem();
    for subject in subject::examined(project, context)
        .filter(|subject| subject.dependency.origin.is_registry())
    {
        let Some(resolved) = subject
            .dependency
            .version
            .as_deref()
            .map(|found| found.trim_start_matches('v'))
        else {
            continue;
        };
        let predicate = if ecosystem == Ecosystem::Go && version::is_go_pseudo_version(resolved) {
            continue;
        } else if !resolved.starts_with(|c: char| c.is_ascii_digit()) {
            "is a tag and not a version, so the code behind it can change."
        } else if version::is_prerelease(ecosystem, resolved) {
            "is a pre-release, which may change or be withdrawn."
        } else if resolved.starts_with("0.") && subject.dependency.direct {
            "is below 1.0, so any new release may break its callers."
        } else {
            continue;
        };
        subject
            .report(report, predicate)
            .advise("To see what needs it", subject.commands().explain());
    }
}
