//! `stale/`: text that still names what a change took away.
//!
//! Each kind of thing has a search in `searches/`. A search first works out from the changed files what is gone, and
//! most changes end there. Only then does `pages` read the instructions, and hand a search those that hold one of its
//! keywords. `groups` gives each cause one finding, on the line that took the thing away.

mod calls;
mod comments;
mod formats;
#[cfg(any(fuzzing, test))]
pub(crate) mod fuzz;
mod groups;
mod loss;
mod naming;
mod owner;
mod page;
mod pages;
mod pinned;
mod plugin_names;
mod removal;
mod rules;
mod searches;
mod trees;
mod wording;

pub(crate) use self::comments::Comments;
pub(crate) use self::groups::{Staleness, Survey};
pub(crate) use self::loss::{Kind, StaleMention};
pub(crate) use self::pinned::in_source;
pub(crate) use self::rules::RULES;
