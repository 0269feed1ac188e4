//! The files of pip, Poetry, Pipenv and uv, and the metadata blocks of scripts.

mod indexes;
mod pep508;
pub(crate) mod pep723;
pub(crate) mod pipfile;
pub(crate) mod poetry_lock;
pub(crate) mod pyproject;
pub(crate) mod requirements;
pub(crate) mod uv_lock;

use super::Origin;
use crate::syntax::Node;

/// Lower case, with each run of `-`, `_` and `.` as one `-`.
pub(crate) fn normalise(name: &str) -> String {
    let words = name.split(['-', '_', '.']).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_ascii_lowercase()
}

/// The origin that a table such as `{ git = "…", rev = "…" }` gives. All these tools share its keys.
fn origin_of(table: &Node) -> Origin {
    let first = |keys: &[&str]| keys.iter().find_map(|key| table.text(key));
    if let Some(repository) = first(&["git", "hg", "svn", "bzr"]) {
        let revision =
            first(&["rev", "ref", "tag", "branch"]).map(|revision| format!("#{revision}"));
        Origin::git(&format!("{repository}{}", revision.unwrap_or_default()))
    } else if let Some(address) = first(&["url", "file"]) {
        Origin::at(address)
    } else if first(&["path", "directory", "workspace", "virtual"]).is_some()
        || table
            .get("editable")
            .is_some_and(|editable| editable.as_str().is_some())
    {
        Origin::Local
    } else {
        // Both tools give the default index this name.
        let index = first(&["index", "source"]).filter(|index| !index.eq_ignore_ascii_case("pypi"));
        index.map_or(Origin::REGISTRY, Origin::private)
    }
}
