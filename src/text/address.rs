//! Takes an address apart: its host, its path and its credentials.
//!
//! Many addresses in a repository are not valid URLs, such as `git+ssh://git@host:owner/repo` or `${API}/mcp`, so
//! most of these functions cut the text as it is written. An address that is called goes through [`web_url`].

use url::Url;

/// What stands between the scheme and the path.
struct Authority<'a> {
    credentials: Option<&'a str>,
    /// With its port.
    host: &'a str,
}

impl<'a> Authority<'a> {
    fn at_start_of(text: &'a str) -> Self {
        let authority = text.split(['/', '\\', '?', '#']).next().unwrap_or(text);
        match authority.rsplit_once('@') {
            Some((credentials, host)) => Self {
                credentials: Some(credentials),
                host,
            },
            None => Self {
                credentials: None,
                host: authority,
            },
        }
    }

    /// `None` for an address with no scheme.
    fn of(address: &'a str) -> Option<Self> {
        let (_scheme, rest) = address.split_once("://")?;
        Some(Self::at_start_of(rest))
    }
}

/// The host and port of an address, without the credentials or the path, which may be secret. The scheme may be
/// missing. Where the address starts with a `${VARIABLE}`, that stands for the host.
pub(crate) fn host_of(url: &str) -> &str {
    let rest = match url.split_once("://") {
        Some((scheme, rest)) if !scheme.contains('$') => rest,
        _ => url,
    };
    if rest.starts_with("${") {
        return rest.split_inclusive('}').next().unwrap_or(rest);
    }
    Authority::at_start_of(rest).host
}

/// The host and port in lower case, as hosts are compared. `None` for a path, or any other text with no scheme.
pub(crate) fn normal_host(address: &str) -> Option<String> {
    let host = Authority::of(address)?.host;
    (!host.is_empty()).then(|| host.to_ascii_lowercase())
}

/// The `user` or `user:password` before the host.
pub(super) fn credentials_of(address: &str) -> Option<&str> {
    Authority::of(address)?.credentials
}

pub(crate) fn without_scheme(address: &str) -> &str {
    address.split_once("://").map_or(address, |(_, rest)| rest)
}

/// The path with its leading `/`, and without the query and the fragment.
pub(crate) fn path_of(address: &str) -> &str {
    let rest = without_scheme(address);
    let rest = rest.split(['?', '#']).next().unwrap_or(rest);
    rest.find('/').map_or("", |slash| &rest[slash..])
}

/// The host and the path of git's short form for SSH, `user@host:path`.
pub(crate) fn split_ssh(address: &str) -> Option<(&str, &str)> {
    let (_user, rest) = address.split_once('@')?;
    rest.split_once(':')
}

/// `None` unless `address` is a valid http or https URL.
pub(crate) fn web_url(address: &str) -> Option<Url> {
    let url = Url::parse(address).ok()?;
    matches!(url.scheme(), "http" | "https").then_some(url)
}

/// The host of a parsed URL, with its port unless that is the scheme's default.
pub(crate) fn host_and_port(url: &Url) -> Option<String> {
    let host = url.host_str()?;
    Some(match url.port() {
        Some(port) => format!("{host}:{port}"),
        None => host.to_owned(),
    })
}
