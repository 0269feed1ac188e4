//! Writing files so that a kill, a full disk or a second run never leaves half of one.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::interrupts::Interrupts;
use crate::text::phrase::list;

/// Creates or replaces `path`. A file that is replaced keeps its permissions and its owner.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming over `/dev/stdout` or a pipe would replace the device, not write to it.
    let is_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"]
        .iter()
        .any(|stream| path.starts_with(stream));
    if is_stream || fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return File::options().append(true).open(path)?.write_all(bytes);
    }
    fs::create_dir_all(directory(path))?;
    Ok(Draft::of(path, bytes)?.named()?.persist(path)?)
}

/// Creates `path`, and fails with `AlreadyExists` rather than replace anything.
pub(crate) fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(directory(path))?;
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

/// Why [`edit`] stopped. It is shown as a clause.
#[derive(Debug)]
pub(crate) struct EditError {
    cause: String,
    /// The files that were written before the failure, and could not be given their old content again.
    pub(crate) not_restored: Vec<String>,
}

impl fmt::Display for EditError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)?;
        if !self.not_restored.is_empty() {
            write!(
                f,
                ", and {} could not be put back",
                list(&self.not_restored)
            )?;
        }
        Ok(())
    }
}

impl Edit<'_> {
    fn cannot_write(&self, error: io::Error) -> String {
        format!("cannot write {}: {error}", self.path)
    }

    /// Puts `draft` in the file's place, unless the file no longer holds what was read.
    fn commit(&self, root: &Path, draft: Draft) -> Result<(), String> {
        let path = root.join(self.path);
        if fs::read(&path).map_err(|error| self.cannot_write(error))? != self.old {
            return Err(format!("{} changed while skillwire ran", self.path));
        }
        let named = draft.named().map_err(|error| self.cannot_write(error))?;
        named
            .persist(path)
            .map_err(|error| self.cannot_write(error.into()))
    }

    /// Whether the old content is back. A file that someone has changed since is left alone.
    fn undo(&self, root: &Path) -> bool {
        let path = root.join(self.path);
        fs::read(&path).is_ok_and(|now| now == self.new) && replace(&path, self.old).is_ok()
    }
}

/// Writes all of `edits` or none, and none if a file no longer holds what was read.
///
/// All that can be slow or run out of room comes first. What is left is a last look and a rename for each file.
pub(crate) fn edit(root: &Path, edits: &[Edit<'_>]) -> Result<(), EditError> {
    /// A draft without a name holds a file descriptor, of which a process may have few.
    const MOST_OPEN: usize = 128;
    let _waiting = Interrupts::defer();
    let mut drafts = Vec::new();
    for edit in edits {
        let draft = Draft::of(&root.join(edit.path), edit.new);
        let draft = if drafts.len() < MOST_OPEN {
            draft
        } else {
            draft.and_then(Draft::named).map(Draft::Named)
        };
        drafts.push(draft.map_err(|error| EditError {
            cause: edit.cannot_write(error),
            not_restored: Vec::new(),
        })?);
    }
    for (done, (edit, draft)) in edits.iter().zip(drafts).enumerate() {
        if let Err(cause) = edit.commit(root, draft) {
            let mut not_restored = Vec::new();
            for written in &edits[..done] {
                if !written.undo(root) {
                    not_restored.push(written.path.to_owned());
                }
            }
            return Err(EditError {
                cause,
                not_restored,
            });
        }
    }
    Ok(())
}

/// Fails rather than replace a file that is called exactly `to`. Where case is ignored, `to` may be `from` itself.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let mut beside = fs::read_dir(directory(to))?.flatten();
    if beside.any(|entry| Some(&*entry.file_name()) == to.file_name()) {
        return Err(io::Error::new(
            io::ErrorKind::AlreadyExists,
            "a file of that name exists",
        ));
    }
    fs::rename(from, to)
}

/// The whole content of a file, on disk beside it.
enum Draft {
    /// In this directory, where the system allows it, so that a kill leaves nothing behind.
    Nameless(File, PathBuf),
    Named(TempPath),
}

impl Draft {
    fn of(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let dir = directory(path);
        let fill = |mut file: &File| {
            if let Ok(existing) = fs::metadata(path) {
                // Only root may give a file away, and only root would otherwise take it.
                #[cfg(unix)]
                {
                    use std::os::unix::fs::{MetadataExt, fchown};
                    let _ = fchown(file, Some(existing.uid()), Some(existing.gid()));
                }
                file.set_permissions(existing.permissions())?;
            }
            file.write_all(bytes)?;
            file.sync_all()
        };
        if let Ok(file) = nameless::create(dir) {
            return fill(&file).map(|()| Self::Nameless(file, dir.to_owned()));
        }
        let named = names().make_in(dir, |name| File::create_new(name))?;
        fill(named.as_file()).map(|()| Self::Named(named.into_temp_path()))
    }

    fn named(self) -> io::Result<TempPath> {
        match self {
            Self::Named(name) => Ok(name),
            Self::Nameless(file, dir) => Ok(names()
                .make_in(dir, |name| nameless::link(&file, name))?
                .into_temp_path()),
        }
    }
}

fn names() -> tempfile::Builder<'static, 'static> {
    let mut names = tempfile::Builder::new();
    names.prefix(".skillwire-");
    names
}

fn directory(path: &Path) -> &Path {
    path.parent()
        .filter(|dir| !dir.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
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
        Ok(open(
            dir,
            OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC,
            Mode::from_raw_mode(0o666),
        )?
        .into())
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(
            CWD,
            format!("{OPEN_FILES}/{}", file.as_raw_fd()),
            CWD,
            name,
            AtFlags::SYMLINK_FOLLOW,
        )?)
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
        let edits = ["a", "b"].map(|path| Edit {
            path,
            old: b"old",
            new: b"new",
        });
        fs::write(dir.path().join("a"), "old").unwrap();
        fs::write(dir.path().join("b"), "the user's").unwrap();
        assert_eq!(
            edit(dir.path(), &edits).unwrap_err().to_string(),
            "b changed while skillwire ran"
        );
        assert_eq!(contents(), ["old", "the user's"]);
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 2);

        fs::write(dir.path().join("b"), "old").unwrap();
        edit(dir.path(), &edits).unwrap();
        assert_eq!(contents(), ["new", "new"]);
    }
}
