//! Both sides of a change, as the searches read them.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::model::change::Changes;
use crate::model::files::{EntryKind, Files};
use crate::model::gap::Gap;
use crate::model::memo::Memo;
use crate::syntax::{ReadError, Source, limits};
use crate::text::paths;
use crate::text::phrase::{code, count};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Base,
    Head,
}

pub(super) struct Trees<'a> {
    pub(super) change: &'a dyn Changes,
    /// For what is worked out from both sides.
    pub(super) memo: Memo,
    paths: [OnceLock<Vec<String>>; 2],
    unread: Mutex<BTreeSet<String>>,
}

impl<'a> Trees<'a> {
    pub(super) fn new(change: &'a dyn Changes) -> Self {
        Self {
            change,
            memo: Memo::default(),
            paths: Default::default(),
            unread: Mutex::default(),
        }
    }

    pub(super) fn files(&self, side: Side) -> &'a dyn Files {
        match side {
            Side::Base => self.change.base(),
            Side::Head => self.change.head(),
        }
    }

    /// The content of the file at exactly `path`. One that is there and cannot be had becomes a gap.
    fn bytes(&self, side: Side, path: &str) -> Result<Vec<u8>, ReadError> {
        let read = self
            .files(side)
            .raw_if_present(path, limits::TEXT_FILE_BYTES);
        if matches!(read, Err(ReadError::Io(_) | ReadError::TooLarge { .. })) {
            self.note_unread(path);
        }
        read
    }

    pub(super) fn note_unread(&self, path: &str) {
        let mut unread = self.unread.lock().unwrap_or_else(PoisonError::into_inner);
        unread.insert(path.to_owned());
    }

    pub(super) fn text(&self, side: Side, path: &str) -> Option<Arc<Source>> {
        let path = self.files(side).file_at(path).ok()?;
        let bytes = self.bytes(side, &path).ok()?;
        Some(Arc::new(Source::decode(path, bytes)))
    }

    pub(super) fn is_gone(&self, path: &str) -> bool {
        is_vacant(self.change.head(), path)
    }

    /// The files of the base that the change edits or deletes.
    pub(super) fn altered(&self) -> impl Iterator<Item = &'a str> {
        let files = self.change.files().iter();
        let altered = files.filter(|file| file.before == Some(EntryKind::File));
        altered.map(|file| file.path.as_str())
    }

    /// Where the head has the base's file at `path`.
    pub(super) fn successor<'p>(&self, path: &'p str) -> Option<&'p str>
    where
        'a: 'p,
    {
        match self.change.head().kind(path) {
            Some(_) => Some(path),
            None => self.change.renamed_to(path),
        }
    }

    /// Every file, link and submodule, in order.
    pub(super) fn paths(&self, side: Side) -> &[String] {
        self.paths[side as usize].get_or_init(|| match side {
            Side::Head => {
                let all = self.change.head().walk("", &|_| true);
                all.into_iter().map(|(path, _)| path).collect()
            }
            Side::Base => {
                let head = self.paths(Side::Head).iter();
                let kept = head.filter(|path| self.change.file(path).is_none());
                let changed = self
                    .change
                    .files()
                    .iter()
                    .filter(|file| file.before.is_some());
                let mut all: Vec<_> = kept
                    .chain(changed.map(|file| &file.path))
                    .cloned()
                    .collect();
                all.sort();
                all
            }
        })
    }

    pub(super) fn gap(self) -> Option<Gap> {
        let unread = self
            .unread
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        let first = unread.first()?;
        let files = match unread.len() {
            1 => code(first),
            all => format!("{} and {}", code(first), count(all - 1, "other file")),
        };
        let reason = format!(
            "the search for stale mentions could not read all of {files}. Such a file is past a size limit, or is missing from a partial clone"
        );
        Some(Gap::lasting("unsearched-file", reason).at(first))
    }
}

/// Whether the file at `path` is a test, a sample or someone else's, and so no part of what the repository offers.
pub(super) fn is_auxiliary(path: &str) -> bool {
    const FOLDERS: [&str; 9] = [
        "__mocks__",
        "__tests__",
        "e2e",
        "examples",
        "templates",
        "test",
        "tests",
        "third-party",
        "third_party",
    ];
    let stem = paths::stem_and_extension(path).0;
    let is_for_others = |folder| FOLDERS.contains(&folder) || paths::FOREIGN.contains(&folder);
    paths::parent(path).split('/').any(is_for_others)
        || stem.starts_with("test_")
        || ["_test", "-test", ".test", ".spec", ".min", "conftest"]
            .iter()
            .any(|end| stem.ends_with(end))
}

/// Whether git would commit nothing at `path`. A working tree keeps a directory after its last file has gone.
pub(super) fn is_vacant(files: &dyn Files, path: &str) -> bool {
    match files.kind(path) {
        None => true,
        Some(EntryKind::Directory) if !path.is_empty() => {
            let entries = files.list(path);
            entries.iter().all(|it| it.kind == EntryKind::Directory)
                && entries
                    .iter()
                    .all(|it| is_vacant(files, &paths::join(path, &it.name)))
        }
        Some(_) => false,
    }
}
