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
            Self {
                host: Some(host),
                path: trimmed(&segments.join("/")),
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

    /// Where to fetch it from. Only an https address and GitHub's `owner/name` have one.
    pub(crate) fn https_url(&self) -> Option<String> {
        match &self.host {
            Some(host) => self
                .is_https
                .then(|| format!("https://{host}/{}", self.path)),
            None => self
                .is_slug()
                .then(|| format!("https://{DEFAULT_HOST}/{}", self.path)),
        }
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
        let url = |written| Repository::parse(written).https_url();
        assert_eq!(
            url("https://me:secret@git.example:8443/a/b.git").unwrap(),
            "https://git.example:8443/a/b"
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
