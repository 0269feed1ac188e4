//! skillwire reviews pull requests that touch agent skills. It tells the author what a change broke, and the
//! reviewer what it lets an agent do.
//!
//! The stable interface is the command line and its JSON. [`run`] is that command line as a function.

mod checks;
mod cli;
mod commands;
mod config;
mod engine;
#[cfg(fuzzing)]
pub mod fuzz;
#[cfg(all(test, not(fuzzing)))]
#[expect(
    unreachable_pub,
    reason = "the fuzz targets call it from their own crate"
)]
mod fuzz;
mod github;
mod hosts;
mod model;
mod repo;
mod report;
mod scorecard;
mod syntax;
mod system;
mod text;

use std::ffi::OsString;
use std::process::ExitCode;

/// Runs skillwire as the `skillwire` command does, on this process's streams and environment. The first
/// argument is the name of the program.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    cli::main(arguments.into_iter().map(Into::into).collect())
}
