//! The two streams: data on stdout, everything else on stderr.

use std::ffi::OsString;
use std::io::{self, Write};

use serde_json::json;

use crate::error::{Error, Result};
use crate::log;
use crate::report::{self, Format};

/// A reader that stops early, as `head` does, is no error.
pub(super) fn print(text: &str) -> Result<()> {
    let mut stdout = anstream::AutoStream::always(io::stdout().lock());
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Analysis(format!("cannot write to stdout: {error}. Send it somewhere with room.")))
        }
        _ => Ok(()),
    }
}

/// For text that would spoil stdout, because that holds a format for programs.
pub(super) fn print_aside(text: &str) {
    let _ = io::stderr().lock().write_all(text.as_bytes());
}

/// Tells of an error in the chosen format, and gives its exit code.
pub(super) fn error(error: &Error, format: Format) -> u8 {
    if matches!(format, Format::Json | Format::Jsonl) {
        let body = json!({"error": true, "kind": error.kind(), "message": error.to_string(), "exit_code": error.exit_code()});
        print_aside(&report::json::line(&body));
    } else {
        log::error(error);
    }
    error.exit_code()
}

/// What clap has to say: a mistake, the help or the version.
pub(super) fn argument_error(mistake: &clap::Error, arguments: &[OsString]) -> u8 {
    if !mistake.use_stderr() || !asks_for_json(arguments) {
        let _ = mistake.print();
        return if mistake.use_stderr() { 2 } else { 0 };
    }
    let text = mistake.render().to_string();
    let words: Vec<_> = text.trim_start_matches("error:").split_whitespace().collect();
    error(&Error::Usage(words.join(" ")), Format::Json)
}

/// The arguments did not parse, so the format is read from them by hand.
fn asks_for_json(arguments: &[OsString]) -> bool {
    let words: Vec<_> = arguments
        .iter()
        .filter_map(|argument| argument.to_str())
        .flat_map(|word| word.splitn(2, '='))
        .collect();
    let given = words.windows(2).rfind(|pair| pair[0] == "--format").map(|pair| pair[1].to_owned());
    given.or_else(|| std::env::var("SKILLWIRE_FORMAT").ok()).is_some_and(|format| format.starts_with("json"))
}
