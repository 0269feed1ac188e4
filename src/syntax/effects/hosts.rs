//! The host of an address that is known only in part.

use super::Action;
use super::log::Log;
use super::texts::{HOLE, Texts, UNKNOWN};
use crate::syntax::Span;
use crate::text::address;

/// How much an address has to say for itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// The call is not known to be a request, so only a whole URL with a host makes it one.
    WholeUrl,
    /// A URL. One that is relative names no host.
    Url,
    /// A URL, or a host on its own.
    UrlOrHost,
}

pub(super) fn contact(log: &Log, addresses: &Texts, form: Form, span: Span) {
    if addresses.is_cut_short() {
        log.miss();
    }
    for address in addresses.iter() {
        if let Some(host) = host(address.trim(), form) {
            log.note(Action::Contact, &host, span);
        }
    }
}

/// What follows the scheme, if the address starts with one.
pub(super) fn after_scheme(address: &str) -> Option<&str> {
    let (scheme, rest) = address.split_once("://")?;
    let is_in_scheme = |c: char| c.is_ascii_alphanumeric() || c == '+' || c == HOLE;
    scheme.chars().all(is_in_scheme).then_some(rest)
}

fn host(address: &str, form: Form) -> Option<String> {
    let rest = match after_scheme(address) {
        Some(_)
            if ["file:", "unix:", "chrome:"]
                .iter()
                .any(|it| address.starts_with(it)) =>
        {
            return None;
        }
        Some(rest) => rest,
        None if form == Form::UrlOrHost => address,
        None if form == Form::Url && address.starts_with(HOLE) => UNKNOWN,
        None => return None,
    };
    let with_scheme = format!("https://{rest}");
    let authority = address::host_of(&with_scheme);
    let name = match authority.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next(),
        None => authority.split(':').next(),
    }?;
    let name = name.trim_end_matches('.').to_lowercase();
    let is_in_name = |c: char| c.is_alphanumeric() || "-_.:".contains(c);
    if name.is_empty() || (form == Form::WholeUrl && name == UNKNOWN) {
        return None;
    }
    if name.starts_with('<') && name.ends_with('>') {
        return None;
    }
    // A placeholder such as `{region}` is filled in by someone else.
    if !name.chars().all(is_in_name) {
        let known_end = name.rsplit(|c| !is_in_name(c)).next().unwrap_or_default();
        return (form != Form::UrlOrHost || rest != address).then(|| format!("{HOLE}{known_end}"));
    }
    Some(name)
}
