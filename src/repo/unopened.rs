//! A repository that libgit2 cannot open. Its working tree can still be scanned, given its index.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use git2::{Config, ErrorCode, Index};

use super::index_file::{self, SHA1_BYTES, SHA256_BYTES};
use super::workspace::{is_skipped, unreadable_index};
use crate::model::error::{Error, Result};
use crate::text::paths;
use crate::text::phrase::shell_word;

pub(super) struct Unopened {
    /// `None` if there is no repository at all.
    cause: Option<Cause>,
    root: PathBuf,
}

enum Cause {
    Owner,
    Sha256,
    Reftable,
    Other(String),
}

impl Unopened {
    pub(super) fn new(error: &git2::Error, root: &Path) -> Self {
        let cause = match (error.code(), error.message()) {
            (ErrorCode::NotFound, _) => None,
            (ErrorCode::Owner, _) => Some(Cause::Owner),
            (_, message) if message.contains("sha256") => Some(Cause::Sha256),
            (_, message) if message.contains("refstorage") => Some(Cause::Reftable),
            (_, message) => Some(Cause::Other(message.to_owned())),
        };
        Self {
            cause,
            root: root.to_owned(),
        }
    }

    /// Why its commits cannot be read.
    pub(super) fn error(&self) -> Error {
        self.refusal("scan a whole working tree without --base, --head and --staged")
    }

    fn refusal(&self, alternative: &str) -> Error {
        let shown = self.root.display();
        let Some(cause) = &self.cause else {
            return Error::Usage(format!(
                "{shown} is not in a git repository, so it has no commits to compare. Run this in a clone, or \
                 leave out --base, --head and --staged to scan the files as they are."
            ));
        };
        Error::Analysis(match cause {
            Cause::Owner => format!(
                "another user owns {shown}. If you trust it, run `git config --global --add safe.directory {}`.",
                shell_word(&self.root.to_string_lossy())
            ),
            Cause::Sha256 => format!(
                "the repository at {shown} has SHA-256 object ids, so skillwire cannot read its commits. Use a \
                 repository with SHA-1 objects, or {alternative}."
            ),
            Cause::Reftable => format!(
                "the repository at {shown} keeps its refs in a reftable, so skillwire cannot read its commits. \
                 Run `git refs migrate --ref-format=files`, or {alternative}."
            ),
            Cause::Other(message) => format!(
                "cannot open the repository at {shown}: {message}. Repair it or clone again, or {alternative}."
            ),
        })
    }

    /// What it tracks. It fails where the disk lacks files that only the repository has, since a scan of the rest
    /// would pass for a scan of all.
    pub(super) fn index(&self) -> Result<Option<Index>> {
        if self.cause.is_none() {
            return Ok(None);
        }
        if !self.root.join(".git").exists() {
            return Err(self.refusal("check its files out and scan those"));
        }
        let path = self.git_directory().join("index");
        let index = match index_file::read(&path, self.id_bytes(), None) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|error| unreadable_index(&path, &error))?,
        };
        let is_absent = |path: &[u8]| {
            self.root
                .join(&*paths::from_bytes(path))
                .symlink_metadata()
                .is_err()
        };
        if index
            .iter()
            .any(|entry| is_skipped(&entry) && is_absent(&entry.path))
        {
            return Err(self.refusal(
                "run `git sparse-checkout disable`, since this sparse checkout lacks some files",
            ));
        }
        Ok(Some(index))
    }

    /// The directory that all its working trees share.
    pub(super) fn common_directory(&self) -> PathBuf {
        let own = self.git_directory();
        own.join(
            fs::read_to_string(own.join("commondir"))
                .unwrap_or_default()
                .trim(),
        )
    }

    /// In a linked working tree or a submodule, `.git` is a file that names it.
    fn git_directory(&self) -> PathBuf {
        let pointer = fs::read_to_string(self.root.join(".git")).unwrap_or_default();
        self.root
            .join(pointer.strip_prefix("gitdir:").map_or(".git", str::trim))
    }

    /// The cause does not tell, since libgit2 stops at the first of several.
    fn id_bytes(&self) -> usize {
        let format = Config::open(&self.common_directory().join("config"))
            .and_then(|config| config.get_string("extensions.objectformat"));
        match format.as_deref() {
            Ok("sha256") => SHA256_BYTES,
            _ => SHA1_BYTES,
        }
    }
}
