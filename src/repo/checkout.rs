//! Another repository on this machine, of which only commits, refs and remotes are read.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use git2::{ErrorCode, Oid, Repository, RepositoryOpenFlags};

use super::Objects;

pub(crate) struct Checkout {
    repository: Repository,
}

impl Checkout {
    /// The repository that `directory` is in; `None` if there is none. The error is a clause.
    pub(crate) fn open(directory: &Path) -> Result<Option<Self>, String> {
        match Repository::open_ext(directory, RepositoryOpenFlags::empty(), [] as [&OsStr; 0]) {
            Ok(repository) => Ok(Some(Self { repository })),
            Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
            Err(error) => Err(error.message().to_owned()),
        }
    }

    /// The top of its working tree; `None` if it is bare.
    pub(crate) fn root(&self) -> Option<PathBuf> {
        self.repository.workdir()?.canonicalize().ok()
    }

    /// The full id of the commit that `revision` names.
    pub(crate) fn resolve(&self, revision: &str) -> Option<String> {
        Some(
            self.repository
                .revparse_single(revision)
                .ok()?
                .peel_to_commit()
                .ok()?
                .id()
                .to_string(),
        )
    }

    /// The full id of each tag's commit, by the tag's name.
    pub(crate) fn tags(&self) -> BTreeMap<String, String> {
        let mut names = Vec::new();
        let _ = self.repository.tag_foreach(|_, name| {
            names.push(String::from_utf8_lossy(name).into_owned());
            true
        });
        let tag = |name: &String| {
            Some((
                name.strip_prefix("refs/tags/")?.to_owned(),
                self.resolve(name)?,
            ))
        };
        names.iter().filter_map(tag).collect()
    }

    /// Both are full ids.
    pub(crate) fn descends(&self, commit: &str, ancestor: &str) -> bool {
        let ids = Oid::from_str(commit).ok().zip(Oid::from_str(ancestor).ok());
        ids.is_some_and(|(commit, ancestor)| {
            self.repository
                .graph_descendant_of(commit, ancestor)
                .unwrap_or(false)
        })
    }

    pub(crate) fn objects(&self) -> Option<Objects> {
        Objects::open(&[self.repository.commondir().join("objects")]).ok()
    }

    /// The addresses of its remotes, as its configuration writes them.
    pub(crate) fn remotes(&self) -> Vec<String> {
        let mut addresses = Vec::new();
        let Ok(config) = self.repository.config() else {
            return addresses;
        };
        if let Ok(entries) = config.entries(Some(r"^remote\..*\.url$")) {
            let _ = entries.for_each(|entry| {
                if entry.has_value() {
                    addresses.push(String::from_utf8_lossy(entry.value_bytes()).into_owned());
                }
            });
        }
        addresses
    }
}
