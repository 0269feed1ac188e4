use super::subject::Advise;
use crate::finding::Level;
use crate::formats::deps::{Project, Role, commands};
use crate::paths;
use crate::phrase::code;
use crate::rules::{Check, Context, Reporter, Rule};

pub(super) const RULE: Rule =
    Rule::new("deps/missing-lock", Level::Note, include_str!("missing_lock.md"), Check::Project(check));

fn check(project: &Project, _: &Context<'_>, report: &mut Reporter) {
    if project.locked || project.sample || project.format.locks().is_empty() {
        return;
    }
    let mut installed = project
        .requirements()
        .filter(|(_, found)| found.origin.is_registry() && !matches!(found.role, Role::Peer | Role::Build));
    if let Some((manifest, first)) = installed.next() {
        let path = &project.manifests[0].source.path;
        let message =
            format!("{} has no lock file, so each install picks its own versions.", code(paths::name(path)));
        report
            .at(&manifest.source, first.span, message)
            .advise("Write one and commit it", commands::lock(project.format, path));
    }
}
