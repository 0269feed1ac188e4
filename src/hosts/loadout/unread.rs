//! The files that hosts read and skillwire has no reader for. The engine makes gaps of them.

use std::collections::BTreeMap;

use super::walker::Walker;
use super::{HostFileKind, Reach, plugin_hosts};
use crate::hosts::profile::UnreadFiles;
use crate::hosts::{Host, Hosts};
use crate::model::files::Files;
use crate::model::loadout::Place;
use crate::syntax::ReadError;
use crate::text::paths;

/// How many files deep any host follows `@path`.
const IMPORT_DEPTH: usize = 5;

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

pub(super) fn find(reach: &Reach<'_>, roots: &[String]) -> UnreadPaths {
    let follows = |place: &Place| reach.follows(place);
    let mut finder = UnreadSearch {
        walker: Walker::new(reach.files, &follows),
        found: BTreeMap::new(),
    };
    let mut directories = Vec::new();
    for root in roots {
        let plugins = plugin_hosts(reach.files, root);
        let root = Place::plain(root);
        for &host in Host::ALL {
            let profile = host.profile();
            let in_plugin = if plugins.contains(host) {
                profile.unread_in_plugins
            } else {
                &[]
            };
            for wanted in profile.unread.iter().chain(in_plugin) {
                finder.add(host, &root, wanted);
            }
            for relative in profile.directories {
                let place = finder.walker.directory(&root, relative);
                directories.extend(place.map(|place| ConfigDirectory { place, host }));
            }
            finder.walker.dead_ends.clear();
        }
    }
    let mut files: Vec<_> = finder.found.into_values().collect();
    files.retain(|file| !reach.filter.is_excluded(&file.place.seen));
    directories.sort_by(|a, b| a.place.real.cmp(&b.place.real));
    UnreadPaths { files, directories }
}

struct UnreadSearch<'a> {
    walker: Walker<'a>,
    /// By the path that the hosts see.
    found: BTreeMap<String, UnreadFile>,
}

impl UnreadSearch<'_> {
    fn add(&mut self, host: Host, root: &Place, wanted: &UnreadFiles) {
        let files = self.walker.files;
        for place in self.walker.files_at(root, wanted.path, wanted.ending) {
            if !holds_one_of(files, &place.real, wanted.words) {
                continue;
            }
            if wanted.has_imports {
                for import in imports(files, &place.real).iter() {
                    self.note(host, Place::plain(import), wanted.role);
                }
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

/// The files that `path` brings in with `@path`, and those that they bring in.
fn imports(files: &dyn Files, path: &str) -> Vec<String> {
    let mut found = vec![path.to_owned()];
    let mut seen = rustc_hash::FxHashSet::from_iter([path.to_owned()]);
    let mut level = 0..1;
    for _ in 0..IMPORT_DEPTH {
        for index in level.clone() {
            let direct = files
                .memo()
                .of(&found[index], || DirectImports::of(files, &found[index]));
            found.extend(
                direct
                    .0
                    .iter()
                    .filter(|import| seen.insert((*import).clone()))
                    .cloned(),
            );
        }
        level = level.end..found.len();
    }
    found.split_off(1)
}

struct DirectImports(Vec<String>);

impl DirectImports {
    fn of(files: &dyn Files, path: &str) -> Self {
        let Ok(source) = files.text(path) else {
            return Self(Vec::new());
        };
        let mut found = Vec::new();
        for word in source.text.split_whitespace() {
            let Some(written) = word.strip_prefix('@') else {
                continue;
            };
            let written = written.trim_end_matches(['.', ',', ';', ':', ')']);
            let target = paths::normalise(paths::parent(&source.path), written);
            found.extend(target.filter(|target| files.file_at(target).is_ok()));
        }
        Self(found)
    }
}
