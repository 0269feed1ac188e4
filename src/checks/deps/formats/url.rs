//! What the address of a dependency says about its source.

use crate::text::address::{path_of, without_scheme};
use crate::text::digest::is_hex_of;

/// Whether it names a revision in version control, or a forge's archive of one.
pub(super) fn is_repository(address: &str) -> bool {
    let is_commit = |text: &str| is_hex_of(text, 40);
    let path = path_of(address);
    let is_archive = [".tgz", ".gz", ".zip", ".whl", ".tar"]
        .iter()
        .any(|suffix| path.ends_with(suffix));
    let revision = address
        .rsplit(['#', '=', ':'])
        .next()
        .is_some_and(is_commit);
    ["git+", "git:", "git@", "ssh:", "hg+", "svn+", "bzr+"]
        .iter()
        .any(|scheme| address.starts_with(scheme))
        || path.ends_with(".git")
        || path
            .rsplit_once("/tar.gz/")
            .is_some_and(|(_, commit)| is_commit(commit))
        || (revision && (!is_archive || address.contains("?ref=")))
}

/// The host and the first two segments of the path, which on a forge are a repository. A new commit or
/// release from there is no new source.
pub(crate) fn without_revision(address: &str) -> String {
    let rest = without_scheme(address);
    let rest = rest
        .strip_prefix("git@")
        .unwrap_or(rest)
        .split(['?', '#', '@'])
        .next()
        .unwrap_or(rest);
    let kept = rest
        .split(['/', ':'])
        .take(3)
        .map(|segment| segment.trim_end_matches(".git"));
    kept.collect::<Vec<_>>().join("/")
}
