//! The effects of shell. `walk` follows variables and functions to each command's words, and `programs` says what
//! such a command does.

mod expand;
mod programs;
mod table;
mod variables;
mod walk;

pub(super) use self::programs::{Launch, run};
pub(super) use self::walk::read;
