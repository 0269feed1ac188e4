//! What the hosts load, and how they read it. Nothing here does I/O.

pub(crate) mod agent;
pub(crate) mod claude_code;
pub(crate) mod codex;
pub(crate) mod host;
pub(crate) mod permission;
mod prompt;
pub(crate) mod references;
pub(crate) mod skill;
pub(crate) mod versions;
