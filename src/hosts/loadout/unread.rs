//! The files that hosts read and skillwire has no reader for. The engine makes gaps of them.

use super::Reach;
use super::walker::Walker;
use crate::hosts::common::agent_plugins;
use crate::hosts::{Host, Hosts};
use crate::model::loadout::Place;
use crate::syntax::ReadError;

#[derive(Debug, Default)]
pub(crate) struct UnreadPaths {
    pub(crate) files: Vec<UnreadFile>,
    /// Sorted by real path.
    pub(crate) directories: Vec<ConfigDirectory>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct UnreadFile {
    /// The real path may be a link.
    pub(crate) place: Place,
    pub(crate) hosts: Hosts,
    /// Whether it is a link to a directory outside the repository.
    pub(crate) leads_outside: bool,
}

/// A directory that holds nothing but one host's configuration.
#[derive(Debug, Clone)]
pub(crate) struct ConfigDirectory {
    pub(crate) place: Place,
    pub(crate) host: Host,
}

pub(super) fn find(reach: &Reach<'_>, roots: &[String]) -> UnreadPaths {
    let follows = |place: &Place| reach.follows(place);
    let mut walker = Walker::new(reach.files, &follows);
    let mut unread = UnreadPaths::default();
    for root in roots.iter().map(|root| Place::plain(root)) {
        for (name, host) in agent_plugins::vendor_directories(reach.files, &root.real) {
            let place = walker.directory(&root, &name);
            unread
                .directories
                .extend(place.map(|place| ConfigDirectory { place, host }));
        }
        for &host in Host::ALL {
            let profile = host.profile();
            let file = |place, leads_outside| UnreadFile {
                place,
                hosts: Hosts::of(&[host]),
                leads_outside,
            };
            for relative in profile.unread {
                let places = walker.files_at(&root, relative, &[""]);
                unread
                    .files
                    .extend(places.into_iter().map(|place| file(place, false)));
            }
            for end in std::mem::take(&mut walker.dead_ends) {
                if !matches!(end.error, ReadError::Missing | ReadError::LinkLoop) {
                    unread
                        .files
                        .push(file(end.place, end.error == ReadError::Outside));
                }
            }
            for relative in profile.directories {
                let place = walker.directory(&root, relative);
                unread
                    .directories
                    .extend(place.map(|place| ConfigDirectory { place, host }));
            }
            walker.dead_ends.clear();
        }
    }
    unread
        .files
        .retain(|file| !reach.filter.is_excluded(&file.place.seen));
    unread
        .directories
        .sort_by(|a, b| a.place.real.cmp(&b.place.real));
    unread
}
