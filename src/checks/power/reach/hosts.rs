//! Which hosts are worth naming, and how.

use std::net::Ipv4Addr;

use schemars::JsonSchema;
use serde::Deserialize;
use url::Host;

use super::access::ANY;
use crate::syntax::effects::HOLE;
use crate::text::phrase::{code, lists};

/// The last labels of names that lead no further than the user's own network.
const LOCAL_DOMAINS: &str = "localhost local localdomain internal lan test invalid";
/// Domains that stand for the reader's own, without their last label.
const PLACEHOLDERS: &str = "example domain yourdomain your-domain mydomain company yourcompany your-company \
    mycompany yoursite your-site mysite myapp yourapp your-app contoso";

/// The name to show, with `*` for what is not known. `None` for this machine and its own network.
pub(super) fn remote(host: &str) -> Option<String> {
    // What follows a whole name is its port or its path.
    let start = host.trim_end_matches(HOLE);
    let last = start.rsplit('.').next().unwrap_or_default();
    let is_whole = start == "localhost"
        || start.parse::<Ipv4Addr>().is_ok()
        || (start.contains('.') && last.len() > 1 && last.chars().all(|c| c.is_ascii_alphabetic()));
    let host = if is_whole { start } else { host };
    if lists(LOCAL_DOMAINS, host.rsplit('.').next()?) {
        return None;
    }
    let labels: Vec<_> = host.split('.').collect();
    let is_open = |(at, label): (usize, &&str)| {
        label.contains(HOLE) || (at + 2 < labels.len() && label.starts_with("your"))
    };
    if let Some(open) = labels.iter().enumerate().rposition(is_open) {
        return Some(match &labels[open + 1..] {
            known @ [_, _, ..] => format!("*.{}", known.join(".")),
            _ => ANY.to_owned(),
        });
    }
    let parsed = match host.contains(':') {
        true => Host::parse(&format!("[{host}]")),
        false => Host::parse(host),
    };
    let is_remote = match parsed.as_ref().ok()? {
        Host::Domain(name) => name.contains('.'),
        // A link-local address is kept, since clouds hand out credentials at one.
        Host::Ipv4(ip) => {
            !(ip.is_loopback() || ip.is_private() || ip.octets()[0] == 0 || ip.is_documentation())
        }
        Host::Ipv6(ip) => !(ip.is_loopback() || ip.is_unspecified() || ip.is_unique_local()),
    };
    parsed.ok().filter(|_| is_remote).map(|it| it.to_string())
}

pub(super) fn is_placeholder(host: &str) -> bool {
    let mut labels = host.rsplit('.');
    labels.next() == Some("example") || labels.next().is_some_and(|it| lists(PLACEHOLDERS, it))
}

/// A host, or with `*.` before it all the hosts below it.
#[derive(Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub(crate) struct KnownHost(String);

impl KnownHost {
    pub(super) fn covers(&self, host: &str) -> bool {
        match self.0.strip_prefix('*') {
            Some(ending) => host.ends_with(ending),
            None => host == self.0,
        }
    }
}

impl AsRef<str> for KnownHost {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for KnownHost {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let name = written.strip_prefix("*.").unwrap_or(&written);
        match Host::parse(name) {
            Ok(host) if !name.contains('*') && name.contains(['.', ':']) => Ok(Self(format!(
                "{}{host}",
                &written[..written.len() - name.len()]
            ))),
            _ => Err(format!(
                "{} is not a host. Write it without a scheme, a port or a path, as `api.github.com` or `*.github.com`",
                code(&written)
            )),
        }
    }
}
