use super::subject::Advise;
use crate::checks::deps::formats::{Format, Project, Role, commands};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "deps/missing-lock",
    Level::Note,
    include_str!("missing_lock.md"),
    Check::Project(check),
);

fn check(project: &Project, _: &Context<'_>, report: &mut Reporter) {
    if project.locked || project.sample || project.format.locks().is_empty() {
        return;
    }
    let mut installed = project.requirements().filter(|(_, found)| {
        found.origin.is_registry() && !matches!(found.role, Role::Peer | Role::Build)
    });
    if let Some((manifest, first)) = installed.next() {
        let path = &project.manifests[0].source.path;
        let lack = match project.format {
            Format::GoMod => {
                "has no checksums in a `go.sum`, so a build stops or downloads code that nobody hashed"
            }
            _ => "has no lock file, so each install picks its own versions",
        };
        let message = format!("{} {lack}.", code(paths::name(path)));
        report.at(&manifest.source, first.span, message).advise(
            "Write one and commit it",
            commands::lock(project.tool(None), path),
        );
    }
}
