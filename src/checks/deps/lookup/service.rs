//! What asking OSV and asking deps.dev have in common: requests, the cache of answers, and failure.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Answers;
use crate::checks::deps::formats::advisory::Release;
use crate::model::gap::{Provenance, SourceState};
use crate::system::cache::{self, Cache};
use crate::system::net::Request;
use crate::system::progress;

/// Requests in flight at once.
const WORKERS: usize = 8;
/// Pages of one answer, which ends a server that never stops giving tokens.
pub(super) const MOST_PAGES: usize = 100;
/// How long an answer is kept to stand in during an outage.
const KEPT_SECONDS: u64 = 30 * 24 * 3600;

/// Why a request gave nothing. It completes "the service …".
#[derive(Debug, Clone, thiserror::Error)]
pub(super) enum Failure {
    #[error("answered with status {0}")]
    Status(u16),
    #[error("gave no answer ({0})")]
    Network(String),
    #[error("sent a reply that is cut off or malformed")]
    Malformed,
    #[error("sent more than {MOST_PAGES} pages")]
    Endless,
}

/// The answers that came, in the order of the questions, and why the rest did not.
pub(super) type Fetched<T> = (Vec<Option<T>>, Option<Failure>);

/// Where a service is, and how long to wait for it.
pub(super) struct Endpoint {
    url: String,
    time_limit: Duration,
}

impl Endpoint {
    pub(super) fn new(url: &str, time_limit: Duration) -> Self {
        Self {
            url: url.trim_end_matches('/').to_owned(),
            time_limit,
        }
    }

    pub(super) fn address(&self, path: &str) -> String {
        format!("{}{path}", self.url)
    }

    pub(super) fn get(&self, path: &str) -> Result<Vec<u8>, Failure> {
        self.send(Request::get(self.address(path)))
    }

    pub(super) fn post<T: DeserializeOwned>(
        &self,
        path: &str,
        body: &serde_json::Value,
    ) -> Result<T, Failure> {
        serde_json::from_slice(&self.send(Request::post_json(self.address(path), body))?)
            .map_err(|_| Failure::Malformed)
    }

    /// The body of a successful reply.
    fn send(&self, request: Request) -> Result<Vec<u8>, Failure> {
        let reply = request
            .time_limit(self.time_limit)
            .send_retrying()
            .map_err(|error| Failure::Network(error.to_string()))?;
        if reply.is_success() {
            Ok(reply.body)
        } else {
            Err(Failure::Status(reply.status))
        }
    }
}

/// `text` as one segment of a path.
pub(super) fn segment(text: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, ESCAPED).to_string()
}

/// Runs `fetch` on each item, several at once. The first failure stops the rest, so an outage costs one wait.
pub(super) fn each<I: Sync, T: Send + Sync>(
    label: &'static str,
    items: &[I],
    fetch: impl Fn(&I) -> Result<T, Failure> + Sync,
) -> Fetched<T> {
    let (next, failure, bar) = (
        AtomicUsize::new(0),
        OnceLock::new(),
        progress::bar(label, items.len()),
    );
    let results: Vec<OnceLock<T>> = items.iter().map(|_| OnceLock::new()).collect();
    let work = || {
        while failure.get().is_none() {
            let index = next.fetch_add(1, Ordering::Relaxed);
            match items.get(index).map(&fetch) {
                Some(Ok(result)) => drop(results[index].set(result)),
                Some(Err(error)) => drop(failure.set(error)),
                None => break,
            }
            bar.inc(1);
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..WORKERS.min(items.len()) {
            scope.spawn(work);
        }
    });
    (
        results.into_iter().map(OnceLock::into_inner).collect(),
        failure.into_inner(),
    )
}

/// Answers by release, each with the second at which it was fetched.
type Ledger<T> = BTreeMap<String, (u64, T)>;

/// A service for the length of one run. All its answers share one entry of the cache, because a lock file
/// asks for thousands; that is written when the run ends.
pub(super) struct Service<T: Serialize> {
    name: &'static str,
    pub(super) endpoint: Endpoint,
    pub(super) cache: Cache,
    /// How long an answer needs no new request.
    fresh_seconds: u64,
    started: u64,
    ledger: Mutex<Ledger<T>>,
    /// Once it is down, the other units do not wait for it again.
    outage: OnceLock<Failure>,
    fetched: AtomicBool,
}

