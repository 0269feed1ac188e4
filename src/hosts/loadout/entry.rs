//! What a search finds, before anything is read.

use super::Missed;
use crate::hosts::common::host_file::HostFile;
use crate::hosts::{Host, Hosts, Readers};
use crate::model::loadout::{Holder, Outcome, Place, Reading, Root};
use crate::model::unit::{Kind, UnitId};
use crate::syntax::ReadError;

/// One file as some hosts come to it from one root.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct LoadoutEntry {
    pub(crate) kind: Kind,
    pub(crate) root: Root,
    /// The row of its one host's table. `None` for a skill, and for what the host's own reader finds.
    pub(crate) format: Option<&'static HostFile>,
    /// Empty for a skill that lies where no host looks.
    pub(crate) readers: Readers,
    /// Those of them that come to it and pass it over, for its plugin's manifest or for the case of its name.
    /// Its faults still concern them, and it enters their loadouts once that is mended.
    pub(crate) refused_by: Hosts,
    /// The hosts that search its directory of skills, and do not come to it.
    pub(crate) missed: Vec<Missed>,
    /// The real path has the links of its directories followed, and may itself be a link.
    pub(crate) place: Place,
    /// The directory among whose files it has to have a name of its own. Empty if there is none.
    pub(crate) scope: String,
    pub(crate) position: Position,
    /// Set for a link that stands for a directory, and that the search could not follow.
    pub(crate) dead_end: Option<ReadError>,
}

/// How an entry was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Position {
    /// At a fixed path, in a directory that a host searches, or where a manifest says.
    Searched,
    /// Inside a skill that was found in that way.
    InSkill,
    /// By its name alone, in a directory that may hold anything.
    Alone,
}

impl LoadoutEntry {
    pub(crate) fn is_loaded_by(&self, host: Host) -> bool {
        self.readers.all.contains(host) && !self.refused_by.contains(host)
    }

    /// The host's reading of an entry that only it loads.
    pub(in crate::hosts) fn reading(
        &self,
        host: Host,
        holder: Holder,
        outcome: Outcome,
    ) -> Reading {
        let roots = if self.position == Position::Alone || !self.is_loaded_by(host) {
            Vec::new()
        } else {
            vec![self.root.clone()]
        };
        Reading {
            host: host.name(),
            roots,
            holder,
            outcome,
            is_visit: !self.readers.home.contains(host),
            imports: Vec::new(),
        }
    }
}

/// A unit that is found and not yet read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Found {
    pub(crate) id: UnitId,
    /// Every way by which a host comes to it, the plainest first. A unit that no host loads, such as a
    /// dependency manifest, has none.
    pub(crate) entries: Vec<LoadoutEntry>,
    /// Whether it is a skill in another's sample folder.
    pub(crate) is_sample: bool,
}

impl Found {
    pub(crate) fn outside_loadouts(id: UnitId) -> Self {
        Self {
            id,
            entries: Vec::new(),
            is_sample: false,
        }
    }

    /// Whether a host finds it in a directory of skills, or where a manifest says.
    pub(crate) fn is_installed(&self) -> bool {
        self.entries
            .iter()
            .any(|entry| entry.position != Position::Alone)
    }
}
