//! Facts from outside the repository.

pub(crate) mod cache;
pub(crate) mod deps;
