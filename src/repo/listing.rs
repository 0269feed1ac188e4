//! One directory of a snapshot, with the git ids that rules do not see.

use std::sync::Arc;

use git2::Oid;
use rustc_hash::FxHashMap;

use crate::model::files::{Entry, EntryKind};
use crate::text::paths;

pub(super) const DIRECTORY: u32 = 0o040000;

/// How git holds an entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Stored {
    pub(super) id: Oid,
    pub(super) mode: u32,
}

impl Stored {
    pub(super) fn is_executable(self) -> bool {
        self.mode & 0o100 != 0
    }
}

#[derive(Debug, Clone)]
pub(super) struct Item {
    pub(super) entry: Entry,
    /// `None` for what is read from the disk.
    pub(super) stored: Option<Stored>,
}

impl Item {
    pub(super) fn stored(name: &str, mode: u32, id: Oid) -> Self {
        let kind = match mode & 0o170000 {
            DIRECTORY => EntryKind::Directory,
            0o120000 => EntryKind::Link,
            0o160000 => EntryKind::Submodule,
            _ => EntryKind::File,
        };
        Self {
            entry: Entry {
                name: name.into(),
                kind,
            },
            stored: Some(Stored { id, mode }),
        }
    }

    pub(super) fn loose(name: &str, kind: EntryKind) -> Self {
        Self {
            entry: Entry {
                name: name.into(),
                kind,
            },
            stored: None,
        }
    }
}

/// What a directory holds under one name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct EntryInfo {
    pub(super) kind: EntryKind,
    pub(super) stored: Option<Stored>,
}

#[derive(Debug, Default)]
pub(super) struct Listing {
    pub(super) entries: Arc<[Entry]>,
    stored: Box<[Option<Stored>]>,
}

impl Listing {
    /// Of two items with one name, the first stays.
    pub(super) fn new(mut items: Vec<Item>) -> Self {
        items.sort_by(|a, b| a.entry.name.cmp(&b.entry.name));
        items.dedup_by(|a, b| a.entry.name == b.entry.name);
        let stored = items.iter().map(|item| item.stored).collect();
        Self {
            entries: items.into_iter().map(|item| item.entry).collect(),
            stored,
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<EntryInfo> {
        let index = self
            .entries
            .binary_search_by(|entry| (*entry.name).cmp(name))
            .ok()?;
        Some(EntryInfo {
            kind: self.entries[index].kind,
            stored: self.stored[index],
        })
    }

    /// Each name that this or `other` has, in order, with what each of the two holds under it.
    pub(super) fn beside<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'a str, [Option<EntryInfo>; 2])> {
        let mut sides = [self, other].map(|side| side.entries.iter().zip(&side.stored).peekable());
        std::iter::from_fn(move || {
            let name = sides
                .iter_mut()
                .filter_map(|side| Some(side.peek()?.0.name.as_str()))
                .min()?;
            let infos = sides.each_mut().map(|side| {
                let (entry, &stored) = side.next_if(|(entry, _)| entry.name == name)?;
                Some(EntryInfo {
                    kind: entry.kind,
                    stored,
                })
            });
            Some((name, infos))
        })
    }

    pub(super) fn items(&self) -> impl Iterator<Item = Item> {
        self.entries
            .iter()
            .zip(&self.stored)
            .map(|(entry, &stored)| Item {
                entry: entry.clone(),
                stored,
            })
    }
}

/// The directories of some index entries, by path.
#[derive(Debug, Default)]
pub(super) struct Listings(FxHashMap<String, Arc<Listing>>);

impl Listings {
    pub(super) fn of(entries: impl Iterator<Item = git2::IndexEntry>) -> Self {
        let mut directories: FxHashMap<String, Vec<Item>> = FxHashMap::default();
        for entry in entries {
            let path = paths::from_bytes(&entry.path);
            let mut item = Item::stored(paths::name(&path), entry.mode, entry.id);
            for dir in paths::ancestors(&path) {
                if let Some(items) = directories.get_mut(dir) {
                    items.push(item);
                    break;
                }
                directories.insert(dir.to_owned(), vec![item]);
                item = Item::loose(paths::name(dir), EntryKind::Directory);
            }
        }
        Self(
            directories
                .into_iter()
                .map(|(dir, items)| (dir, Arc::new(Listing::new(items))))
                .collect(),
        )
    }

    pub(super) fn get(&self, dir: &str) -> Option<&Arc<Listing>> {
        self.0.get(dir)
    }
}
