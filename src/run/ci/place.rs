//! Where on disk the job runs.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::paths;

pub(super) struct Place {
    /// The top of the clone; without one, the directory itself.
    pub(super) root: PathBuf,
    pub(super) is_clone: bool,
    /// The directory that the command runs in, from the root.
    pub(super) prefix: String,
}

impl Place {
    /// Only a `.git` marks a clone. A pull request cannot commit one, but it can commit what looks like a bare
    /// repository, with objects of its own choosing.
    pub(super) fn find(directory: &Path) -> Result<Self> {
        let directory = directory
            .canonicalize()
            .map_err(|error| Error::Usage(format!("cannot enter {}: {error}.", directory.display())))?;
        let clone = directory.ancestors().find(|dir| dir.join(".git").exists());
        let mut place = Self {
            root: clone.unwrap_or(&directory).into(),
            is_clone: clone.is_some(),
            prefix: String::new(),
        };
        place.prefix = place.inside(&directory).unwrap_or_default();
        Ok(place)
    }

    /// `path` from the root. Links below the root are the pull request's, so they are not followed.
    pub(super) fn inside(&self, path: &Path) -> Option<String> {
        let path = std::path::absolute(path).ok()?;
        let is_root = |dir: &&Path| dir.canonicalize().is_ok_and(|dir| dir == self.root);
        let rest = path.strip_prefix(path.ancestors().filter(is_root).last()?).ok()?;
        paths::normalise("", &rest.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
    }
}
