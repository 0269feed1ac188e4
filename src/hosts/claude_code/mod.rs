//! Claude Code's own files: plugins, settings, hooks and servers.

pub(crate) mod expansion;
pub(crate) mod hooks;
pub(crate) mod json_files;
pub(crate) mod plugins;
pub(crate) mod sections;
pub(crate) mod unattended;
