//! What the Actions runner says through the environment, and the files through which it listens.

use std::env;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::PathBuf;

use crate::model::error::{Error, Result};
use crate::system::log;
use crate::text::address::web_url;
use crate::text::phrase;

/// The job's surroundings. It has no `Debug`, so that its token cannot be printed.
pub(crate) struct Runner {
    /// `owner/name`.
    pub(crate) repository: String,
    pub(crate) server_url: String,
    pub(crate) api_url: String,
    pub(crate) graphql_url: String,
    pub(crate) token: Option<String>,
}

impl Runner {
    pub(crate) fn from_env() -> Result<Self> {
        let repository = required("GITHUB_REPOSITORY")?;
        let is_name = |name: &str| {
            !matches!(name, "" | "." | "..")
                && name
                    .bytes()
                    .all(|b| b.is_ascii_alphanumeric() || b"-_.".contains(&b))
        };
        if !repository
            .split_once('/')
            .is_some_and(|(owner, name)| is_name(owner) && is_name(name))
        {
            let given = phrase::code(&repository);
            return Err(Error::Usage(format!(
                "GITHUB_REPOSITORY is {given}. Set it to `owner/name`."
            )));
        }
        let Addresses {
            server_url,
            api_url,
        } = Addresses::from_env()?;
        let graphql_url = address("GITHUB_GRAPHQL_URL")?;
        let graphql_url =
            graphql_url.unwrap_or_else(|| format!("{}/graphql", api_url.trim_end_matches("/v3")));
        let token = variable("GITHUB_TOKEN");
        if token
            .as_ref()
            .is_some_and(|token| !token.bytes().all(|byte| byte.is_ascii_graphic()))
        {
            let message =
                "GITHUB_TOKEN holds a space or a control character. Pass the token alone.";
            return Err(Error::Usage(message.to_owned()));
        }
        Ok(Self {
            repository,
            server_url,
            api_url,
            graphql_url,
            token,
        })
    }

    /// The repository's address, for people and for git.
    pub(crate) fn repository_url(&self) -> String {
        format!("{}/{}", self.server_url, self.repository)
    }

    pub(crate) fn blob_url(&self, commit: &str) -> String {
        format!("{}/blob/{commit}", self.repository_url())
    }
}

/// Where GitHub is: github.com, unless the environment names another.
pub(crate) struct Addresses {
    pub(crate) server_url: String,
    api_url: String,
}

impl Addresses {
    pub(crate) fn from_env() -> Result<Self> {
        // One address implies the others, so that an enterprise's token never goes to github.com.
        let (server_url, api_url) =
            match (address("GITHUB_SERVER_URL")?, address("GITHUB_API_URL")?) {
                (Some(server), Some(api)) => (server, api),
                (None, Some(api)) => (
                    api.trim_end_matches("/api/v3")
                        .replacen("://api.", "://", 1),
                    api,
                ),
                (Some(server), None) if server != "https://github.com" => {
                    (server.clone(), server + "/api/v3")
                }
                (_, None) => (
                    "https://github.com".to_owned(),
                    "https://api.github.com".to_owned(),
                ),
            };
        Ok(Self {
            server_url,
            api_url,
        })
    }
}

/// A directory outside the workspace that lasts for the job.
pub(crate) fn temp_dir() -> PathBuf {
    variable("RUNNER_TEMP").map_or_else(env::temp_dir, PathBuf::from)
}

/// Adds to the file that `name` points at, such as `GITHUB_OUTPUT`, if there is one.
pub(crate) fn append(name: &str, text: &str) {
    let Some(path) = variable(name) else { return };
    let file = OpenOptions::new().append(true).create(true).open(&path);
    if let Err(error) = file.and_then(|mut file| file.write_all(text.as_bytes())) {
        log::warn(format!("cannot write to {name} ({path}): {error}"));
    }
}

/// The runner passes an input that is not set as the empty string.
pub(super) fn variable(name: &str) -> Option<String> {
    env::var(name)
        .ok()
        .map(|value| value.trim().to_owned())
        .filter(|value| !value.is_empty())
}

pub(super) fn required(name: &str) -> Result<String> {
    variable(name).ok_or_else(|| {
        Error::Usage(format!(
            "{name} is not set. `skillwire ci` runs in a GitHub Actions job; elsewhere, use `skillwire check --base REV`."
        ))
    })
}

fn address(name: &str) -> Result<Option<String>> {
    let Some(text) = variable(name) else {
        return Ok(None);
    };
    match web_url(&text) {
        Some(url) => Ok(Some(url.as_str().trim_end_matches('/').into())),
        None => Err(Error::Usage(format!(
            "{name} is not an http or https URL. Set it as the runner does."
        ))),
    }
}

/// The directory that the job's checkouts are in.
pub(crate) fn workspace() -> Option<PathBuf> {
    PathBuf::from(variable("GITHUB_WORKSPACE")?)
        .canonicalize()
        .ok()
}
