//! The formats that several hosts share, and the ways of turning them into grants.

pub(crate) mod agent;
pub(crate) mod bundle;
pub(super) mod commands;
pub(super) mod fields;
pub(super) mod imports;
pub(crate) mod package;
pub(crate) mod placement;
pub(crate) mod prompt;
pub(crate) mod references;
pub(super) mod scripts;
pub(super) mod servers;
pub(super) mod settings;
pub(crate) mod skill;
pub(super) mod text_file;
pub(crate) mod tools;
pub(crate) mod verdict;
pub(crate) mod versions;
