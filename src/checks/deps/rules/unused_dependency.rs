use super::subject::{Advise, CAVEAT};
use crate::checks::deps::formats::Project;
use crate::checks::deps::formats::commands::About;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "deps/unused-dependency",
    Level::Note,
    include_str!("unused_dependency.md"),
    Check::Project(check),
);

fn check(project: &Project, context: &Context<'_>, report: &mut Reporter) {
    for (manifest, requirement) in context
        .facts
        .dependencies
        .usage
        .unused
        .iter()
        .map(|&at| project.declaration(at))
    {
        report
            .at(
                &manifest.source,
                requirement.span,
                format!("No source imports {}. {CAVEAT}", code(&requirement.alias)),
            )
            .subject(&requirement.alias)
            .data("package", requirement.name.as_str())
            .data("caveat", CAVEAT)
            .advise(
                "If nothing loads it in another way",
                About::direct(project, &manifest.source.path, &requirement.alias).remove(),
            );
    }
}
