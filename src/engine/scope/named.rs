//! Which of the hosts' units the paths on the command line select.

use crate::hosts::common::package;
use crate::hosts::loadout::{self, Found, Reach};
use crate::model::unit::Kind;

/// Whether the unit lies at or below a named path, under either of its names, or has a named file.
pub(super) fn selects(reach: &Reach<'_>, found: &Found) -> bool {
    let Reach { files, filter, .. } = *reach;
    if filter.names(&found.id.path)
        || found
            .entries
            .iter()
            .any(|entry| filter.names(&entry.place.seen))
    {
        return true;
    }
    match found.id.kind {
        Kind::Submodule => false,
        Kind::Skill => filter
            .paths
            .iter()
            .any(|named| package::holding(files, named).as_ref() == Some(&found.id.path)),
        Kind::Instructions => loadout::load(files, found)
            .sources
            .iter()
            .any(|source| filter.names(&source.path)),
        // The script of a hook, or the file that a link leads to, is read as part of such a unit.
        _ => loadout::load(files, found)
            .sources
            .iter()
            .any(|source| filter.paths.contains(&source.path)),
    }
}
