//! A change, written as the files of its two sides.

use super::Repo;

pub(crate) type Files<'a> = &'a [(&'a str, &'a str)];

/// As a file's content: the change deletes it.
pub(crate) const GONE: &str = "\0";
pub(crate) const NOTHING: [&str; 0] = [];

/// A repository that has `base` committed, and `head` written over it.
pub(crate) fn changed(base: Files<'_>, head: Files<'_>) -> Repo {
    let repo = Repo::new();
    for (path, content) in base {
        repo.write(path, content);
    }
    repo.write("README.md", "A project.\n").commit();
    for &(path, content) in head {
        match content {
            GONE => repo.remove(path),
            _ => repo.write(path, content),
        };
    }
    repo
}
