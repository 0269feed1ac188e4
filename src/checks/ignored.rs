//! Whether a missing file is one that git is told to leave out.

use crate::model::files::Files;
use crate::syntax::gitignore::IgnoreFile;
use crate::text::paths;

/// A longer `.gitignore` is not read, since compiling its patterns would cost more than the whole check.
const IGNORE_FILE_BYTES: u64 = 64 * 1024;

pub(super) fn by_git(files: &dyn Files, path: &str) -> bool {
    let is_dir = paths::extension(path).is_none();
    let verdict = |dir: &str| {
        let own = paths::join(dir, ".gitignore");
        files.kind(&own)?;
        let patterns = files.memo().of(&own, || {
            let source = files.text_up_to(&own, IGNORE_FILE_BYTES).ok()?;
            IgnoreFile::parse(source.slice(source.content()))
        });
        Option::as_ref(&patterns)?.ignores(paths::below(dir, path)?, is_dir)
    };
    paths::ancestors(path).find_map(verdict).unwrap_or(false)
}
