//! The rules of `release/`. Each runs once, and only on a change.

mod diverged_copy;
mod diverged_version;
mod lowered_version;
mod missing_rename;
mod unchanged_version;
mod unlinked_skill;
mod unlisted_component;
mod unlisted_plugin;

use std::sync::Arc;

use super::insertion::quoted;
use super::version::Version;
use crate::checks::{Fix, ForeignEdit, Rule};
use crate::model::files::Files;
use crate::model::unit::Location;
use crate::text::phrase::code;

pub(crate) const RULES: &[&Rule] = &[
    &unchanged_version::RULE,
    &lowered_version::RULE,
    &diverged_version::RULE,
    &missing_rename::RULE,
    &unlisted_plugin::RULE,
    &unlisted_component::RULE,
    &unlinked_skill::RULE,
    &diverged_copy::RULE,
];

/// Writes `text` for each of `versions`. An edit in the file of `own`, where the finding is, becomes a suggestion on the diff.
fn set_versions<'a>(own: &Version, versions: impl Iterator<Item = &'a Version>, text: &str) -> Fix {
    let mut fix = Fix::titled(format!("Write {}", code(text)));
    let mut versions: Vec<_> = versions.collect();
    // Several hosts' manifests may be links to one file.
    versions.sort_by_key(|it| (&it.file.source.path, it.span));
    versions.dedup_by_key(|it| (&it.file.source.path, it.span));
    for version in versions {
        fix = match version.file.source.path == own.file.source.path {
            true => fix.and(version.span, quoted(text)),
            false => fix.and_in(ForeignEdit {
                source: Arc::clone(&version.file.source),
                span: version.span,
                text: quoted(text),
            }),
        };
    }
    fix
}

/// The first line of the file at `path`.
fn top_of(files: &dyn Files, path: &str) -> Location {
    match files.text(path) {
        Ok(source) => {
            let line = source.line(1);
            Location::Text(source, line)
        }
        Err(_) => Location::File(path.to_owned()),
    }
}
