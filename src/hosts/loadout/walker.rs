//! Going through directories as a host does: through links, and by the path that it asked for.

use rustc_hash::FxHashSet;

use crate::model::files::{EntryKind, Files};
use crate::model::loadout::Place;
use crate::syntax::{ReadError, limits};
use crate::text::paths;

/// A link or a submodule where a directory is expected, and why there is no way on.
pub(super) struct DeadEnd {
    pub(super) place: Place,
    pub(super) error: ReadError,
}

pub(super) struct Walker<'a> {
    pub(super) files: &'a dyn Files,
    /// Whether a directory below a fixed path is worth opening.
    pub(super) follows: &'a dyn Fn(&Place) -> bool,
    /// Those met since the caller last took them.
    pub(super) dead_ends: Vec<DeadEnd>,
    /// How many files and directories were reached through links. Links can multiply a small tree.
    linked: usize,
}

impl<'a> Walker<'a> {
    pub(super) fn new(files: &'a dyn Files, follows: &'a dyn Fn(&Place) -> bool) -> Self {
        Self {
            files,
            follows,
            dead_ends: Vec::new(),
            linked: 0,
        }
    }

    /// What is at `relative` below `dir`. The links on the way are followed, and a last one is not.
    pub(super) fn locate(&mut self, dir: &Place, relative: &str) -> Option<(Place, EntryKind)> {
        let mut at = (dir.clone(), EntryKind::Directory);
        for segment in relative.split('/').filter(|segment| !segment.is_empty()) {
            let place = self.enter(at.0, at.1)?.join(segment);
            let kind = self.files.kind(&place.real)?;
            at = (place, kind);
        }
        Some(at)
    }

    /// The directory at `relative` below `dir`.
    pub(super) fn directory(&mut self, dir: &Place, relative: &str) -> Option<Place> {
        let (place, kind) = self.locate(dir, relative)?;
        self.enter(place, kind)
    }

    /// The directory that `place` is or leads to.
    pub(super) fn enter(&mut self, place: Place, kind: EntryKind) -> Option<Place> {
        match kind {
            EntryKind::File => None,
            EntryKind::Directory => {
                self.linked += usize::from(place.is_linked());
                Some(place)
            }
            EntryKind::Submodule => self.stop(place, ReadError::InSubmodule),
            EntryKind::Link => self.follow(place),
        }
    }

    fn follow(&mut self, link: Place) -> Option<Place> {
        let mut last = String::new();
        let target = self
            .files
            .trace(&link.real, &mut |step| step.clone_into(&mut last));
        match target.map(|target| (target.kind, target.path)) {
            Ok((EntryKind::Directory, _)) if self.linked > limits::LINKED_PATHS => {
                self.stop(link, ReadError::TooManyLinked)
            }
            Ok((EntryKind::Directory, real)) => {
                self.linked += 1;
                Some(Place {
                    seen: link.seen,
                    real,
                })
            }
            Ok((EntryKind::Submodule, _)) | Err(ReadError::InSubmodule) => self.stop(
                Place {
                    seen: link.seen,
                    real: last,
                },
                ReadError::InSubmodule,
            ),
            Ok(_) => None,
            Err(error) => self.stop(link, error),
        }
    }

    fn stop(&mut self, place: Place, error: ReadError) -> Option<Place> {
        self.dead_ends.push(DeadEnd { place, error });
        None
    }

    /// The file at `relative` below `dir`, or each file below the directory there whose name has one of the endings.
    pub(super) fn files_at(&mut self, dir: &Place, relative: &str, endings: &[&str]) -> Vec<Place> {
        let Some(top) = self.locate(dir, relative) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        // Each link is followed once, which ends every cycle.
        let mut followed = FxHashSet::default();
        let top_seen = top.0.seen.clone();
        let mut waiting = vec![top];
        while let Some((place, kind)) = waiting.pop() {
            if self.is_file(&place, kind) {
                if endings.iter().any(|ending| place.seen.ends_with(ending)) {
                    self.linked += usize::from(place.is_linked());
                    found.push(place);
                }
                continue;
            }
            if kind == EntryKind::Link && !followed.insert(place.real.clone()) {
                continue;
            }
            let Some(dir) = self.enter(place, kind) else {
                continue;
            };
            if dir.seen == top_seen || (self.follows)(&dir) {
                let items = self.files.list(&dir.real);
                waiting.extend(
                    items
                        .iter()
                        .rev()
                        .map(|item| (dir.join(&item.name), item.kind)),
                );
            }
        }
        found
    }

    /// A link that leads nowhere stands for a file if its name has an extension.
    fn is_file(&self, place: &Place, kind: EntryKind) -> bool {
        match kind {
            EntryKind::File => true,
            EntryKind::Link => match self.files.resolve(&place.real) {
                Ok(target) => target.kind == EntryKind::File,
                Err(_) => paths::extension(&place.seen).is_some(),
            },
            EntryKind::Directory | EntryKind::Submodule => false,
        }
    }
}
