//! Fetching commits into a bare repository of our own, so that a user's clone is never altered.

#[cfg(any(fuzzing, test))]
pub(crate) mod fuzz;
mod git;
mod seal;
mod wire;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fmt, fs, io};

use base64::prelude::{BASE64_STANDARD, Engine};
use tempfile::TempDir;

use self::seal::StoreLock;
use crate::syntax::limits::MIB;
use crate::system::net::{self, Retry};
use crate::text::digest::is_commit_id;

/// One fetch, however large.
const TIME_LIMIT: Duration = Duration::from_secs(600);
/// The longest silence of a server.
const SILENCE: Duration = Duration::from_secs(60);
/// The longest pause between two tries.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub(crate) struct FetchError {
    pub(crate) kind: FetchErrorKind,
    message: String,
    /// Whether git did not trust the server's certificate, which other roots may mend.
    is_about_certificate: bool,
    /// Whether the server answered, but serves no repository at this address.
    is_about_address: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FetchErrorKind {
    /// The repository answered, but has no such commit.
    NoCommit,
    /// The repository does not exist, or these credentials cannot read it. Servers do not say which.
    Denied,
    /// Another try may get through.
    Transient,
    /// The address, the certificate or this machine is at fault.
    Lasting,
}

impl FetchError {
    fn new(kind: FetchErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            is_about_certificate: false,
            is_about_address: false,
        }
    }

    fn denied() -> Self {
        Self::new(
            FetchErrorKind::Denied,
            "the repository does not exist, or needs a token that can read it",
        )
        .about_address()
    }

    fn about_address(self) -> Self {
        Self {
            is_about_address: true,
            ..self
        }
    }

    fn too_large(bytes: u64) -> Self {
        Self::new(
            FetchErrorKind::Lasting,
            format!("it is larger than the limit of {} MiB", bytes / MIB),
        )
    }

    pub(crate) fn no_commit() -> Self {
        Self::new(FetchErrorKind::NoCommit, "the server has no such commit")
    }
}

impl From<io::Error> for FetchError {
    fn from(error: io::Error) -> Self {
        Self::new(
            FetchErrorKind::Lasting,
            format!("cannot store the fetched commits: {error}"),
        )
    }
}

/// A repository on an HTTP or HTTPS server.
#[derive(Clone)]
pub(crate) struct Remote {
    url: String,
    authorization: Option<String>,
    user_config: bool,
    time_limit: Duration,
    /// Set for an address that a file under review chose: the most that one fetch may bring.
    most_bytes: Option<u64>,
}

/// Leaves out the token.
impl fmt::Debug for Remote {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.url)
    }
}

impl Remote {
    /// Sends `token`, and none of the credentials that the user has stored for git.
    pub(crate) fn new(url: &str, token: Option<&str>) -> Self {
        let basic = |token| {
            format!(
                "Basic {}",
                BASE64_STANDARD.encode(format!("x-access-token:{token}"))
            )
        };
        Self {
            url: url.trim_end_matches('/').to_owned(),
            authorization: token.map(basic),
            user_config: false,
            time_limit: TIME_LIMIT,
            most_bytes: None,
        }
    }

    /// For an address that a file under review chose. git then speaks only https, follows no redirect and
    /// reads no configuration, and each fetch stays within these bounds.
    pub(crate) fn untrusted(self, most_bytes: u64, time_limit: Duration) -> Self {
        Self {
            most_bytes: Some(most_bytes),
            time_limit,
            ..self
        }
    }

    pub(crate) fn url(&self) -> &str {
        &self.url
    }

    /// Makes `call`, and makes it again with `.git` if an untrusted address without it is refused. GitLab redirects
    /// the address that a browser shows to that one, and no redirect is followed.
    fn with_either_suffix<T>(
        &self,
        call: impl Fn(&Self) -> Result<T, FetchError>,
    ) -> Result<T, FetchError> {
        let may_lack_suffix = self.most_bytes.is_some() && !self.url.ends_with(".git");
        match retrying(|| call(self)) {
            Err(error) if error.is_about_address && may_lack_suffix => {
                let suffixed = Self {
                    url: format!("{}.git", self.url),
                    ..self.clone()
                };
                retrying(|| call(&suffixed))
            }
            outcome => outcome,
        }
    }

    /// Lets git read the user's own configuration. Only for an address that no file under review chose.
    pub(crate) fn with_user_config(self) -> Self {
        Self {
            user_config: true,
            ..self
        }
    }
}

/// A bare repository that holds fetched commits, each with its whole tree and none of its history.
#[derive(Debug)]
pub(crate) struct Store {
    dir: PathBuf,
    /// A commit that another object directory holds whole, which the server need not send again.
    borrowed: Option<String>,
    scratch: Option<TempDir>,
}

impl Store {
    /// One that goes away when it is dropped.
    pub(crate) fn temporary() -> Result<Self, FetchError> {
        let scratch = tempfile::Builder::new().prefix("skillwire-").tempdir()?;
        lay_out(scratch.path())?;
        Ok(Self {
            dir: std::path::absolute(scratch.path())?,
            borrowed: None,
            scratch: Some(scratch),
        })
    }

