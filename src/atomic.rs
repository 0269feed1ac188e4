//! Writing a file so that a kill, a full disk or a second run never leaves half of it.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Creates or replaces `path`. A file that is replaced keeps its permissions.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // Renaming over `/dev/stdout` or a pipe would replace the device, not write to it.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes);
    }
    let draft = draft(path, bytes)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.persist(path).map(drop).map_err(|failed| failed.error)
}

/// Creates `path`, and fails with `AlreadyExists` rather than replace anything.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft(path, bytes)?.persist_noclobber(path).map(drop).map_err(|failed| failed.error)
}

/// The whole content, on disk beside `path`.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let dir = path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(dir)?;
    let mut draft =
        tempfile::Builder::new().prefix(".skillwire-").make_in(dir, |name| fs::File::create_new(name))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
