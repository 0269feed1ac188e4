//! Snapshots of a repository and the change between two. The only user of git2.

mod change;
mod checkout;
mod disk;
mod editable;
pub(crate) mod fetch;
#[cfg(any(fuzzing, test))]
pub(crate) mod fuzz;
mod handles;
mod index_file;
mod lines;
mod listing;
mod objects;
mod renames;
mod similarity;
mod snapshot;
mod unopened;
mod workspace;

pub(crate) use self::change::Change;
pub(crate) use self::checkout::Checkout;
pub(crate) use self::editable::{Editable, NotEditable};
pub(crate) use self::lines::line_map;
pub(crate) use self::objects::{Objects, Unresolved};
pub(crate) use self::similarity::pair_similar;
pub(crate) use self::snapshot::{Overlay, Snapshot};
pub(crate) use self::workspace::Workspace;
