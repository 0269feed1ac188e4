//! A unit that the change does not edit, while it is asked whether the change affects it.

use std::cell::OnceCell;
use std::sync::Arc;

use crate::files::Files;
use crate::formats::Source;
use crate::formats::unit::UnitId;

pub(super) struct Untouched<'a> {
    pub(super) id: &'a UnitId,
    pub(super) head: &'a dyn Files,
    entry: OnceCell<Option<Arc<Source>>>,
}

impl<'a> Untouched<'a> {
    pub(super) fn new(head: &'a dyn Files, id: &'a UnitId) -> Self {
        Self {
            id,
            head,
            entry: OnceCell::new(),
        }
    }

    /// Its entry file. All who ask share one reading, which is most of what such a unit costs.
    pub(super) fn entry(&self) -> Option<&Source> {
        self.entry
            .get_or_init(|| self.head.text(&self.id.path).ok())
            .as_deref()
    }
}
