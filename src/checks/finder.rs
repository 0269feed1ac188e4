//! How a family finds the units that no host loads, and learns which of them a change affects.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::drift::Repository;
use super::kept_texts;
use crate::model::change::Changes;
use crate::model::files::{EntryKind, Files};
use crate::model::pair::Pair;
use crate::model::unit::{Identity, Kind, Unit, UnitId};
use crate::syntax::Source;

/// A unit that the change does not edit, while it is asked whether the change affects it.
pub(crate) struct Untouched<'a> {
    pub(crate) id: &'a UnitId,
    pub(crate) head: &'a dyn Files,
    entry: OnceCell<Option<Arc<Source>>>,
}

impl<'a> Untouched<'a> {
    pub(crate) fn new(head: &'a dyn Files, id: &'a UnitId) -> Self {
        Self {
            id,
            head,
            entry: OnceCell::new(),
        }
    }

    /// Its entry file. All who ask share one reading, which is most of what such a unit costs.
    pub(crate) fn entry(&self) -> Option<&Source> {
        self.entry
            .get_or_init(|| kept_texts::read(self.head, &self.id.path))
            .as_deref()
    }
}

/// How some kinds of unit are recognised, read, and affected.
pub(crate) trait Finder: Sync {
    fn kinds(&self) -> &'static [Kind];

    /// The unit whose entry is the file or link at `path`. A full scan asks this of every file.
    fn entry(&self, files: &dyn Files, path: &str, kind: EntryKind) -> Option<UnitId>;

    /// The units that `path` is a file of. It may be absent on this side.
    fn owners(&self, files: &dyn Files, path: &str) -> Vec<UnitId> {
        files
            .kind(path)
            .and_then(|kind| self.entry(files, path, kind))
            .into_iter()
            .collect()
    }

    fn load(&self, files: &dyn Files, id: &UnitId) -> Unit;

    /// The test of whether a unit whose own files are untouched depends on something that changed.
    /// `None` if no unit can, which spares a walk of the whole tree.
    fn affected<'a>(&self, touched: &'a Touched<'a>) -> Option<Affected<'a>>;

    /// Whether a unit that starts at `path` can be affected at all. A diff asks this before [`Finder::entry`],
    /// for the sake of a finder that has to read a file to recognise it.
    fn can_be_affected(&self, _path: &str, _kind: EntryKind) -> bool {
        true
    }

    /// The units that depend on something that changed and can be found from the changed paths, with no walk.
    fn dependents(&self, _touched: &Touched<'_>) -> Vec<UnitId> {
        Vec::new()
    }

    /// Whether directories named `test` or `tests` hide these units.
    fn is_hidden_in_tests(&self) -> bool;
}

pub(crate) type Affected<'a> = Box<dyn Fn(&Untouched<'_>) -> bool + Sync + 'a>;

/// Tells the repository that is being checked from the others that a skill may pin.
pub(crate) type IsHome<'a> = &'a (dyn Fn(&Repository) -> bool + Sync);

pub(crate) struct Touched<'a> {
    pub(crate) change: &'a dyn Changes,
    /// The units whose own files changed.
    pub(crate) pairs: &'a [Pair],
    /// Files, links and directories that the base has and the head lacks, and links that lead elsewhere now.
    pub(crate) gone: BTreeSet<&'a str>,
    /// The changed paths other than the Markdown of skills, agents and commands. With none, an edit reads no other unit.
    pub(crate) beyond_skill_text: Vec<&'a str>,
    /// The identities that some unit gained or lost.
    pub(crate) names: BTreeSet<Identity>,
    pub(crate) is_home: IsHome<'a>,
}

impl<'a> Touched<'a> {
    /// Whether what `path` leads to changed, or any link on the way to it.
    pub(crate) fn reaches(&self, path: &str) -> bool {
        let on_side = |files: &dyn Files| {
            let mut changed = false;
            let _ = files.trace(path, &mut |step| {
                changed |= self.gone.contains(step) || self.change.file(step).is_some()
            });
            changed
        };
        on_side(self.change.base()) || on_side(self.change.head())
    }
}
