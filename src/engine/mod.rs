//! Scope, look-ups, rules and comparison, which `analyse` joins into one function.

pub(crate) mod analyse;
mod compare;
pub(crate) mod fix;
pub(crate) mod inventory;
pub(crate) mod scope;
