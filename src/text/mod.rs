//! Pure helpers for paths, phrases and escaping.

pub(crate) mod address;
pub(crate) mod digest;
pub(crate) mod format;
pub(crate) mod inert;
pub(crate) mod json;
pub(crate) mod markdown;
pub(crate) mod mask;
pub(crate) mod paths;
pub(crate) mod phrase;
pub(crate) mod uri;
