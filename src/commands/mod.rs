//! Each command, as one short function from its arguments to its result.

pub(crate) mod check;
pub(crate) mod ci;
pub(crate) mod deps;
pub(crate) mod drift;
pub(crate) mod generate;
pub(crate) mod init;
pub(crate) mod install;
pub(crate) mod inventory;
pub(crate) mod manual;
pub(crate) mod pin;
mod skill_argument;
pub(crate) mod test;
pub(crate) mod tripwires;
