//! Each command, as one short function from its arguments to its result.

mod analyse;
pub(crate) mod check;
pub(crate) mod ci;
pub(crate) mod configuration;
pub(crate) mod deps;
mod fix;
pub(crate) mod generate;
pub(crate) mod init;
pub(crate) mod install;
pub(crate) mod manual;
mod progress;
pub(crate) mod tripwires;

pub(crate) use self::analyse::{Analysis, Sides, analyse};
