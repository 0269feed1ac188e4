//! The ways to name a repository, and when two of them name the same one.

use url::Url;

use crate::text::{address, paths};

const DEFAULT_HOST: &str = "github.com";

/// A URL, `owner/name`, a bare name or a directory. It keeps no credentials.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Repository {
    /// In lower case, with its port.
    host: Option<String>,
    path: String,
    is_https: bool,
    /// Whether it was written with `.git`. That is no part of its name, but GitLab serves no other address.
    has_suffix: bool,
}

/// The GitHub that `owner/name` is on.
#[derive(Debug, Clone, Default)]
pub(crate) enum GitHubServer {
    #[default]
    Public,
    /// Its URL, with no slash at the end.
    Enterprise(String),
}

impl GitHubServer {
    pub(crate) fn at(url: &str) -> Self {
        if is_on_public_github(url) {
            Self::Public
        } else {
            Self::Enterprise(url.to_owned())
        }
    }

    /// Whether a token that is in use here could be meant for `url`. An enterprise's never goes to github.com.
    pub(crate) fn may_share_token_with(&self, url: &str) -> bool {
        matches!(self, Self::Public) || !is_on_public_github(url)
    }
}

fn is_on_public_github(url: &str) -> bool {
    let url = address::web_url(url);
    let host = url.as_ref().and_then(Url::host_str).unwrap_or_default();
    let host = host.trim_end_matches('.');
    host == DEFAULT_HOST || host.ends_with(".github.com")
}

impl Repository {
    pub(crate) fn parse(written: &str) -> Self {
        let written = written.trim();
        let hosted = |host: &str, path: &str, is_https| {
            let host = host.to_lowercase();
            let host = if host == "www.github.com" {
                DEFAULT_HOST.to_owned()
            } else {
                host
            };
            // What follows `owner/name` on GitHub is a page of that repository.
            let most = if host == DEFAULT_HOST { 2 } else { usize::MAX };
            let segments: Vec<_> = path
                .split('/')
                .filter(|part| !part.is_empty())
                .take(most)
                .collect();
            let path = segments.join("/");
            Self {
                has_suffix: path.ends_with(".git") && host != DEFAULT_HOST,
                host: Some(host),
                path: trimmed(&path),
                is_https,
            }
        };
        if written.contains("://")
            && let Ok(url) = Url::parse(written)
        {
            // The port of another protocol says nothing about which repository it is.
            let host = if url.scheme().starts_with("http") {
                address::host_and_port(&url)
            } else {
                url.host_str().map(str::to_owned)
            };
            return match host {
                Some(host) => hosted(&host, url.path(), url.scheme() == "https"),
                None => Self {
                    host: None,
                    path: trimmed(url.path()),
                    is_https: false,
                    has_suffix: false,
                },
            };
        }
        if let Some((host, path)) = address::split_ssh(written) {
            return hosted(host, path, false);
        }
        match written.strip_prefix("github.com/") {
            Some(path) => hosted(DEFAULT_HOST, path, true),
            None => Self {
                host: None,
                path: trimmed(&written.replace('\\', "/")),
                is_https: false,
                has_suffix: false,
            },
        }
    }

    /// As messages and `--source` write it.
    pub(crate) fn name(&self) -> String {
        match self.host.as_deref() {
            None | Some(DEFAULT_HOST) => self.path.clone(),
            Some(host) => format!("https://{host}/{}", self.path),
        }
    }

    /// The last segment, as a clone is named.
    pub(crate) fn short_name(&self) -> &str {
        paths::name(&self.path)
    }

    /// Whether it is an https address or GitHub's `owner/name`.
    pub(crate) fn can_be_fetched(&self) -> bool {
        match self.host {
            Some(_) => self.is_https,
            None => self.is_slug(),
        }
    }

    /// Where to fetch it from, if it [can be fetched](Self::can_be_fetched).
    pub(crate) fn https_url(&self, github: &GitHubServer) -> Option<String> {
        let Self { host, path, .. } = self;
        let suffix = if self.has_suffix { ".git" } else { "" };
        self.can_be_fetched().then(|| match (host, github) {
            (Some(host), _) => format!("https://{host}/{path}{suffix}"),
            (None, GitHubServer::Public) => format!("https://{DEFAULT_HOST}/{path}"),
            (None, GitHubServer::Enterprise(server)) => format!("{server}/{path}"),
        })
    }

    /// Whether `url` fetches this repository and no other. Unlike [`Self::is`], it holds `owner/name` to one server.
    pub(crate) fn is_at(&self, url: &str, github: &GitHubServer) -> bool {
        self.https_url(github)
            .is_some_and(|own| trimmed(&own).eq_ignore_ascii_case(&trimmed(url)))
    }

    /// The directory that it may be.
    pub(crate) fn directory(&self) -> Option<&str> {
        self.host.is_none().then_some(&self.path)
    }

    /// `owner/name` is that repository on any host.
    pub(crate) fn is(&self, other: &Self) -> bool {
        let hosts_agree = self
            .host
            .as_ref()
            .zip(other.host.as_ref())
            .is_none_or(|(a, b)| a == b);
        hosts_agree && self.path.eq_ignore_ascii_case(&other.path)
    }

    /// Like [`Self::is`], but a directory or a bare name fits any repository of that name.
    pub(crate) fn fits(&self, other: &Self) -> bool {
        let is_loose = |one: &Self| one.host.is_none() && !one.is_slug();
        self.is(other)
            || ((is_loose(self) || is_loose(other))
                && self.short_name().eq_ignore_ascii_case(other.short_name()))
    }

    fn is_slug(&self) -> bool {
        let is_word = |part: &str| {
            !part.trim_matches('.').is_empty()
                && part
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        self.path
            .split_once('/')
            .is_some_and(|(owner, name)| is_word(owner) && is_word(name))
    }
}

fn trimmed(path: &str) -> String {
    let path = path.trim_end_matches('/');
    path.strip_suffix(".git").unwrap_or(path).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spellings_of_one_repository_are_equal() {
        let slug = Repository::parse("acme/sdk");
        for written in [
            "https://me:secret@GitHub.com/Acme/sdk.git/",
            "git@github.com:acme/sdk.git",
            "github.com/acme/sdk/tree/x",
        ] {
            assert!(Repository::parse(written).is(&slug), "{written}");
        }
        assert!(!Repository::parse("other/sdk").fits(&slug));
        assert!(Repository::parse("/home/me/sdk").fits(&slug));
    }

    #[test]
    fn only_https_has_an_address_and_it_holds_no_credentials() {
        let url = |written| Repository::parse(written).https_url(&GitHubServer::Public);
        assert_eq!(
            url("https://me:secret@git.example:8443/a/b.git").unwrap(),
            "https://git.example:8443/a/b.git"
        );
        for written in [
            "http://git.example/a/b",
            "file:///a/b",
            "ext::sh -c x",
            "git@git.example:a/b",
            "../b",
        ] {
            assert_eq!(url(written), None, "{written}");
        }
    }
}
