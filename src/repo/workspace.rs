//! The place where a command runs: its repository, if it has one, with refs, index and working tree.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use git2::{
    DiffOptions, ErrorCode, Index, IndexEntryExtendedFlag, Oid, Repository, RepositoryOpenFlags,
};

use super::disk::{Disk, IndexView};
use super::listing::Listings;
use super::{Change, Objects, Snapshot};
use crate::model::error::{Error, Result};
use crate::system::log;
use crate::text::paths;
use crate::text::phrase::{code, shell_word};

pub(crate) struct Workspace {
    /// The top of the working tree; without git, the directory itself.
    pub(crate) root: PathBuf,
    /// The directory that the command runs in, from the root.
    pub(crate) prefix: String,
    /// The error is kept until something needs git, since a scan of the working tree does not.
    git: Result<Git>,
}

struct Git {
    repository: Repository,
    objects: Objects,
}

impl Workspace {
    pub(crate) fn open(directory: &Path) -> Result<Self> {
        let directory = directory
            .canonicalize()
            .ok()
            .filter(|directory| directory.is_dir())
            .ok_or_else(|| {
                Error::Usage(format!(
                    "{} is not a directory. Give -C one that exists.",
                    directory.display()
                ))
            })?;
        let start = clone_around_a_lookalike(&directory).unwrap_or(&directory);
        // A hook of `git commit -a` is told of its index through the environment.
        let found = Repository::open_ext(start, RepositoryOpenFlags::FROM_ENV, [] as [&OsStr; 0]);
        let root = match &found {
            Ok(repository) => repository
                .workdir()
                .and_then(|root| root.canonicalize().ok()),
            Err(error) if error.code() == ErrorCode::NotFound => None,
            Err(_) => directory
                .ancestors()
                .find(|dir| dir.join(".git").exists())
                .map(Path::to_owned),
        };
        let root = root.unwrap_or_else(|| directory.clone());
        let git = found
            .map_err(|error| cannot_open(&error, &root))
            .and_then(|repository| {
                Ok(Git {
                    objects: Objects::open(&[repository.commondir().join("objects")])?,
                    repository,
                })
            });
        Ok(Self {
            prefix: slashed(directory.strip_prefix(&root).unwrap_or(Path::new(""))),
            root,
            git,
        })
    }

    /// A path from the command line, as a path from the root.
    pub(crate) fn inside(&self, path: &Path) -> Result<String> {
        let inside = if path.is_absolute() {
            let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
            real.strip_prefix(&self.root)
                .ok()
                .and_then(|rest| paths::normalise("", &slashed(rest)))
        } else {
            paths::normalise(&self.prefix, &slashed(path))
        };
        inside.ok_or_else(|| {
            let (path, root) = (path.display(), self.root.display());
            Error::Usage(format!(
                "{path} is outside {root}. To work in another directory, pass it to -C."
            ))
        })
    }

    pub(crate) fn working_tree(&self) -> Result<Snapshot> {
        let (index, outer_patterns) = match &self.git {
            Ok(git) if git.repository.is_bare() => {
                return Err(Error::Usage(
                    "a bare repository has no working tree. Name a commit with --head.".into(),
                ));
            }
            Ok(git) => {
                let own = ignore::gitignore::gitconfig_excludes_path();
                let shared = git.repository.commondir().join("info/exclude");
                (
                    git.repository.index().ok(),
                    own.into_iter().chain([shared]).collect(),
                )
            }
            Err(_) => (
                Index::open(&self.root.join(".git/index"))
                    .ok()
                    .filter(|index| !index.is_empty()),
                Vec::new(),
            ),
        };
        let config = self
            .git
            .as_ref()
            .ok()
            .and_then(|git| git.repository.config().ok());
        let has_modes = config
            .and_then(|config| config.get_bool("core.fileMode").ok())
            .unwrap_or(true);
        let checkout = index.map(|index| {
            let has = |entry: &git2::IndexEntry| {
                IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_skip_worktree()
            };
            IndexView {
                tracked: Listings::of(index.iter()),
                sparse: Listings::of(index.iter().filter(has)),
                has_modes,
            }
        });
        let objects = self.git.as_ref().ok().map(|git| git.objects.clone());
        Ok(Snapshot::of_disk(
            objects,
            Disk::new(self.root.clone(), &outer_patterns, checkout),
        ))
    }

