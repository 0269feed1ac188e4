//! The base of a change for its own walk of the whole tree. Where nothing changed it answers from the head,
//! so that the two walks share those directories.

use std::sync::Arc;

use crate::model::change::Changes;
use crate::model::files::{Entry, EntryKind, Files};
use crate::model::memo::Memo;
use crate::syntax::ReadError;
use crate::text::paths;

pub(super) struct SharedBase<'a> {
    change: &'a dyn Changes,
    /// The directories that hold a changed path, at any depth.
    touched: rustc_hash::FxHashSet<&'a str>,
}

impl<'a> SharedBase<'a> {
    pub(super) fn new(change: &'a dyn Changes) -> Self {
        let touched = change
            .files()
            .iter()
            .flat_map(|file| paths::ancestors(&file.path))
            .collect();
        Self { change, touched }
    }

    fn side_for(&self, dir: &str) -> &dyn Files {
        if self.touched.contains(dir) {
            self.change.base()
        } else {
            self.change.head()
        }
    }
}

impl Files for SharedBase<'_> {
    fn list(&self, dir: &str) -> Arc<[Entry]> {
        self.side_for(dir).list(dir)
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        self.side_for(paths::parent(path)).kind(path)
    }

    fn raw(&self, path: &str, limit: u64) -> Result<Vec<u8>, ReadError> {
        self.side_for(paths::parent(path)).raw(path, limit)
    }

    fn is_executable(&self, path: &str) -> bool {
        self.change.base().is_executable(path)
    }

    fn memo(&self) -> &Memo {
        self.change.base().memo()
    }
}
