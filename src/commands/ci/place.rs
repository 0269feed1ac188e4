//! Where on disk the job runs.

use std::path::{Path, PathBuf};

use super::commits::Commits;
use crate::github::runner;
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::gap::Gap;
use crate::repo::Snapshot;
use crate::text::paths;

pub(super) struct JobDirectory {
    /// The top of the clone; without one, what [`JobDirectory::within`] finds, or else the directory itself.
    pub(super) root: PathBuf,
    pub(super) is_clone: bool,
    /// The directory that the command runs in, from the root.
    pub(super) prefix: String,
}

impl JobDirectory {
    /// Only a `.git` marks a clone. A pull request cannot commit one, but it can commit what looks like a bare
    /// repository, with objects of its own choosing.
    pub(super) fn find(directory: &Path) -> Result<Self> {
        let directory = directory.canonicalize().map_err(|error| {
            Error::Usage(format!("cannot enter {}: {error}.", directory.display()))
        })?;
        let clone = directory.ancestors().find(|dir| dir.join(".git").exists());
        let mut place = Self {
            root: clone.unwrap_or(&directory).into(),
            is_clone: clone.is_some(),
            prefix: String::new(),
        };
        place.prefix = place.inside(&directory).unwrap_or_default();
        Ok(place)
    }

    /// Without git, the checkout step unpacks an archive, at the workspace or below it. Its top is the directory
    /// that holds what `commit` does: the way down to here, and something beside it.
    pub(super) fn within(self, commit: &Snapshot) -> Self {
        let Some(workspace) = runner::workspace().filter(|_| !self.is_clone) else {
            return self;
        };
        let above = self
            .root
            .ancestors()
            .skip(1)
            .take_while(|dir| dir.starts_with(&workspace));
        let tops = above.filter_map(|root| {
            let place = Self {
                root: root.into(),
                is_clone: false,
                prefix: String::new(),
            };
            let prefix = place.inside(&self.root)?;
            let is_beside =
                |name: &str| prefix.split('/').next() != Some(name) && root.join(name).exists();
            (commit.exists(&prefix) && commit.list("").iter().any(|entry| is_beside(&entry.name)))
                .then_some(Self { prefix, ..place })
        });
        tops.last().unwrap_or(self)
    }

    /// The gap if the directory is on the disk alone, so that there is nothing below it to check.
    pub(super) fn absence(&self, commits: &Commits) -> Option<Gap> {
        let mut sides = commits.base.iter().chain([&commits.head]);
        let reason = "no commit of this run has this directory, so nothing was checked. Set `working-directory` \
                      to one that is committed";
        (!self.prefix.is_empty() && !sides.any(|side| side.kind(&self.prefix).is_some()))
            .then(|| Gap::lasting("missing-directory", reason).at(&self.prefix))
    }

    /// `path` from the root. Links below the root are the pull request's, so they are not followed.
    pub(super) fn inside(&self, path: &Path) -> Option<String> {
        let path = std::path::absolute(path).ok()?;
        let is_root = |dir: &&Path| dir.canonicalize().is_ok_and(|dir| dir == self.root);
        let rest = path
            .strip_prefix(path.ancestors().filter(is_root).last()?)
            .ok()?;
        paths::normalise(
            "",
            &rest
                .iter()
                .map(|part| part.to_string_lossy())
                .collect::<Vec<_>>()
                .join("/"),
        )
    }
}