    /// The branch that `origin` calls its default; failing that a local `main` or `master`, or the current one.
    pub(crate) fn default_branch(&self) -> Option<String> {
        let repository = &self.git.as_ref().ok()?.repository;
        let target = |name: &str, prefix: &str| {
            let reference = repository.find_reference(name).ok()?;
            Some(
                str::from_utf8(reference.symbolic_target_bytes()?)
                    .ok()?
                    .strip_prefix(prefix)?
                    .to_owned(),
            )
        };
        let exists = |name: &&str| {
            repository
                .find_reference(&format!("refs/heads/{name}"))
                .is_ok()
        };
        target("refs/remotes/origin/HEAD", "refs/remotes/origin/")
            .or_else(|| {
                ["main", "master"]
                    .into_iter()
                    .find(exists)
                    .map(str::to_owned)
            })
            .or_else(|| target("HEAD", "refs/heads/"))
    }

    /// The full id of the commit that `revision` names.
    pub(crate) fn resolve(&self, revision: &str) -> Result<String> {
        Ok(self.git()?.commit(revision)?.to_string())
    }

    pub(crate) fn commit(&self, revision: &str) -> Result<Snapshot> {
        self.git()?.objects.snapshot(&self.resolve(revision)?)
    }

    /// The commit where `head` left `base`.
    pub(crate) fn merge_base(&self, base: &str, head: &str) -> Result<String> {
        let git = self.git()?;
        let (base_id, head_id) = (git.commit(base)?, git.commit(head)?);
        match git.repository.merge_base(base_id, head_id) {
            Ok(id) => Ok(id.to_string()),
            Err(_) if git.repository.is_shallow() => Err(Error::Analysis(format!(
                "this clone is too shallow to hold the merge base of {} and {}. Run `git fetch --unshallow`.",
                code(base),
                code(head)
            ))),
            Err(error)
                if error.code() == ErrorCode::NotFound
                    && error.class() == git2::ErrorClass::Merge =>
            {
                log::warn(format!(
                    "{} and {} share no history, so they are compared directly",
                    code(base),
                    code(head)
                ));
                Ok(base_id.to_string())
            }
            Err(error) => Err(damaged(&error)),
        }
    }

    /// What `head`, or else the working tree, changed since it left `base`.
    pub(crate) fn change_since(&self, base: &str, head: Option<&str>) -> Result<Change> {
        let base = self.commit(&self.merge_base(base, head.unwrap_or("HEAD"))?)?;
        if let Some(head) = head {
            return Ok(Change::between(base, self.commit(head)?));
        }
        let head = self.working_tree()?;
        let changed = self
            .git()?
            .differences_on_disk(base.tree())
            .map_err(|error| damaged(&error))?;
        Ok(Change::of_paths(base, head, changed))
    }

    /// What the index holds that `HEAD`, or the merge base with `base`, does not.
    pub(crate) fn staged(&self, base: Option<&str>) -> Result<Change> {
        let git = self.git()?;
        let index = git.repository.index().map_err(|error| damaged(&error))?;
        if index.has_conflicts() {
            return Err(Error::Analysis(
                "the index has unmerged paths. Resolve them and `git add` them first.".into(),
            ));
        }
        let is_unborn = git
            .repository
            .head()
            .is_err_and(|error| error.code() == ErrorCode::UnbornBranch);
        let base = match base {
            Some(base) => self.commit(&self.merge_base(base, "HEAD")?)?,
            None if is_unborn => Snapshot::empty(),
            None => self.commit("HEAD")?,
        };
        let has_content = |entry: &git2::IndexEntry| {
            !IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_intent_to_add()
        };
        let listings = Listings::of(index.iter().filter(has_content));
        Ok(Change::between(
            base,
            Snapshot::of_index(git.objects.clone(), listings),
        ))
    }

    fn git(&self) -> Result<&Git> {
        self.git.as_ref().map_err(Error::clone)
    }
}

