//! Shell, read by its syntax. Whatever skillwire says of a command line or of a shell script starts here.
//!
//! There are four layers, and none does I/O:
//!
//! 1. [`Reader`] turns text into [`Pipeline`]s of [`Command`]s, whose [`Word`]s have lost their quotes.
//! 2. [`Runner`] is the table of the programs that run other programs.
//! 3. [`Invocation`] looks past those programs, and says what each word of a command is for.
//! 4. [`named_files`] follows variables and `cd` through a text, to the files that it names.

mod command;
mod files;
mod invocation;
mod reader;
mod runners;
mod scope;
#[cfg(test)]
mod tests;
mod word;

pub(super) use self::command::{Assignment, Block, BlockKind, Input};
pub(crate) use self::command::{Command, Pipeline, Stage, all_pipelines};
pub(crate) use self::files::{FileRole, NamedFile, named_files};
pub(crate) use self::invocation::{Invocation, Purpose, wrapped_program};
pub(crate) use self::reader::{Reader, simple_command};
pub(super) use self::runners::program_name;
pub(crate) use self::runners::{Registry, Runner, RunnerKind};
pub(crate) use self::scope::Surroundings;
pub(crate) use self::word::Word;
pub(super) use self::word::{Part, Variable};

/// Levels of `sh -c` and `eval` that are read.
pub(crate) const MOST_NESTED_SHELLS: usize = 4;
