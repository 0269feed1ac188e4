//! The two streams: data on stdout, everything else on stderr.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;

use super::global::Global;
use crate::checks::content::Mask;
use crate::model::error::{Error, Result};
use crate::system::log;
use crate::text::format::Format;
use crate::text::json;

/// A reader that stops early, as `head` does, is no error.
pub(super) fn print(text: &str) -> Result<()> {
    let mut stdout = anstream::AutoStream::always(io::stdout().lock());
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::Analysis(format!(
            "cannot write to stdout: {error}. Send it somewhere with room."
        ))),
        _ => Ok(()),
    }
}

/// `data` as JSON if that is the format, and otherwise `text`.
pub(super) fn print_data(
    data: &impl Serialize,
    global: &Global,
    text: impl FnOnce() -> String,
) -> Result<()> {
    print(&match global.format {
        Format::Json => json::document(data),
        Format::Jsonl => json::line(data),
        _ => text(),
    })
}

/// [`print_data`] for what quotes users' files, and so may hold a secret.
pub(super) fn print_masked(
    data: &impl Serialize,
    mask: &Mask,
    global: &Global,
    text: impl FnOnce() -> String,
) -> Result<()> {
    let (mut data, mut text) = (serde_json::json!(data), text());
    mask.apply_to_json(&mut data);
    mask.apply(&mut text);
    print_data(&data, global, || text)
}

/// For text that would spoil stdout, because that holds a format for programs.
pub(super) fn print_aside(text: &str) {
    let _ = io::stderr().lock().write_all(text.as_bytes());
}

/// Tells of an error in the chosen format, and gives its exit code.
pub(super) fn error(error: &Error, format: Format) -> u8 {
    let mut message = error.to_string();
    Mask::default().apply(&mut message);
    if matches!(format, Format::Json | Format::Jsonl) {
        let body = json!({"error": true, "kind": error.kind(), "message": message, "exit_code": error.exit_code()});
        print_aside(&json::line(&body));
    } else {
        log::error(message);
    }
    error.exit_code()
}