impl Git {
    fn commit(&self, revision: &str) -> Result<Oid> {
        let found = self
            .repository
            .revparse_single(revision)
            .and_then(|object| object.peel_to_commit());
        found.map(|commit| commit.id()).map_err(|error| {
            let shown = code(revision);
            match error.code() {
                ErrorCode::Ambiguous => Error::Usage(format!("{shown} fits several objects. Give more of the id.")),
                _ if error.class() == git2::ErrorClass::Odb => damaged(&error),
                _ => Error::Usage(format!(
                    "{shown} names no commit in this repository. Check the spelling, or get it with `git fetch`."
                )),
            }
        })
    }

    /// Git's own comparison, which knows file times and line-end filters, so that few files are opened.
    fn differences_on_disk(&self, base: Option<Oid>) -> Result<Vec<String>, git2::Error> {
        let base = base
            .map(|tree| self.repository.find_tree(tree))
            .transpose()?;
        let mut options = DiffOptions::new();
        options
            .include_untracked(true)
            .recurse_untracked_dirs(true)
            .include_typechange(true);
        let diff = self
            .repository
            .diff_tree_to_workdir_with_index(base.as_ref(), Some(&mut options))?;
        let index = self.repository.index()?;
        let is_only_sparse = |delta: &git2::DiffDelta<'_>| {
            delta
                .old_file()
                .path()
                .and_then(|path| index.get_path(path, 0))
                .is_some_and(|entry| {
                    IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended)
                        .is_skip_worktree()
                        && entry.id == delta.old_file().id()
                })
        };
        let path = |delta: git2::DiffDelta<'_>| {
            Some(paths::from_bytes(delta.new_file().path_bytes()?).into_owned())
        };
        Ok(diff
            .deltas()
            .filter(|delta| !is_only_sparse(delta))
            .filter_map(path)
            .collect())
    }
}

/// The clone that `directory` is in, if git's search would stop on the way at a bare repository that the clone
/// tracks. Its refs, objects and `core.worktree` are content, and may be a pull request's.
fn clone_around_a_lookalike(directory: &Path) -> Option<&Path> {
    let clone = directory
        .ancestors()
        .find(|dir| dir.join(".git").exists())?;
    let on_the_way = directory.strip_prefix(clone).ok()?.ancestors();
    let heads = on_the_way
        .map(|dir| dir.join("HEAD"))
        .filter(|head| clone.join(head).is_file());
    let heads: Vec<_> = heads.collect();
    if heads.is_empty() {
        return None;
    }
    let is_untracked =
        Repository::open_ext(clone, RepositoryOpenFlags::FROM_ENV, [] as [&OsStr; 0])
            .and_then(|repository| repository.index())
            .is_ok_and(|index| {
                !index.iter().any(|entry| {
                    heads
                        .iter()
                        .any(|head| entry.path == slashed(head).as_bytes())
                })
            });
    (!is_untracked).then_some(clone)
}

fn cannot_open(error: &git2::Error, root: &Path) -> Error {
    let shown = root.display();
    match error.code() {
        ErrorCode::NotFound => Error::Usage(format!(
            "{shown} is not in a git repository, so it has no commits to compare. Run this in a clone, or \
             leave out --base, --head and --staged to scan the files as they are."
        )),
        ErrorCode::Owner => Error::Analysis(format!(
            "another user owns {shown}. If you trust it, run `git config --global --add safe.directory {}`.",
            shell_word(&root.to_string_lossy())
        )),
        _ => Error::Analysis(format!(
            "cannot open the repository at {shown}: {}. Use a clone with SHA-1 objects and the files ref format, \
             or scan the working tree without --base, --head and --staged.",
            error.message()
        )),
    }
}

fn damaged(error: &git2::Error) -> Error {
    Error::Analysis(format!(
        "git data is missing or unreadable: {}. Run `git fetch` or `git fsck`, or clone again.",
        error.message()
    ))
}

fn slashed(path: &Path) -> String {
    let parts = path
        .components()
        .filter(|part| !matches!(part, Component::RootDir | Component::Prefix(_)));
    parts
        .map(|part| part.as_os_str().to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}
