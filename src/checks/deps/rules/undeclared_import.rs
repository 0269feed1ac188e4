use rustc_hash::FxHashMap;

use super::subject::{Advise, CAVEAT};
use crate::checks::deps::formats::Project;
use crate::checks::deps::formats::commands::About;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "deps/undeclared-import",
    Level::Note,
    include_str!("undeclared_import.md"),
    Check::Project(check),
);

fn check(project: &Project, context: &Context<'_>, report: &mut Reporter) {
    let imports = &context.facts.dependencies.usage.undeclared;
    let locked = project.dependencies.iter().filter(|_| !imports.is_empty());
    let locked: FxHashMap<_, _> = locked
        .filter_map(|found| Some((&found.name, found.version.as_deref()?)))
        .collect();
    for import in imports.iter().filter(|import| {
        !context
            .run
            .config
            .exclude
            .matches(&import.source.path, false)
    }) {
        let path = &project.manifests[import.manifest].source.path;
        let version = locked.get(&import.package).copied();
        let effect = if version.is_some() {
            "It is there only while another package needs it."
        } else {
            "A fresh install may lack it."
        };
        let message = format!(
            "{} is imported, but {} does not declare it. {effect} {CAVEAT}",
            code(&import.name),
            code(paths::name(path))
        );
        report
            .at(&import.source, import.span, message)
            .subject(&import.name)
            .data("package", import.package.as_str())
            .data("caveat", CAVEAT)
            .advise(
                "Declare it",
                About::direct(project, path, &import.package).pin(version),
            );
    }
}
