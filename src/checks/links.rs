//! Saying what became of the target of a symbolic link that leads nowhere.

use super::{Context, Diagnostic};
use crate::model::files::{EntryKind, Files, ReadError};
use crate::syntax::limits;
use crate::text::paths;
use crate::text::phrase::{code, shell_word};

/// What `link` points at, from the repository's root, if it is a link and nothing is there.
fn missing_target(files: &dyn Files, link: &str) -> Option<String> {
    if files.kind(link) != Some(EntryKind::Link) || files.resolve(link) != Err(ReadError::Missing) {
        return None;
    }
    let written = files.raw(link, limits::TEXT_FILE_BYTES).ok()?;
    paths::normalise(paths::parent(link), &paths::from_bytes(&written))
}

/// Rewords `told`, if `link` is a link and nothing is at its end.
pub(super) fn explain(link: &str, context: &Context<'_>, told: &mut Diagnostic) {
    let Some(target) = &missing_target(context.files, link) else {
        return;
    };
    let change = context.before.map(|before| before.change);
    let was = change.and_then(|change| change.base().resolve(target).ok());
    let moved_to = change
        .zip(was.as_ref())
        .and_then(|(change, was)| change.moved_to(&was.path));
    let fate = match (&moved_to, was) {
        (Some(path), _) => format!("this change moves to {}", code(path)),
        (None, Some(_)) => "this change removes".to_owned(),
        (None, None) => "does not exist".to_owned(),
    };
    told.message = format!(
        "{} is a link to {}, which {fate}, so a host finds nothing there.",
        code(link),
        code(target)
    );
    told.data("link", link)
        .data("target", target.as_str())
        .data("moved_to", moved_to.as_deref());
    match moved_to {
        Some(path) => {
            let written = paths::relative(paths::parent(link), &path);
            let command = format!("ln -sfn -- {} {}", shell_word(&written), shell_word(link));
            told.help(format!(
                "Point it at the new place with {}.",
                code(&command)
            ))
        }
        None => told.help("Point the link at what it is meant for, or remove it."),
    };
}
