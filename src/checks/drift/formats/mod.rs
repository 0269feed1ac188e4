//! Pin records, citations and installers' lock files.

pub(crate) mod installed;
pub(crate) mod pin;
