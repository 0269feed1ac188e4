//! Writing files so that a kill, a full disk or a second run never leaves half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::interrupts::Interrupts;

/// Creates or replaces `path`. A file that is replaced keeps its permissions and its owner.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming over `/dev/stdout` or a pipe would replace the device, not write to it.
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes);
    }
    Ok(Draft::of(path, bytes)?.named()?.persist(path)?)
}

/// Creates `path`, and fails with `AlreadyExists` rather than replace anything.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Ok(Draft::of(path, bytes)?.named()?.persist_noclobber(path)?)
}

/// New content for a file of the user's.
pub(crate) struct Edit<'a> {
    /// From the root.
    pub(crate) path: &'a str,
    /// What the edit was worked out from.
    pub(crate) old: &'a [u8],
    pub(crate) new: &'a [u8],
}

/// Writes all of `edits` or none, and none if a file no longer holds what was read. The error is a clause.
///
/// All that can be slow or run out of room comes first. What is left is one rename a file.
pub(crate) fn edit(root: &Path, edits: &[Edit<'_>]) -> Result<(), String> {
    let fault = |edit: &Edit<'_>, error: io::Error| format!("cannot write {}: {error}", edit.path);
    let draft =
        |edit: &Edit<'_>| Draft::of(&root.join(edit.path), edit.new).map_err(|error| fault(edit, error));
    let drafts = edits.iter().map(draft).collect::<Result<Vec<_>, _>>()?;
    let _waiting = Interrupts::defer();
    let mut named = Vec::new();
    for (edit, draft) in edits.iter().zip(drafts) {
        if fs::read(root.join(edit.path)).ok().is_none_or(|now| now != edit.old) {
            return Err(format!("{} changed while skillwire ran", edit.path));
        }
        named.push(draft.named().map_err(|error| fault(edit, error))?);
    }
    for (done, draft) in named.into_iter().enumerate() {
        if let Err(failed) = draft.persist(root.join(edits[done].path)) {
            let stuck = edits[..done].iter().find(|edit| replace(&root.join(edit.path), edit.old).is_err());
            let stuck = stuck.map(|edit| format!(", and {} must be restored with git", edit.path));
            return Err(fault(&edits[done], failed.error) + &stuck.unwrap_or_default());
        }
    }
    Ok(())
}

/// Fails rather than replace a file that is called exactly `to`. Where case is ignored, `to` may be `from` itself.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let mut beside = fs::read_dir(directory(to))?.flatten();
    if beside.any(|entry| Some(&*entry.file_name()) == to.file_name()) {
        return Err(io::Error::new(io::ErrorKind::AlreadyExists, "a file of that name exists"));
    }
    fs::rename(from, to)
}

/// The whole content of a file, on disk beside it.
struct Draft {
    file: File,
    dir: PathBuf,
    /// Where the system allows it, a draft has no name until it is whole, so that a kill leaves nothing behind.
    name: Option<TempPath>,
}

impl Draft {
    fn of(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let dir = directory(path).to_owned();
        fs::create_dir_all(&dir)?;
        let (mut file, name) = match nameless::create(&dir) {
            Ok(file) => (file, None),
            Err(_) => {
                let (file, name) = names().make_in(&dir, |name| File::create_new(name))?.into_parts();
                (file, Some(name))
            }
        };
        if let Ok(existing) = fs::metadata(path) {
            // Only root may give a file away, and only root would otherwise take it.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(&file, Some(existing.uid()), Some(existing.gid()));
            }
            file.set_permissions(existing.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        Ok(Self { file, dir, name })
    }

    fn named(self) -> io::Result<TempPath> {
        match self.name {
            Some(name) => Ok(name),
            None => Ok(names().make_in(&self.dir, |name| nameless::link(&self.file, name))?.into_temp_path()),
        }
    }
}

fn names() -> tempfile::Builder<'static, 'static> {
    let mut names = tempfile::Builder::new();
    names.prefix(".skillwire-");
    names
}

fn directory(path: &Path) -> &Path {
    path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(target_os = "linux")]
mod nameless {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    /// Such a file gets its name through this directory, which a container may lack.
    const OPEN_FILES: &str = "/proc/self/fd";

    pub(super) fn create(dir: &Path) -> io::Result<File> {
        Path::new(OPEN_FILES).metadata()?;
        Ok(open(dir, OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC, Mode::from_raw_mode(0o666))?.into())
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(CWD, format!("{OPEN_FILES}/{}", file.as_raw_fd()), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub(super) fn create(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_since_it_was_read_stops_every_edit() {
        let dir = tempfile::tempdir().unwrap();
        let contents = || ["a", "b"].map(|name| fs::read_to_string(dir.path().join(name)).unwrap());
        let edits = ["a", "b"].map(|path| Edit { path, old: b"old", new: b"new" });
        fs::write(dir.path().join("a"), "old").unwrap();
        fs::write(dir.path().join("b"), "the user's").unwrap();
        assert_eq!(edit(dir.path(), &edits).unwrap_err(), "b changed while skillwire ran");
        assert_eq!(contents(), ["old", "the user's"]);
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 2);

        fs::write(dir.path().join("b"), "old").unwrap();
        edit(dir.path(), &edits).unwrap();
        assert_eq!(contents(), ["new", "new"]);
    }
}
