//! Code that a host loads into itself because of where it lies.

use std::sync::Arc;

use super::file_reader::FileReader;
use super::host_file::{HostFile, Syntax};
use crate::model::grant::{Program, ProgramRole, ReachedFile, Trigger};
use crate::model::unit::Kind;
use crate::text::paths;
use crate::text::phrase::lists;

/// The JavaScript and TypeScript files that `path` takes.
pub(in crate::hosts) const fn extensions(path: &'static str) -> HostFile {
    let is_no_code =
        |path: &str| !paths::extension(path).is_some_and(|it| lists("js mjs cjs ts mts", it));
    HostFile::new(path, Kind::Program, Syntax::Text, read).except(is_no_code)
}

fn read(file: &mut FileReader<'_>) {
    let place = &file.entry.place;
    let name = paths::below(file.root(), &place.seen)
        .unwrap_or(&place.seen)
        .to_owned();
    file.unit.name = Some(paths::name(&name).to_owned());
    file.unit.scripts.push(ReachedFile {
        place: place.clone(),
        source: Arc::clone(file.source),
        trigger: Trigger::Extension,
        started_at: file.top(),
        inner_role: None,
        is_run: true,
        is_code: true,
        interpreter: None,
    });
    file.grants.program = Some(Program {
        name,
        role: ProgramRole::Extension,
        source: Some(Arc::clone(file.source)),
    });
}