impl<T: Clone + Serialize + DeserializeOwned> Service<T> {
    pub(super) fn new(
        name: &'static str,
        endpoint: Endpoint,
        fresh_seconds: u64,
        cache: Cache,
    ) -> Self {
        let started = cache::now();
        let mut ledger: Ledger<T> = cache
            .get(name, &endpoint.url)
            .map(|entry| entry.value)
            .unwrap_or_default();
        ledger.retain(|_, (time, _)| {
            started
                .checked_sub(*time)
                .is_some_and(|age| age < KEPT_SECONDS)
        });
        let (ledger, outage, fetched) =
            (Mutex::new(ledger), OnceLock::new(), AtomicBool::new(false));
        Self {
            name,
            endpoint,
            cache,
            fresh_seconds,
            started,
            ledger,
            outage,
            fetched,
        }
    }

    /// Runs `ask`, unless the service is known to be down.
    pub(super) fn unless_down<A>(&self, ask: impl FnOnce() -> Fetched<A>) -> Fetched<A> {
        if let Some(outage) = self.outage.get() {
            return (Vec::new(), Some(outage.clone()));
        }
        let (answers, failure) = ask();
        // A 400 is about one request, and the next may be sound.
        if let Some(outage) = failure
            .as_ref()
            .filter(|failure| !matches!(failure, Failure::Status(400)))
        {
            self.outage.get_or_init(|| outage.clone());
        }
        (answers, failure)
    }

    /// An answer for each release: a fresh one from the cache, else one from `ask`, else an old one.
    pub(super) fn answers(
        &self,
        releases: &[Release],
        ask: impl FnOnce(&[&Release]) -> Fetched<T>,
    ) -> (Answers<T>, Option<Failure>) {
        let key = |release: &Release| {
            format!(
                "{} {} {}",
                release.ecosystem.name(),
                release.name,
                release.version
            )
        };
        let open_ledger = || self.ledger.lock().unwrap_or_else(PoisonError::into_inner);
        let is_stale = |release: &&Release| {
            open_ledger()
                .get(&key(release))
                .is_none_or(|(time, _)| self.started - time >= self.fresh_seconds)
        };
        let wanted: Vec<&Release> = releases.iter().filter(is_stale).collect();
        let (fetched, failure) = if wanted.is_empty() {
            (Vec::new(), None)
        } else {
            self.unless_down(|| ask(&wanted))
        };
        let has_fetched = fetched.iter().any(Option::is_some);
        let is_live = self.fetched.fetch_or(has_fetched, Ordering::Relaxed) || has_fetched;
        let mut ledger = open_ledger();
        ledger.extend(
            wanted
                .iter()
                .zip(fetched)
                .filter_map(|(release, answer)| Some((key(release), (self.started, answer?)))),
        );
        let found = || {
            releases
                .iter()
                .filter_map(|release| Some((release, ledger.get(&key(release))?)))
        };
        let age_seconds = found().map(|(_, (time, _))| self.started - time).max();
        let state = match (&failure, age_seconds) {
            (Some(_), None) => SourceState::Unavailable,
            (Some(_), Some(_)) => SourceState::RefreshFailed,
            (None, _) if is_live => SourceState::Live,
            (None, _) => SourceState::Cached,
        };
        let error = failure.as_ref().map(Failure::to_string);
        let answers = Answers {
            known: found()
                .map(|(release, (_, answer))| (release.clone(), answer.clone()))
                .collect(),
            gaps: Vec::new(),
            source: Some(Provenance {
                name: self.name.to_owned(),
                state,
                age_seconds,
                error,
            }),
        };
        (answers, failure)
    }
}

impl<T: Serialize> Drop for Service<T> {
    fn drop(&mut self) {
        if let (true, Ok(ledger)) = (*self.fetched.get_mut(), self.ledger.get_mut()) {
            self.cache.put(self.name, &self.endpoint.url, ledger);
        }
    }
}

/// Asks in batches of `size`, and stops at the first that fails.
pub(super) fn in_batches<T>(
    label: &'static str,
    releases: &[&Release],
    size: usize,
    ask: impl Fn(&[&Release]) -> Result<Vec<T>, Failure>,
) -> Fetched<T> {
    let bar = progress::bar(label, releases.len());
    let mut answers = Vec::new();
    for batch in releases.chunks(size) {
        bar.set_position(answers.len() as u64);
        match ask(batch) {
            Ok(found) => answers.extend(found.into_iter().map(Some)),
            Err(failure) => return (answers, Some(failure)),
        }
    }
    (answers, None)
}
