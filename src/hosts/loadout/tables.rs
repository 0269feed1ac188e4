//! The part of a search that follows a host's table of files.

use super::search::{Search, SearchRoot};
use super::walker::DeadEnd;
use super::{LoadoutEntry, UnreadFile};
use crate::hosts::common::catalogue;
use crate::hosts::common::host_file::HostFile;
use crate::hosts::{Host, Readers};
use crate::model::files::EntryKind;
use crate::model::loadout::Place;
use crate::model::unit::Kind;
use crate::syntax::ReadError;
use crate::text::paths;

impl Search<'_> {
    /// Adds the files of the project in `dir` whose rows are `wanted`.
    pub(super) fn table(&mut self, host: Host, dir: &str, wanted: fn(&HostFile) -> bool) {
        let names = self.files().skim(dir);
        for format in host.profile().files.iter().filter(|format| wanted(format)) {
            let first = format.path.split('/').next().unwrap_or_default();
            let is_there = names
                .binary_search_by(|entry| (*entry.name).cmp(first))
                .is_ok();
            // GitHub runs only the workflows at the top.
            if !is_there || (format.kind == Kind::Workflow && !dir.is_empty()) {
                continue;
            }
            let readers = match format.is_visit {
                true => Readers::new(&[], &[host]),
                false => Readers::new(&[host], &[]),
            };
            let origin = SearchRoot::project(dir, readers);
            self.host_files(&origin, format);
            if format.kind == Kind::Marketplace {
                catalogue::search(self, host, &origin, format);
            }
        }
    }

    /// Adds the files that lie where `format` says.
    pub(in crate::hosts) fn host_files(&mut self, origin: &SearchRoot, format: &'static HostFile) {
        match format.split() {
            (path, "") => self.host_file_at(origin, path, format),
            (dir, _) => self.below(origin, dir, format, &|path| format.takes(path)),
        }
    }

    /// Adds the file at `relative`, or the files of that directory, which another file names.
    pub(in crate::hosts) fn host_files_at(
        &mut self,
        origin: &SearchRoot,
        relative: &str,
        format: &'static HostFile,
    ) {
        match format.split() {
            (_, "") => self.host_file_at(origin, relative, format),
            _ => self.below(origin, relative, format, &|path| {
                path.is_empty() || format.takes(path)
            }),
        }
    }

    fn host_file_at(&mut self, origin: &SearchRoot, relative: &str, format: &'static HostFile) {
        if let Some((place, kind @ (EntryKind::File | EntryKind::Link))) =
            self.walker.locate(&origin.place, relative)
        {
            let is_a_directory = kind == EntryKind::Link
                && self.files().file_at(&place.real) == Err(ReadError::NotAFile);
            if !is_a_directory {
                self.add(origin, format, place);
            }
        }
        self.settle_table(origin, format);
    }

    /// Adds the files at or below `relative` that `takes` takes by their path from there.
    pub(in crate::hosts) fn below(
        &mut self,
        origin: &SearchRoot,
        relative: &str,
        format: &'static HostFile,
        takes: &dyn Fn(&str) -> bool,
    ) {
        let top = paths::join(&origin.place.seen, relative);
        for place in self.walker.files_at(&origin.place, relative, &[""]) {
            if takes(paths::below(&top, &place.seen).unwrap_or_default()) {
                self.add(origin, format, place);
            }
        }
        self.settle_table(origin, format);
    }

    fn add(&mut self, origin: &SearchRoot, format: &'static HostFile, place: Place) {
        if let Some(counts) = format.counts_if {
            // A search that is kept to a few paths opens no file beside them.
            let dir = Place::plain(paths::parent(&place.seen));
            let text = || self.files().text(&place.real);
            let may_count = || {
                text().map_or_else(
                    |error| matches!(error, ReadError::TooLarge { .. }),
                    |source| counts(&source),
                )
            };
            if !(self.walker.follows)(&dir) || !may_count() {
                return;
            }
        }
        let scope = paths::parent(&place.seen).to_owned();
        self.entries.push(LoadoutEntry {
            scope,
            ..origin.entry_of(format, place)
        });
    }

    /// Accounts for the links and submodules that stand where `format` expects a directory.
    fn settle_table(&mut self, origin: &SearchRoot, format: &'static HostFile) {
        for DeadEnd { place, error } in std::mem::take(&mut self.walker.dead_ends) {
            let is_its_own = paths::within(
                &paths::join(&origin.place.seen, format.split().0),
                &place.seen,
            );
            match error {
                _ if format.is_visit || format.is_stray || format.counts_if.is_some() => {}
                ReadError::InSubmodule => self.outward_links.push(UnreadFile {
                    place,
                    hosts: origin.readers.all,
                    leads_outside: false,
                }),
                ReadError::Missing | ReadError::LinkLoop
                    if is_its_own && format.kind == Kind::Instructions =>
                {
                    self.entries.push(LoadoutEntry {
                        dead_end: Some(error),
                        ..origin.entry_of(format, place)
                    });
                }
                _ => self.walker.dead_ends.push(DeadEnd { place, error }),
            }
        }
        self.settle(origin, format.kind);
    }
}