    /// One that lasts, as in the cache. Several processes may share it. One that is damaged, or that a
    /// killed fetch left, starts again empty.
    pub(crate) fn at(dir: &Path) -> Result<Self, FetchError> {
        fs::create_dir_all(dir)?;
        let lock = StoreLock::wait_for(dir)?;
        if !lock.is_sealed() {
            lock.empty()?;
            lay_out(dir)?;
            lock.seal()?;
        }
        Ok(Self {
            dir: std::path::absolute(dir)?,
            borrowed: None,
            scratch: None,
        })
    }

    /// Its object directory. Open it after the last fetch.
    pub(crate) fn objects(&self) -> PathBuf {
        self.dir.join("objects")
    }

    /// The bytes of its packs, those that are still arriving included.
    fn size(&self) -> u64 {
        self.packs()
            .filter_map(|pack| pack.metadata().ok())
            .map(|pack| pack.len())
            .sum()
    }

    fn packs(&self) -> impl Iterator<Item = fs::DirEntry> {
        fs::read_dir(self.objects().join("pack"))
            .into_iter()
            .flatten()
            .flatten()
    }

    /// Tells servers that `commit` is here already, so that they send only what differs from it. `objects`
    /// must hold every file of that commit, and must then be opened beside [`Self::objects`].
    pub(crate) fn borrow(&mut self, objects: &Path, commit: &str) -> Result<(), FetchError> {
        let objects = std::path::absolute(objects)?;
        fs::write(
            self.dir.join("objects/info/alternates"),
            objects.as_os_str().as_encoded_bytes(),
        )?;
        for file in ["shallow", "refs/fetched/borrowed"] {
            fs::write(self.dir.join(file), format!("{commit}\n"))?;
        }
        self.borrowed = Some(commit.to_owned());
        Ok(())
    }

    /// Fetches `commits`, which are full ids.
    pub(crate) fn fetch(&self, remote: &Remote, commits: &[&str]) -> Result<(), FetchError> {
        if let Some(odd) = commits.iter().find(|commit| !is_commit_id(commit)) {
            let message = format!("{} is not a full commit id", crate::text::phrase::code(odd));
            return Err(FetchError::new(FetchErrorKind::NoCommit, message));
        }
        let lock = StoreLock::wait_for(&self.dir)?;
        let fetched = remote.with_either_suffix(|remote| {
            // With the lock held, this can only be what a killed git left.
            let _ = fs::remove_file(self.dir.join("shallow.lock"));
            for partial in self
                .packs()
                .filter(|pack| pack.file_name().to_string_lossy().starts_with("tmp_"))
            {
                let _ = fs::remove_file(partial.path());
            }
            git::fetch(self, remote, commits)
                .unwrap_or_else(|git::NoProgram| wire::fetch(self, remote, commits))
        });
        if self.scratch.is_none() {
            // Without its seal the store is only fetched again.
            let _ = lock.seal();
        }
        fetched
    }

    /// The commit that `name` has on the server, where `name` is `HEAD` or a full ref.
    pub(crate) fn resolve(
        &self,
        remote: &Remote,
        name: &str,
    ) -> Result<Option<String>, FetchError> {
        Ok(self.refs(remote, name)?.remove(name))
    }

    /// The commit of each ref that is `name`, or that starts as `name` does before its `*`.
    pub(crate) fn refs(
        &self,
        remote: &Remote,
        name: &str,
    ) -> Result<BTreeMap<String, String>, FetchError> {
        let listing = remote.with_either_suffix(|remote| {
            git::list(self, remote, name)
                .unwrap_or_else(|git::NoProgram| wire::list(remote, name.trim_end_matches('*')))
        })?;
        let mut refs = BTreeMap::new();
        let lines = listing
            .lines()
            .filter_map(|line| line.split_once(['\t', ' ']));
        for (id, listed) in lines.filter(|(id, _)| is_commit_id(id)) {
            match listed.strip_suffix("^{}") {
                Some(tag) => drop(refs.insert(tag.to_owned(), id.to_owned())),
                None => drop(
                    refs.entry(listed.to_owned())
                        .or_insert_with(|| id.to_owned()),
                ),
            }
        }
        Ok(refs)
    }
}

fn lay_out(dir: &Path) -> std::io::Result<()> {
    for folder in ["objects/info", "objects/pack", "refs/fetched"] {
        fs::create_dir_all(dir.join(folder))?;
    }
    fs::write(dir.join("HEAD"), "ref: refs/heads/none\n")
}

fn retrying<T>(attempt: impl Fn() -> Result<T, FetchError>) -> Result<T, FetchError> {
    let policy = |outcome: &Result<T, FetchError>| match outcome {
        Err(error) if error.kind == FetchErrorKind::Transient => Retry::Soon,
        _ => Retry::No,
    };
    net::retrying(LONGEST_PAUSE, |_| attempt(), policy)
}
