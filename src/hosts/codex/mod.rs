//! Codex's own files.

pub(crate) mod openai_yaml;
