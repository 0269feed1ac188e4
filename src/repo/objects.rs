//! Git objects by id. No ref, index, attribute or setting is read, so a pull request cannot steer it, and it
//! works in shallow, foreign-owned and reftable clones.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use git2::{ErrorCode, ObjectType, Odb, Oid};

use super::handles::Handles;
use super::listing::{Item, Listing};
use super::snapshot::Snapshot;
use crate::model::error::{Error, Result};
use crate::model::files::ReadError;
use crate::model::memo::Memo;
use crate::text::paths;

/// One or more object directories, read as one. Clones share them.
#[derive(Clone)]
pub(crate) struct Objects(Arc<Shared>);

struct Shared {
    handles: Arc<Handles>,
    unreadable: Mutex<BTreeSet<Oid>>,
    memo: Memo,
}

/// Why an id names no one commit.
pub(crate) enum Unresolved {
    Absent,
    Ambiguous,
}

impl Objects {
    pub(crate) fn open(directories: &[impl AsRef<Path>]) -> Result<Self> {
        // Like git itself, trust an object's name rather than hash it again on every read.
        git2::opts::strict_hash_verification(false);
        // A snapshot keeps the trees that it reads, so libgit2's copy would only cost memory and a lock.
        git2::opts::enable_caching(false);
        let handles =
            Handles::new().map_err(|error| Error::Analysis(error.message().to_owned()))?;
        let objects = Self(Arc::new(Shared {
            handles: Arc::new(handles),
            unreadable: Mutex::default(),
            memo: Memo::default(),
        }));
        for directory in directories {
            objects.add(directory.as_ref())?;
        }
        Ok(objects)
    }

    pub(crate) fn add(&self, directory: &Path) -> Result<()> {
        self.0.handles.add(&directory.to_string_lossy()).map_err(|error| {
            let (directory, cause) = (directory.display(), error.message());
            Error::Analysis(format!(
                "cannot read the git objects in {directory}: {cause}. Clone the repository again."
            ))
        })
    }

    /// The tree of the commit with this full id.
    pub(crate) fn snapshot(&self, commit: &str) -> Result<Snapshot> {
        let tree = self
            .headers(commit, "tree")?
            .first()
            .and_then(|tree| Oid::from_str(tree).ok());
        let tree = tree.ok_or_else(|| no_commit(commit))?;
        Ok(Snapshot::of_commit(self.clone(), commit, tree))
    }

    /// The same objects, for a reader whose missing ones must not end the run.
    pub(crate) fn with_own_errors(&self) -> Self {
        Self(Arc::new(Shared {
            handles: Arc::clone(&self.0.handles),
            unreadable: Mutex::default(),
            memo: Memo::default(),
        }))
    }

    /// The tree of the commit whose id is `prefix`, or starts with it.
    pub(crate) fn by_prefix(&self, prefix: &str) -> Result<Snapshot, Unresolved> {
        const SHORTEST: usize = 4;
        let short = Oid::from_str(prefix)
            .ok()
            .filter(|_| prefix.len() >= SHORTEST)
            .ok_or(Unresolved::Absent)?;
        match self.odb().exists_prefix(short, prefix.len()) {
            Ok(id) => self
                .snapshot(&id.to_string())
                .map_err(|_| Unresolved::Absent),
            Err(error) if error.code() == ErrorCode::Ambiguous => Err(Unresolved::Ambiguous),
            Err(_) => Err(Unresolved::Absent),
        }
    }

    pub(crate) fn has(&self, id: &str) -> bool {
        Oid::from_str(id).is_ok_and(|id| self.odb().exists(id))
    }

    /// A blob that no tree vouches for, so that its absence is no damage.
    pub(crate) fn blob_if_present(&self, id: &str, limit: u64) -> Option<Vec<u8>> {
        let id = Oid::from_str(id).ok()?;
        self.odb()
            .read_header(id)
            .ok()
            .filter(|&(_, kind)| kind == ObjectType::Blob)?;
        self.with_own_errors().blob(id, limit).ok()
    }

    /// The values of one header of a commit, such as `parent`, which a shallow clone still has.
    pub(crate) fn headers(&self, commit: &str, name: &str) -> Result<Vec<String>> {
        let object = Oid::from_str(commit)
            .and_then(|id| self.odb().read(id))
            .ok();
        let object = object
            .filter(|object| object.kind() == ObjectType::Commit)
            .ok_or_else(|| no_commit(commit))?;
        let text = String::from_utf8_lossy(object.data());
        let headers = text.lines().take_while(|line| !line.is_empty());
        Ok(headers
            .filter_map(|line| {
                line.strip_prefix(name)?
                    .strip_prefix(' ')
                    .map(str::to_owned)
            })
            .collect())
    }

    /// Fails if any read met a missing or damaged object. Such a file must never pass for an empty one.
    pub(crate) fn intact(&self) -> Result<()> {
        match self
            .0
            .unreadable
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .first()
        {
            None => Ok(()),
            Some(id) => Err(Error::Analysis(format!(
                "git object {id} is missing or damaged, so the result would be incomplete. In a partial clone, \
                 run `git fetch --refetch --no-filter`; otherwise run `git fsck`, or clone again."
            ))),
        }
    }

    pub(super) fn memo(&self) -> &Memo {
        &self.0.memo
    }

    pub(super) fn blob(&self, id: Oid, limit: u64) -> Result<Vec<u8>, ReadError> {
        let lost = |error: git2::Error| {
            self.note_unreadable(id);
            ReadError::Io(error.message().to_owned())
        };
        if self.odb().read_header(id).map_err(lost)?.0 as u64 > limit {
            return Err(ReadError::TooLarge { limit });
        }
        Ok(self.odb().read(id).map_err(lost)?.data().to_vec())
    }

    pub(super) fn tree(&self, id: Oid) -> Listing {
        let items = self
            .odb()
            .read(id)
            .ok()
            .and_then(|tree| tree_items(tree.data()));
        Listing::new(items.unwrap_or_else(|| {
            self.note_unreadable(id);
            Vec::new()
        }))
    }

    fn odb(&self) -> &Odb<'static> {
        self.0.handles.own()
    }

    fn note_unreadable(&self, id: Oid) {
        self.0
            .unreadable
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(id);
    }
}

fn no_commit(commit: &str) -> Error {
    Error::Analysis(format!(
        "commit {commit} is not in this clone. Fetch it with `git fetch origin {commit}`."
    ))
}

/// A tree is a run of `MODE NAME\0ID`. git2's own `Tree` is tied to one thread, which the object database is not.
fn tree_items(mut data: &[u8]) -> Option<Vec<Item>> {
    // No entry is shorter, and a directory of thousands would otherwise be copied a dozen times as it grows.
    let mut items = Vec::with_capacity(data.len() / 28);
    while !data.is_empty() {
        let (header, rest) = data.split_at(memchr::memchr(0, data)?);
        let (mode, name) = header.split_at(header.iter().position(|&byte| byte == b' ')?);
        let digit = |mode: u32, &byte| Some(mode.checked_mul(8)? + char::from(byte).to_digit(8)?);
        let mode = mode.iter().try_fold(0, digit)?;
        let (name, (id, rest)) = (&name[1..], rest[1..].split_at_checked(20)?);
        if name.contains(&b'/') || matches!(name, b"" | b"." | b"..") {
            return None;
        }

        items.push(Item::stored(
            &paths::from_bytes(name),
            mode,
            Oid::from_bytes(id).ok()?,
        ));
        data = rest;
    }
    Some(items)
}
