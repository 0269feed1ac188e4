//! The head of a change, for a search that may spare the base its own.
//!
//! If no path comes or goes, and the search reads no changed file, then it would find the same in the base.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::model::change::Changes;
use crate::model::files::{Entry, EntryKind, Files};
use crate::model::memo::Memo;
use crate::syntax::ReadError;

pub(super) struct WatchedHead<'a> {
    change: &'a dyn Changes,
    /// Its own, since an answer from the head's would hide what was read for it.
    memo: Memo,
    has_met_a_change: AtomicBool,
}

impl<'a> WatchedHead<'a> {
    /// `None` if the change does more than edit files.
    pub(super) fn new(change: &'a dyn Changes) -> Option<Self> {
        let mut files = change.files().iter();
        let only_edits =
            files.all(|file| file.before == Some(EntryKind::File) && file.after == file.before);
        only_edits.then(|| Self {
            change,
            memo: Memo::default(),
            has_met_a_change: AtomicBool::new(false),
        })
    }

    pub(super) fn has_met_a_change(&self) -> bool {
        self.has_met_a_change.load(Ordering::Relaxed)
    }

    fn at(&self, path: &str) -> &dyn Files {
        if self.change.file(path).is_some() {
            self.has_met_a_change.store(true, Ordering::Relaxed);
        }
        self.change.head()
    }
}

impl Files for WatchedHead<'_> {
    fn list(&self, dir: &str) -> Arc<[Entry]> {
        self.change.head().list(dir)
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        self.change.head().kind(path)
    }

    fn submodule(&self, path: &str) -> Option<String> {
        self.change.head().submodule(path)
    }

    fn raw(&self, path: &str, limit: u64) -> Result<Vec<u8>, ReadError> {
        self.at(path).raw(path, limit)
    }

    fn is_executable(&self, path: &str) -> bool {
        self.at(path).is_executable(path)
    }

    fn memo(&self) -> &Memo {
        &self.memo
    }
}
