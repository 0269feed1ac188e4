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

/// The last two segments of [`without_revision`].
pub(super) fn owner_and_name(address: &str) -> String {
    let repository = without_revision(address);
    let segments: Vec<_> = repository.split('/').collect();
    segments[segments.len().saturating_sub(2)..].join("/")
}

/// Whether the address asks for one commit by its full id, so that what it gives cannot change.
pub(crate) fn names_a_commit(address: &str) -> bool {
    let path = path_of(address);
    let revision = match (path.rsplit_once('@'), address.split_once('#')) {
        // This is pip's form, whose fragment holds options.
        (Some((_, revision)), _) => revision,
        (None, Some((_, fragment))) if !fragment.contains("egg=") => {
            let first = fragment.split('&').next().unwrap_or(fragment);
            first.strip_prefix("commit=").unwrap_or(first)
        }
        // A forge's archive of a commit.
        _ => path
            .rsplit('/')
            .next()
            .and_then(|file| file.split('.').next())
            .unwrap_or(path),
    };
    is_hex_of(revision, 40) || is_hex_of(revision, 64)
}
