//! A unit with its counterpart across a change.

use super::report::Why;
use super::unit::Unit;

/// One unit on both sides of the change. A full scan has only heads.
#[derive(Debug)]
pub(crate) struct Pair {
    pub(crate) base: Option<Unit>,
    pub(crate) head: Option<Unit>,
    pub(crate) why: Option<Why>,
    /// Whether the head's unit belongs to a root from which nothing was loaded in the base.
    pub(crate) is_in_new_root: bool,
    /// Other skills of the base that hosts saw where they now see this one, as when a copy becomes a link.
    pub(crate) predecessors: Vec<Unit>,
    /// The skills of the base that a new skill is a copy of.
    pub(crate) originals: Vec<Unit>,
}

impl Pair {
    pub(crate) fn new(base: Option<Unit>, head: Option<Unit>, why: Option<Why>) -> Self {
        Self {
            base,
            head,
            why,
            is_in_new_root: false,
            predecessors: Vec::new(),
            originals: Vec::new(),
        }
    }

    /// The head's side, or the base's if the change deletes the unit.
    pub(crate) fn unit(&self) -> &Unit {
        self.head
            .as_ref()
            .or(self.base.as_ref())
            .expect("a pair is only made from a unit")
    }
}
