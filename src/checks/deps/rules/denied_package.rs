use super::subject::{self, Advise};
use crate::checks::deps::formats::Project;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "deps/denied-package",
    Level::Error,
    include_str!("denied_package.md"),
    Check::Project(check),
)
.protected();

fn check(project: &Project, context: &Context<'_>, report: &mut Reporter) {
    let denied = &context.run.config.deps.deny_packages;
    for subject in subject::examined(project, context)
        .filter(|subject| denied.contains(project.ecosystem(), subject.dependency))
    {
        subject
            .report(report, "is on this repository's `deny-packages` list.")
            .advise("Do without it", subject.commands().remove());
    }
}
