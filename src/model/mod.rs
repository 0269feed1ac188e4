//! The nouns that every later folder shares: files, changes, units, findings and the report.

pub(crate) mod approvals;
pub(crate) mod change;
pub(crate) mod dependencies;
pub(crate) mod describe;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod finding;
pub(crate) mod fix;
pub(crate) mod gap;
pub(crate) mod grant;
pub(crate) mod inventory;
pub(crate) mod loadout;
pub(crate) mod memo;
pub(crate) mod objection;
pub(crate) mod pair;
pub(crate) mod report;
pub(crate) mod unit;
