//! Commits of a pinned source, from the cache or the network. Each is asked for once in a run.

use std::collections::BTreeMap;
use std::env;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use crate::checks::drift::settings;
use crate::checks::lookup::Lookup;
use crate::model::change::Changes;
use crate::model::files::Files;
use crate::model::gap::{Provenance, SourceState};
use crate::repo::fetch::{FetchError, FetchErrorKind, Remote, Store};
use crate::repo::{Objects, Snapshot};
use crate::syntax::limits::MIB;
use crate::system::cache::Cache;
use crate::system::log;
use crate::text::digest::is_commit_id;
use crate::text::phrase::code;

const TOKEN: &str = "SKILLWIRE_SOURCE_TOKEN";
const AREA: &str = "sources";
/// The bounds on one fetch from an address that a skill names.
const MOST_BYTES: u64 = 512 * MIB;
const MOST_TIME: Duration = Duration::from_secs(120);

/// Why a commit is not at hand.
#[derive(Debug, Clone)]
pub(super) enum NotFetched {
    Offline,
    Failed(FetchError),
}

#[derive(Default)]
pub(super) struct Fetches {
    cache: OnceLock<Cache>,
    mirrors: Mutex<BTreeMap<String, Arc<Mirror>>>,
}

/// What this machine holds of one remote repository.
pub(super) struct Mirror {
    remote: Remote,
    may_fetch: bool,
    cache: Cache,
    key: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    store: Option<Store>,
    refs: BTreeMap<String, Result<Option<ResolvedRef>, NotFetched>>,
    tags: Option<Result<BTreeMap<String, String>, FetchError>>,
    failed: BTreeMap<String, FetchError>,
    /// A failure that any other request would meet too.
    broken: Option<FetchError>,
}

/// The commit of a ref, with the age of that answer and why it is no newer.
#[derive(Clone)]
struct ResolvedRef {
    commit: String,
    age: Option<Duration>,
    error: Option<String>,
}

impl Lookup<'_> {
    /// The mirror of an https address that a skill names.
    pub(super) fn mirror(&self, url: &str) -> Arc<Mirror> {
        let token = env::var(TOKEN)
            .ok()
            .filter(|token| !token.is_empty() && self.may_send_token(url));
        // What a token fetched must not serve a run that has no right to it.
        let name = url.strip_suffix(".git").unwrap_or(url).to_lowercase();
        let key = format!("{name}\n{}", token.is_some());
        let remote = Remote::new(url, token.as_deref()).untrusted(MOST_BYTES, MOST_TIME);
        let cache = || {
            self.drift
                .fetches
                .cache
                .get_or_init(|| Cache::open(Some(&self.settings.root)))
                .clone()
        };
        self.drift
            .fetches
            .mirror(key, remote, self.settings.online, cache)
    }

    /// The job's own repository, which `ci` reads even when it looks nothing else up.
    pub(super) fn home_mirror(&self) -> Option<Arc<Mirror>> {
        Some(self.drift.fetches.mirror(
            String::new(),
            self.settings.home.clone()?,
            true,
            Cache::default,
        ))
    }

    /// Whichever side the configuration is from, a change cannot put a repository on the list for itself.
    fn may_send_token(&self, url: &str) -> bool {
        let github = &self.settings.github;
        let lists = |side: &dyn Files, path: &str| {
            side.text(path)
                .is_ok_and(|file| settings::Drift::is_listed_in(&file, url, github))
        };
        let is_added_by = |change: &dyn Changes| {
            let mut paths = change
                .files()
                .iter()
                .map(|file| file.path.as_str())
                .chain([crate::checks::settings::FILE_NAME]);
            paths.any(|path| lists(change.head(), path) && !lists(change.base(), path))
        };
        let is_listed = self.config.drift.lists(url, github)
            && !self.change.is_some_and(|change| is_added_by(change));
        if is_listed && !github.may_share_token_with(url) {
            log::warn_once(format!(
                "{TOKEN} is not sent from an Enterprise Server to {}. If that source is private, check it out and \
                 name it with --source",
                code(url)
            ));
            return false;
        }
        is_listed
    }
}

impl Fetches {
    fn mirror(
        &self,
        key: String,
        remote: Remote,
        may_fetch: bool,
        cache: impl FnOnce() -> Cache,
    ) -> Arc<Mirror> {
        let mut mirrors = self.mirrors.lock().unwrap_or_else(PoisonError::into_inner);
        let new = || {
            Arc::new(Mirror {
                remote,
                may_fetch,
                cache: cache(),
                key: key.clone(),
                state: Mutex::default(),
            })
        };
        Arc::clone(mirrors.entry(key.clone()).or_insert_with(new))
    }
}

