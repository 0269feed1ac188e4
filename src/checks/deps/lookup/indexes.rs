//! Which of a project's indexes and registries a change brings in.

use rustc_hash::FxHashSet;

use crate::checks::deps::formats::{Ecosystem, Index, Project};
use crate::checks::deps::units::{PythonHosts, registries_above};
use crate::model::files::Files;
use crate::text::paths;

/// A host is not new if the base's lock uses it, or if the base declares it for the directory of the unit at `path`.
pub(super) fn added(
    base_files: &dyn Files,
    path: &str,
    base: Option<&Project>,
    head: &Project,
) -> Vec<Index> {
    let mut indexes = head.registries.indexes.clone();
    if !indexes.is_empty() {
        let known: FxHashSet<&str> = base.into_iter().flat_map(Project::hosts).collect();
        indexes.retain(|index| !known.contains(index.host.as_str()));
    }
    if indexes.is_empty() {
        return indexes;
    }
    if head.ecosystem() == Ecosystem::Npm {
        let above = registries_above(base_files, path);
        indexes.retain(|index| !above.hosts.contains(&index.host));
    } else {
        let beside = PythonHosts::of(base_files, paths::parent(path));
        indexes.retain(|index| !beside.0.contains(&index.host));
    }
    indexes
}
