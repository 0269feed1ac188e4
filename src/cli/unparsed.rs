//! What clap answers by itself: a mistake, the help or the version. The arguments have no parsed form then, so
//! the flags that shape the answer are read from them by hand.

use std::ffi::OsString;

use clap::error::ErrorKind;
use clap::{ColorChoice, ValueEnum};
use serde_json::json;

use super::output;
use crate::model::error::Error;
use crate::model::report::Tool;
use crate::text::format::Format;
use crate::text::json;

/// Gives the exit code.
pub(super) fn answer(answer: &clap::Error, arguments: &[OsString]) -> u8 {
    let format = setting(arguments, "--format", "SKILLWIRE_FORMAT");
    match (
        answer.kind(),
        matches!(format, Format::Json | Format::Jsonl),
    ) {
        (ErrorKind::DisplayVersion, true) => {
            let version = json::line(&json!({"schema_version": "1", "tool": Tool::THIS}));
            output::print(&version).map_or_else(|error| output::error(&error, format), |()| 0)
        }
        (_, true) if answer.use_stderr() => {
            let text = answer.render().to_string();
            let words: Vec<_> = text
                .trim_start_matches("error:")
                .split_whitespace()
                .collect();
            output::error(&Error::Usage(words.join(" ")), format)
        }
        _ => {
            let _ = answer.print();
            if answer.use_stderr() { 2 } else { 0 }
        }
    }
}

pub(super) fn color(arguments: &[OsString]) -> ColorChoice {
    setting(arguments, "--color", "SKILLWIRE_COLOR")
}

fn setting<T: ValueEnum + Default>(arguments: &[OsString], flag: &str, variable: &str) -> T {
    let words: Vec<_> = arguments
        .iter()
        .filter_map(|argument| argument.to_str())
        .flat_map(|word| word.splitn(2, '='))
        .collect();
    let given = words
        .windows(2)
        .rfind(|pair| pair[0] == flag)
        .map(|pair| pair[1].to_owned());
    given
        .or_else(|| std::env::var(variable).ok())
        .and_then(|name| T::from_str(&name, false).ok())
        .unwrap_or_default()
}
