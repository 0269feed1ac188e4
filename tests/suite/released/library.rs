//! `skillwire::run`, the one public function.

use std::ffi::{OsStr, OsString};
use std::process::ExitCode;

/// This compiles only while `run` takes all that it took.
fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    skillwire::run(arguments)
}

#[test]
fn run_takes_a_command_line_and_returns_its_exit_code() {
    assert_eq!(run(["skillwire", "--version"]), ExitCode::SUCCESS);
    assert_eq!(
        run(["skillwire", "no-such-command"].iter().map(OsStr::new)),
        ExitCode::from(2)
    );
}
