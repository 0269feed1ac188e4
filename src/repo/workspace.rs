//! The place where a command runs: its repository, if it has one, with refs, index and working tree.

use std::ffi::OsStr;
use std::io;
use std::path::{Component, Path, PathBuf};

use git2::{
    DiffOptions, ErrorCode, Index, IndexEntry, IndexEntryExtendedFlag, Oid, Repository,
    RepositoryOpenFlags,
};

use super::disk::{Disk, IndexView};
use super::listing::Listings;
use super::unopened::Unopened;
use super::{Change, Objects, Snapshot, index_file};
use crate::model::error::{Error, Result};
use crate::system::log;
use crate::text::paths;
use crate::text::phrase::code;

pub(crate) struct Workspace {
    /// The top of the working tree; without git, the directory itself.
    pub(crate) root: PathBuf,
    /// The directory that the command runs in, from the root.
    pub(crate) prefix: String,
    /// The error is kept until something needs git, since a scan of the working tree does not.
    git: Result<Git, Unopened>,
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
        let git = match found {
            Ok(repository) => Ok(Git {
                objects: Objects::open(&[repository.commondir().join("objects")])?,
                repository,
            }),
            Err(error) => Err(Unopened::new(&error, &root)),
        };
        // Git's own directory is no part of the tree, so a command that runs there is about all of it.
        let below = directory.strip_prefix(&root).ok();
        let below = below.filter(|below| !below.iter().any(|name| name == ".git"));
        Ok(Self {
            prefix: below.map(slashed).unwrap_or_default(),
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
        let (index, common_directory) = match &self.git {
            Ok(git) if git.repository.is_bare() => {
                return Err(Error::Usage(
                    "a bare repository has no working tree. Name a commit with --head.".into(),
                ));
            }
            Ok(git) => (Some(git.index()?), git.repository.commondir().to_owned()),
            Err(unopened) => (unopened.index()?, unopened.common_directory()),
        };
        let mut outer_patterns = Vec::new();
        if index.is_some() {
            outer_patterns.extend(ignore::gitignore::gitconfig_excludes_path());
            outer_patterns.push(common_directory.join("info/exclude"));
        }
        let config = self
            .git
            .as_ref()
            .ok()
            .and_then(|git| git.repository.config().ok());
        let has_modes = config
            .and_then(|config| config.get_bool("core.fileMode").ok())
            .unwrap_or(true);
        let checkout = index.map(|index| IndexView {
            tracked: Listings::of(index.iter()),
            sparse: Listings::of(index.iter().filter(is_skipped)),
            has_modes,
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
        let index = git.index()?;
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
        let has_content = |entry: &IndexEntry| {
            !IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_intent_to_add()
        };
        let listings = Listings::of(index.iter().filter(has_content));
        Ok(Change::between(
            base,
            Snapshot::of_index(git.objects.clone(), listings),
        ))
    }

    fn git(&self) -> Result<&Git> {
        self.git.as_ref().map_err(Unopened::error)
    }
}

impl Git {
    /// An index that libgit2 cannot read is read here and handed to it, so that its comparisons work too.
    fn index(&self) -> Result<Index> {
        if let Ok(index) = self.repository.index() {
            return Ok(index);
        }
        let path = std::env::var_os("GIT_INDEX_FILE")
            .map_or_else(|| self.repository.path().join("index"), PathBuf::from);
        let mut index = index_file::read(&path, index_file::SHA1_BYTES, Some(&self.objects))
            .map_err(|error| unreadable_index(&path, &error))?;
        self.objects.intact()?;
        self.repository
            .set_index(&mut index)
            .map_err(|error| damaged(&error))?;
        Ok(index)
    }

    fn commit(&self, revision: &str) -> Result<Oid> {
        let found = self
            .repository
            .revparse_single(revision)
            .and_then(|object| object.peel_to_commit());
        found.map(|commit| commit.id()).map_err(|error| {
            let shown = code(revision);
            match error.code() {
                ErrorCode::Ambiguous => Error::Usage(format!("{shown} matches several git objects. Give more of the id.")),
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
        let index = self.repository.index()?;
        let mut diff =
            self.repository
                .diff_tree_to_index(base.as_ref(), Some(&index), Some(&mut options))?;
        // A submodule counts by the index alone. To look into each, libgit2 would read all of `.gitmodules` again.
        options.ignore_submodules(true);
        diff.merge(
            &self
                .repository
                .diff_index_to_workdir(Some(&index), Some(&mut options))?,
        )?;
        let is_only_sparse = |delta: &git2::DiffDelta<'_>| {
            delta
                .old_file()
                .path()
                .and_then(|path| index.get_path(path, 0))
                .is_some_and(|entry| is_skipped(&entry) && entry.id == delta.old_file().id())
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

/// Whether a sparse checkout may have left the file off the disk.
pub(super) fn is_skipped(entry: &IndexEntry) -> bool {
    IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_skip_worktree()
}

pub(super) fn unreadable_index(path: &Path, error: &io::Error) -> Error {
    Error::Analysis(format!(
        "cannot read the git index {}: {error}. Delete it and run `git reset`, which forgets only what is staged, \
         or check a commit with --head.",
        path.display()
    ))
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