impl Mirror {
    /// The tip of the default branch, and how fresh that is.
    pub(super) fn tip(&self, name: &str) -> Result<(Snapshot, Provenance), NotFetched> {
        let ResolvedRef { commit, age, error } = self
            .resolve("HEAD")?
            .ok_or(NotFetched::Failed(FetchError::no_commit()))?;
        let state = match (age, &error) {
            (None, _) => SourceState::Live,
            (_, None) => SourceState::Cached,
            (_, Some(_)) => SourceState::RefreshFailed,
        };
        let age_seconds = Some(age.unwrap_or_default().as_secs());
        Ok((
            self.commit(&commit)?,
            Provenance {
                name: name.to_owned(),
                state,
                age_seconds,
                error,
            },
        ))
    }

    /// The commit of a tag, a branch or `HEAD`.
    pub(super) fn named(&self, name: &str) -> Result<Option<String>, NotFetched> {
        let is_plain = name
            .chars()
            .all(|c| c.is_alphanumeric() || "/._-+@".contains(c));
        let refs = match name {
            _ if !is_plain => Vec::new(),
            _ if name == "HEAD" || name.starts_with("refs/") => vec![name.to_owned()],
            _ => vec![format!("refs/tags/{name}"), format!("refs/heads/{name}")],
        };
        let mut found = refs
            .iter()
            .filter_map(|name| self.resolve(name).transpose());
        Ok(found.next().transpose()?.map(|dated| dated.commit))
    }

    /// The commit of each tag, by its name. Offline, they are those of the last run that asked.
    pub(super) fn tags(&self) -> Result<BTreeMap<String, String>, FetchError> {
        let key = format!("{}\ntags", self.key);
        if !self.may_fetch {
            return Ok(self
                .cache
                .get(AREA, &key)
                .map(|entry| entry.value)
                .unwrap_or_default());
        }
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = state.tags.clone().or(state.broken.clone().map(Err)) {
            return known;
        }
        let refs = self.store(&mut state)?.refs(&self.remote, "refs/tags/*");
        let tags = refs.map(|refs| {
            let tag = |(name, id): (String, String)| {
                Some((name.strip_prefix("refs/tags/")?.to_owned(), id))
            };
            refs.into_iter().filter_map(tag).collect()
        });
        if let Ok(tags) = &tags {
            self.cache.put(AREA, &key, tags);
        }
        state.tags.insert(tags).clone()
    }

    /// `id` is a full one.
    pub(super) fn commit(&self, id: &str) -> Result<Snapshot, NotFetched> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let known = state
            .broken
            .clone()
            .or_else(|| state.failed.get(id).cloned());
        let store = self.store(&mut state).map_err(NotFetched::Failed)?;
        let read = || {
            Objects::open(&[store.objects()])
                .and_then(|objects| objects.snapshot(id))
                .ok()
        };
        if let Some(snapshot) = is_commit_id(id).then(read).flatten() {
            return Ok(snapshot);
        }
        if !self.may_fetch {
            return Err(NotFetched::Offline);
        }
        let fetched = known.map_or_else(|| store.fetch(&self.remote, &[id]), Err);
        fetched
            .and_then(|()| read().ok_or_else(FetchError::no_commit))
            .map_err(|error| {
                match error.kind {
                    FetchErrorKind::NoCommit => {
                        drop(state.failed.insert(id.to_owned(), error.clone()))
                    }
                    _ => state.broken = Some(error.clone()),
                }
                NotFetched::Failed(error)
            })
    }

    fn resolve(&self, name: &str) -> Result<Option<ResolvedRef>, NotFetched> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = state.refs.get(name) {
            return known.clone();
        }
        let key = format!("{}\n{name}", self.key);
        let cached = |error: Option<String>| {
            let entry = self.cache.get::<String>(AREA, &key)?;
            Some(Some(ResolvedRef {
                commit: entry.value,
                age: Some(entry.age),
                error,
            }))
        };
        let asked = self.may_fetch.then(|| match state.broken.clone() {
            Some(error) => Err(error),
            None => self.store(&mut state)?.resolve(&self.remote, name),
        });
        let answer = match asked {
            None => cached(None).ok_or(NotFetched::Offline),
            Some(Ok(commit)) => {
                if let Some(commit) = &commit {
                    self.cache.put(AREA, &key, commit);
                }
                Ok(commit.map(|commit| ResolvedRef {
                    commit,
                    age: None,
                    error: None,
                }))
            }
            Some(Err(error)) => {
                state.broken = Some(error.clone());
                let is_outage = error.kind == FetchErrorKind::Transient;
                cached(Some(error.to_string()))
                    .filter(|_| is_outage)
                    .ok_or(NotFetched::Failed(error))
            }
        };
        state.refs.insert(name.to_owned(), answer.clone());
        answer
    }

    fn store<'s>(&self, state: &'s mut State) -> Result<&'s Store, FetchError> {
        let store = match state.store.take() {
            Some(store) => store,
            None => self
                .cache
                .dir(AREA, &self.key)
                .map_or_else(Store::temporary, |dir| Store::at(&dir))?,
        };
        Ok(state.store.insert(store))
    }
}
