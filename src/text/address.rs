//! Takes the host out of an address.
//!
//! Many addresses in a repository are not valid URLs, such as `git+ssh://git@host:owner/repo` or `${API}/mcp`, so
//! these functions cut the text and never fail.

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
    let authority = rest.split(['/', '\\', '?', '#']).next().unwrap_or(rest);
    authority.rsplit('@').next().unwrap_or(authority)
}
