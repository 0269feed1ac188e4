//! The files that hosts read and skillwire has no reader for. The engine makes gaps of them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::walker::Walker;
use super::{HostFileKind, Reach, named_files, plugin_hosts};
use crate::hosts::profile::UnreadFiles;
use crate::hosts::{Host, Hosts};
use crate::model::files::Files;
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
    pub(crate) role: HostFileKind,
    /// Whether it is a link to a directory outside the repository.
    pub(crate) leads_outside: bool,
}

/// A directory that holds nothing but one host's configuration.
#[derive(Debug, Clone)]
pub(crate) struct ConfigDirectory {
    pub(crate) place: Place,
    pub(crate) host: Host,
}

/// `tests` are the directories that are dormant only for lying among tests. People work in those, so their
/// instructions are real, while configuration there is a fixture.
pub(super) fn find(reach: &Reach<'_>, roots: &[String], tests: &[String]) -> UnreadPaths {
    let follows = |place: &Place| reach.follows(place);
    let mut search = UnreadSearch {
        walker: Walker::new(reach.files, &follows),
        found: BTreeMap::new(),
        directories: Vec::new(),
        named_directories: BTreeSet::new(),
    };
    for root in roots {
        search.start_from(root);
    }
    // Another host's marketplace may list a plugin that the walk passed over.
    let known: FxHashSet<_> = roots.iter().collect();
    for dir in std::mem::take(&mut search.named_directories) {
        if !known.contains(&dir) && !plugin_hosts(reach.files, &dir).is_empty() {
            search.start_from(&dir);
        }
    }
    for dir in tests {
        for &host in Host::ALL {
            let unread = host.profile().unread.iter();
            for wanted in unread.filter(|wanted| {
                wanted.role == HostFileKind::Instructions && !wanted.path.contains('/')
            }) {
                search.add(host, &Place::plain(dir), wanted);
            }
        }
    }
    let UnreadSearch {
        found,
        mut directories,
        ..
    } = search;
    let mut files: Vec<_> = found.into_values().collect();
    files.retain(|file| !reach.filter.is_excluded(&file.place.seen));
    directories.sort_by(|a, b| a.place.real.cmp(&b.place.real));
    UnreadPaths { files, directories }
}

struct UnreadSearch<'a> {
    walker: Walker<'a>,
    /// By the path that the hosts see.
    found: BTreeMap<String, UnreadFile>,
    directories: Vec<ConfigDirectory>,
    /// Those that unread configuration names.
    named_directories: BTreeSet<String>,
}

impl UnreadSearch<'_> {
    fn start_from(&mut self, root: &str) {
        let plugins = plugin_hosts(self.walker.files, root);
        let root = Place::plain(root);
        for &host in Host::ALL {
            let profile = host.profile();
            let in_plugin = if plugins.contains(host) {
                profile.unread_in_plugins
            } else {
                &[]
            };
            for wanted in profile.unread.iter().chain(in_plugin) {
                self.add(host, &root, wanted);
            }
            for relative in profile.directories {
                let place = self.walker.directory(&root, relative);
                self.directories
                    .extend(place.map(|place| ConfigDirectory { place, host }));
            }
            self.walker.dead_ends.clear();
        }
    }

    fn add(&mut self, host: Host, root: &Place, wanted: &UnreadFiles) {
        let files = self.walker.files;
        for place in self.walker.files_at(root, wanted.path, &[wanted.ending]) {
            if !holds_one_of(files, &place.real, wanted.words) {
                continue;
            }
            if wanted.has_imports {
                for import in &named_files::imported(files, &place.real) {
                    self.note(host, Place::plain(import), wanted.role);
                }
            }
            if wanted.names_files {
                let named = named_files::in_configuration(files, &root.real, &place.real);
                for file in &named.files {
                    self.note(host, Place::plain(file), HostFileKind::Named);
                }
                self.named_directories.extend(named.directories);
            }
            self.note(host, place, wanted.role);
        }
        for end in std::mem::take(&mut self.walker.dead_ends) {
            if !matches!(end.error, ReadError::Missing | ReadError::LinkLoop) {
                self.note(host, end.place, wanted.role).leads_outside |=
                    end.error == ReadError::Outside;
            }
        }
    }

    fn note(&mut self, host: Host, place: Place, role: HostFileKind) -> &mut UnreadFile {
        let file = self.found.entry(place.seen.clone()).or_insert(UnreadFile {
            place,
            hosts: Hosts::NONE,
            role,
            leads_outside: false,
        });
        file.hosts = file.hosts | Hosts::of(&[host]);
        file.role = file.role.min(role);
        file
    }
}

/// An escape could spell any of `words`, and so could a file that cannot be read.
fn holds_one_of(files: &dyn Files, path: &str, words: &[&str]) -> bool {
    if words.is_empty() {
        return true;
    }
    let Ok(source) = files.text(path) else {
        return true;
    };
    words
        .iter()
        .chain(&["\\u"])
        .any(|word| source.text.contains(word))
}
