//! The files of a commit, the index or a directory. A directory is read when it is first asked for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crossbeam_utils::sync::ShardedLock;
use git2::{ObjectType, Oid};
use rustc_hash::FxHashMap;

use super::disk::Disk;
use super::listing::{EntryInfo, Item, Listing, Listings};
use super::objects::Objects;
use crate::model::error::{Error, Result};
use crate::model::files::{Entry, EntryKind, Files, ReadError};
use crate::model::gap::Gap;
use crate::model::memo::Memo;
use crate::syntax::limits;
use crate::text::paths;
use crate::text::phrase::shell_word;

/// Files that replace a snapshot's own, by path; `None` removes one. Their directories must exist.
pub(crate) type Overlay = BTreeMap<String, Option<Vec<u8>>>;

/// Clones share what has been read.
#[derive(Clone)]
pub(crate) struct Snapshot(Arc<Shared>);

struct Shared {
    store: Store,
    objects: Option<Objects>,
    /// Every question about a path reads this. With one count of readers, the threads would mostly wait for that.
    listings: ShardedLock<FxHashMap<String, Arc<Listing>>>,
    memo: Memo,
    too_deep: OnceLock<String>,
    /// The directories on disk that could not be listed, each with the cause.
    unlisted: Mutex<BTreeMap<String, String>>,
}

enum Store {
    Commit { id: String, tree: Oid },
    Index(Listings),
    Disk(Box<Disk>),
    Overlaid(Snapshot, Overlay),
}

impl Snapshot {
    fn new(store: Store, objects: Option<Objects>) -> Self {
        Self(Arc::new(Shared {
            store,
            objects,
            listings: ShardedLock::default(),
            memo: Memo::default(),
            too_deep: OnceLock::new(),
            unlisted: Mutex::default(),
        }))
    }

    pub(super) fn of_commit(objects: Objects, id: &str, tree: Oid) -> Self {
        Self::new(
            Store::Commit {
                id: id.to_owned(),
                tree,
            },
            Some(objects),
        )
    }

    pub(super) fn of_index(objects: Objects, listings: Listings) -> Self {
        Self::new(Store::Index(listings), Some(objects))
    }

    pub(super) fn of_disk(objects: Option<Objects>, disk: Disk) -> Self {
        Self::new(Store::Disk(Box::new(disk)), objects)
    }

    /// What a first commit is compared with.
    pub(crate) fn empty() -> Self {
        Self::new(Store::Index(Listings::default()), None)
    }

    /// Everything below `root`, ignored files included.
    pub(crate) fn unfiltered(root: PathBuf) -> Self {
        Self::of_disk(None, Disk::unfiltered(root))
    }

    /// This snapshot as it would be with some files written.
    pub(crate) fn overlaid(&self, overlay: Overlay) -> Self {
        Self::new(
            Store::Overlaid(self.clone(), overlay),
            self.0.objects.clone(),
        )
    }

    pub(crate) fn commit(&self) -> Option<&str> {
        match &self.0.store {
            Store::Commit { id, .. } => Some(id),
            _ => None,
        }
    }

    /// The root on disk, if this is a working tree.
    pub(crate) fn directory(&self) -> Option<&Path> {
        match &self.0.store {
            Store::Disk(disk) => Some(&disk.root),
            Store::Overlaid(below, _) => below.directory(),
            _ => None,
        }
    }

    /// The objects of the repository that this is a snapshot of.
    pub(crate) fn objects(&self) -> Option<&Objects> {
        self.0.objects.as_ref()
    }

    /// The id of the blob at exactly `path`, or the commit of the submodule there.
    pub(crate) fn id(&self, path: &str) -> Option<String> {
        self.oid(path).map(|id| id.to_string())
    }

    /// Fails if an object could not be read or a directory lies too deep, since what it held then looked absent.
    pub(crate) fn intact(&self) -> Result<()> {
        if let Store::Overlaid(below, _) = &self.0.store {
            below.intact()?;
        }
        self.0.objects.iter().try_for_each(Objects::intact)?;
        self.0.too_deep.get().map_or(Ok(()), |dir| {
            let most = limits::NESTING;
            Err(Error::Analysis(format!(
                "{dir} is nested deeper than the limit of {most} directories. Move it up."
            )))
        })
    }

    /// The directories on disk that the run could not look into.
    pub(crate) fn gaps(&self) -> Vec<Gap> {
        if let Store::Overlaid(below, _) = &self.0.store {
            return below.gaps();
        }
        let gap = |(dir, cause): (&String, &String)| {
            let command = format!("chmod a+rx {}", shell_word(&paths::join(".", dir)));
            Gap::transient(
                "unreadable-directory",
                format!("the directory cannot be listed: {cause}"),
            )
            .at(dir)
            .command(command)
        };
        self.0
            .unlisted
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .map(gap)
            .collect()
    }

    pub(super) fn oid(&self, path: &str) -> Option<Oid> {
        match self.item(path)?.stored {
            Some(stored) => Some(stored.id),
            None => Oid::hash_object(
                ObjectType::Blob,
                &self.raw(path, limits::LOCK_FILE_BYTES).ok()?,
            )
            .ok(),
        }
    }

