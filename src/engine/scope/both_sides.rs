//! Finding the units of the base and of the head.
//!
//! Most changes to code alter no loadout. So the head is searched first through a view that notes whether the search
//! met anything that changed. If it did not, it would find the same in the base.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashSet;

use super::found_units::FoundUnits;
use super::shared_base::SharedBase;
use crate::checks::kept_texts;
use crate::checks::prose::is_script;
use crate::hosts::loadout::{self, Filter, Loadouts, Reach, Starts};
use crate::model::change::Changes;
use crate::model::files::{Entry, EntryKind, Files};
use crate::model::memo::Memo;
use crate::syntax::ReadError;
use crate::text::paths;

/// The base's, and then the head's.
pub(super) fn find<'a>(
    change: &'a dyn Changes,
    shared_base: &'a SharedBase<'_>,
    filter: &'a Filter<'_>,
) -> (FoundUnits<'a>, FoundUnits<'a>) {
    let of_base = Reach::whole(shared_base, filter);
    let of_head = Reach {
        base: Some(change.base()),
        ..Reach::whole(change.head(), filter)
    };
    let Some(watch) = WatchedHead::new(change) else {
        return rayon::join(|| FoundUnits::find(of_base), || FoundUnits::find(of_head));
    };
    let watched = Reach {
        files: &watch,
        ..of_head
    };
    let starts = Starts::find(&watched);

    // The search is one thread's work. A changed script has every skill read next, so another can begin with that.
    let has_a_script = change.files().iter().any(|file| is_script(&file.path));
    let skills: Vec<_> = starts
        .skills()
        .filter(|path| has_a_script && !filter.is_excluded(path))
        .map(str::to_owned)
        .collect();
    let is_done = AtomicBool::new(false);
    let search = || {
        let loadouts = Loadouts::starting_at(&watched, starts);
        is_done.store(true, Ordering::Relaxed);
        loadouts
    };
    let read_ahead = || {
        for path in skills
            .iter()
            .take_while(|_| !is_done.load(Ordering::Relaxed))
        {
            kept_texts::read(change.head(), path);
        }
    };
    let (head, ()) = rayon::join(search, read_ahead);

    let base = match watch.has_met_a_change.into_inner() {
        true => Loadouts::find(&of_base),
        false => head.clone(),
    };
    (FoundUnits::of(of_base, base), FoundUnits::of(of_head, head))
}

/// The head, for a search that may spare the base its own.
struct WatchedHead<'a> {
    change: &'a dyn Changes,
    /// The directories that gain or lose a file.
    relisted: FxHashSet<&'a str>,
    /// Its own, since an answer from the head's would hide what was read for it.
    memo: Memo,
    has_met_a_change: AtomicBool,
}

impl<'a> WatchedHead<'a> {
    /// `None` if the change alters anything that [`Files::skim`] is asked for.
    fn new(change: &'a dyn Changes) -> Option<Self> {
        let mut relisted = FxHashSet::default();
        for file in change.files() {
            match (file.before, file.after) {
                (Some(EntryKind::File), Some(EntryKind::File)) => {}
                (Some(EntryKind::File), None) | (None, Some(EntryKind::File)) => {
                    let dir = paths::parent(&file.path);
                    let is_in_both = change.base().kind(dir) == change.head().kind(dir);
                    if !is_in_both || loadout::is_looked_for(paths::name(&file.path)) {
                        return None;
                    }
                    relisted.insert(dir);
                }
                _ => return None,
            }
        }
        Some(Self {
            change,
            relisted,
            memo: Memo::default(),
            has_met_a_change: AtomicBool::new(false),
        })
    }

    fn head(&self, meets_a_change: bool) -> &dyn Files {
        if meets_a_change {
            self.has_met_a_change.store(true, Ordering::Relaxed);
        }
        self.change.head()
    }

    fn head_at(&self, path: &str) -> &dyn Files {
        self.head(self.change.file(path).is_some())
    }
}

impl Files for WatchedHead<'_> {
    fn list(&self, dir: &str) -> Arc<[Entry]> {
        self.head(self.relisted.contains(dir)).list(dir)
    }

    fn skim(&self, dir: &str) -> Arc<[Entry]> {
        self.change.head().skim(dir)
    }

    fn kind(&self, path: &str) -> Option<EntryKind> {
        let changed = self.change.file(path);
        self.head(changed.is_some_and(|file| file.before != file.after))
            .kind(path)
    }

    fn submodule(&self, path: &str) -> Option<String> {
        self.change.head().submodule(path)
    }

    fn raw(&self, path: &str, limit: u64) -> Result<Vec<u8>, ReadError> {
        self.head_at(path).raw(path, limit)
    }

    fn raw_if_present(&self, path: &str, limit: u64) -> Result<Vec<u8>, ReadError> {
        self.head_at(path).raw_if_present(path, limit)
    }

    fn is_executable(&self, path: &str) -> bool {
        self.head_at(path).is_executable(path)
    }

    fn memo(&self) -> &Memo {
        &self.memo
    }
}
