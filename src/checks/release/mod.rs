//! `release/`: whether a change reaches the users of a published plugin, in every list and copy.
//!
//! `survey` starts from the changed paths, and reads the manifests and marketplaces above them. The rules then hold
//! the head to what the base did: its siblings were listed, its copies agreed. `habit` says when that counts as a
//! habit, and `bots` when a workflow is there to catch up after the merge.

mod bots;
mod habit;
mod insertion;
mod plugin;
mod plugin_change;
mod report;
mod rules;
mod shelves;
mod survey;
mod version;

pub(crate) use self::report::section;
pub(crate) use self::rules::RULES;
pub(crate) use self::survey::{Publishing, Survey};
