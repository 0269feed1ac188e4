use super::subject::Advise;
use crate::checks::deps::formats::{Disagreement, Format, Mismatch, Project, commands};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "deps/lock-mismatch",
    Level::Warning,
    include_str!("lock_mismatch.md"),
    Check::Project(check),
);

fn check(project: &Project, _: &Context<'_>, report: &mut Reporter) {
    for &Disagreement {
        declared,
        lock,
        mismatch,
    } in &project.disagreements
    {
        let ((manifest, requirement), lock) = (project.declaration(declared), &project.locks[lock]);
        let (name, file) = (
            code(&requirement.alias),
            code(paths::name(&lock.source.path)),
        );
        let (fault, locked) = match mismatch {
            Mismatch::Absent if lock.format == Format::GoSum => (
                format!("{file} has no hash for this version of {name}"),
                None,
            ),
            Mismatch::Absent => (format!("{name} is not in {file}"), None),
            Mismatch::Entry(entry) => {
                let package = &lock.packages[entry];
                let label = code(&format!(
                    "{}@{}",
                    package.name,
                    package.version.as_deref().unwrap_or_default()
                ));
                (
                    format!(
                        "{name} asks for {}, but {file} has {label}",
                        code(&requirement.range)
                    ),
                    package.version.as_deref(),
                )
            }
        };
        report
            .at(
                &manifest.source,
                requirement.span,
                format!(
                    "{fault}. A frozen install fails, and any other install gets a version that nobody reviewed."
                ),
            )
            .subject(&requirement.alias)
            .level(if manifest.incidental { Level::Note } else { Level::Warning })
            .data("package", requirement.name.as_str())
            .data("declared", requirement.range.as_str())
            .data("version", locked)
            .advise("Bring the lock up to date", commands::lock(lock.format, &lock.source.path));
    }
}
