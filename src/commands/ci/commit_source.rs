//! The commits that a job needs: from its checkout where that has them, and otherwise from GitHub.

use std::fs;
use std::path::{Path, PathBuf};

use crate::github::runner::Runner;
use crate::model::error::{Error, Result};
use crate::repo::fetch::{FetchError, FetchErrorKind, Remote, Store};
use crate::repo::{Objects, Snapshot};
use crate::system::log;
use crate::text::digest::short;
use crate::text::phrase;

pub(super) struct CommitSource {
    objects: Objects,
    /// The checkout's object directory, and a commit that it holds whole.
    local: Option<(PathBuf, String)>,
    pub(super) remote: Remote,
    repository: String,
    /// Made by the first fetch.
    store: Option<Store>,
}

impl CommitSource {
    /// `likely` names the commits that the checkout may be at.
    pub(super) fn open(root: &Path, runner: &Runner, likely: &[String]) -> Result<Self> {
        let local = object_directory(root).filter(|objects| !is_partial(objects));
        let objects = Objects::open(local.as_slice())?;
        let held = likely
            .iter()
            .find(|commit| objects.snapshot(commit).is_ok());
        Ok(Self {
            local: local.zip(held.cloned()),
            objects,
            remote: Remote::new(&runner.repository_url(), runner.token.as_deref())
                .with_user_config(),
            repository: runner.repository.clone(),
            store: None,
        })
    }

    pub(super) fn has(&self, commit: &str) -> bool {
        self.objects.snapshot(commit).is_ok()
    }

    /// Fetches those of `commits` that are missing. False if GitHub does not have them either.
    pub(super) fn obtain(&mut self, commits: &[&str]) -> Result<bool> {
        let mut missing: Vec<_> = commits.iter().copied().filter(|id| !self.has(id)).collect();
        missing.sort_unstable();
        missing.dedup();
        if missing.is_empty() {
            return Ok(true);
        }
        let names = phrase::list(missing.iter().map(|commit| short(commit)));
        if missing.iter().any(|commit| commit.len() > 40) {
            return Err(Error::Analysis(
                "this repository has SHA-256 object ids, which skillwire cannot read.".into(),
            ));
        }
        log::detail(format!("fetching {names}"));
        let is_first = self.store.is_none();
        let store = self.store.take().map_or_else(|| self.new_store(), Ok);
        let fetched =
            store.and_then(|store| self.store.insert(store).fetch(&self.remote, &missing));
        if let Some(store) = self.store.as_ref().filter(|_| is_first) {
            self.objects.add(&store.objects())?;
        }
        let Err(error) = fetched else { return Ok(true) };
        let remedy = match error.kind {
            FetchErrorKind::NoCommit => return Ok(false),
            FetchErrorKind::Denied => "Pass a `token` that has `contents: read`",
            FetchErrorKind::Transient => "Run the job again",
            FetchErrorKind::Lasting => "Check the runner's proxy and CA settings",
        };
        Err(Error::Analysis(format!(
            "cannot fetch {names} from {}: {error}. {remedy}, or check out with `fetch-depth: 0`.",
            self.repository
        )))
    }

    fn new_store(&self) -> Result<Store, FetchError> {
        let mut store = Store::temporary()?;
        if let Some((objects, commit)) = &self.local {
            store.borrow(objects, commit)?;
        }
        Ok(store)
    }

    /// The trees of `commits`, which must be had.
    pub(super) fn snapshots<const N: usize>(
        &mut self,
        commits: [&str; N],
    ) -> Result<[Snapshot; N]> {
        self.obtain(&commits)?;
        let mut snapshots = std::array::from_fn(|_| Snapshot::empty());
        for (snapshot, commit) in snapshots.iter_mut().zip(commits) {
            *snapshot = self.objects.snapshot(commit).map_err(|_| {
                Error::Analysis(format!(
                    "{} does not have all of {}, perhaps after a forced push. Push again to start a new run.",
                    self.repository,
                    phrase::list(commits.map(short))
                ))
            })?;
        }
        Ok(snapshots)
    }

    pub(super) fn parents(&self, commit: &str) -> Result<Vec<String>> {
        self.objects.headers(commit, "parent")
    }
}

fn object_directory(root: &Path) -> Option<PathBuf> {
    let follow = |from: &Path, file: &str, prefix: &str| {
        Some(
            from.join(
                fs::read_to_string(from.join(file))
                    .ok()?
                    .strip_prefix(prefix)?
                    .trim(),
            ),
        )
    };
    let git = follow(root, ".git", "gitdir:").unwrap_or_else(|| root.join(".git"));
    let objects = follow(&git, "commondir", "").unwrap_or(git).join("objects");
    objects.is_dir().then_some(objects)
}

/// Whether the clone may hold a commit without its files.
fn is_partial(objects: &Path) -> bool {
    let mut packs = fs::read_dir(objects.join("pack"))
        .into_iter()
        .flatten()
        .flatten();
    packs.any(|pack| {
        pack.path()
            .extension()
            .is_some_and(|extension| extension == "promisor")
    })
}