    pub(super) fn tree(&self) -> Option<Oid> {
        match self.0.store {
            Store::Commit { tree, .. } => Some(tree),
            _ => None,
        }
    }

    pub(super) fn listing(&self, dir: &str) -> Option<Arc<Listing>> {
        if let Store::Index(listings) = &self.0.store {
            return listings.get(dir).cloned();
        }
        if let Some(listing) = self
            .0
            .listings
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(dir)
        {
            return Some(Arc::clone(listing));
        }
        let listing = Arc::new(self.read_listing(dir)?);
        self.0
            .listings
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(dir.to_owned(), Arc::clone(&listing));
        Some(listing)
    }

    fn item(&self, path: &str) -> Option<EntryInfo> {
        let (dir, name) = (paths::parent(path), paths::name(path));
        // Taking the listing out would have every thread write to the count of one `Arc`.
        if let Some(listing) = self
            .0
            .listings
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(dir)
        {
            return listing.get(name);
        }
        self.listing(dir)?.get(name)
    }

    fn read_listing(&self, dir: &str) -> Option<Listing> {
        let depth = dir.bytes().filter(|&byte| byte == b'/').count();
        if depth > limits::NESTING {
            return None;
        }
        let id = match dir {
            "" => self.tree(),
            _ => self
                .item(dir)
                .filter(|item| item.kind == EntryKind::Directory)?
                .stored
                .map(|stored| stored.id),
        };
        if depth == limits::NESTING {
            let _ = self.0.too_deep.set(dir.to_owned());
            return None;
        }
        match &self.0.store {
            Store::Commit { .. } | Store::Index(_) => Some(self.0.objects.as_ref()?.tree(id?)),
            Store::Disk(disk) => disk.list(dir).map(Some).unwrap_or_else(|error| {
                self.0
                    .unlisted
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .insert(dir.to_owned(), error.to_string());
                None
            }),
            Store::Overlaid(below, overlay) => {
                let written = overlay
                    .iter()
                    .filter(|(path, bytes)| paths::parent(path) == dir && bytes.is_some());
                let mut items: Vec<_> = written
                    .map(|(path, _)| Item::loose(paths::name(path), EntryKind::File))
                    .collect();
                let kept = |item: &Item| !overlay.contains_key(&paths::join(dir, &item.entry.name));
                items.extend(below.listing(dir)?.items().filter(kept));
                Some(Listing::new(items))
            }
        }
    }
}

impl Files for Snapshot {
    fn memo(&self) -> &Memo {
        &self.0.memo
    }

    fn memo_of_stored(&self) -> &Memo {
        self.objects().map_or(&self.0.memo, Objects::memo)
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        if path.is_empty() {
            Some(EntryKind::Directory)
        } else {
            self.item(path).map(|item| item.kind)
        }
    }

    fn is_executable(&self, path: &str) -> bool {
        match (self.item(path).and_then(|item| item.stored), &self.0.store) {
            (Some(stored), _) => stored.is_executable(),
            (None, Store::Disk(disk)) => disk.is_executable(path),
            (None, Store::Overlaid(below, _)) => below.is_executable(path),
            (None, _) => false,
        }
    }

    fn stored_id(&self, path: &str) -> Option<String> {
        Some(self.item(path)?.stored?.id.to_string())
    }

    fn submodule(&self, path: &str) -> Option<String> {
        self.item(path)
            .filter(|item| item.kind == EntryKind::Submodule)?
            .stored
            .map(|stored| stored.id.to_string())
    }

    fn list(&self, dir: &str) -> Arc<[Entry]> {
        self.listing(dir)
            .map(|listing| Arc::clone(&listing.entries))
            .unwrap_or_default()
    }

    fn raw_if_present(&self, path: &str, limit: u64) -> Result<Vec<u8>, ReadError> {
        let file = self.item(path).filter(|item| item.kind == EntryKind::File);
        match file.and_then(|item| item.stored).zip(self.objects()) {
            Some((stored, objects)) => objects.with_own_errors().blob(stored.id, limit),
            None => self.raw(path, limit),
        }
    }

    fn raw(&self, path: &str, limit: u64) -> Result<Vec<u8>, ReadError> {
        let item = self.item(path).ok_or(ReadError::Missing)?;
        match (item.kind, item.stored, &self.0.store) {
            (EntryKind::Directory, ..) => Err(ReadError::NotAFile),
            (EntryKind::Submodule, ..) => Err(ReadError::InSubmodule),
            (_, Some(stored), _) => self
                .0
                .objects
                .as_ref()
                .ok_or(ReadError::Missing)?
                .blob(stored.id, limit),
            (kind, None, Store::Disk(disk)) => disk.read(path, kind, limit),
            (.., Store::Overlaid(below, overlay)) => match overlay.get(path) {
                Some(bytes) => bytes.clone().ok_or(ReadError::Missing),
                None => below.raw(path, limit),
            },
            _ => Err(ReadError::Missing),
        }
    }
}
