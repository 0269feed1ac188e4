//! Sentences about gaps and sources. They are messages: not yet escaped for any output.

use super::gap::{Gap, Provenance, SourceState};
use crate::text::phrase::{self, code, sentence};

/// The reason for a gap, without its path and command.
pub(crate) fn gap(gap: &Gap) -> String {
    let again = if gap.transient {
        " This may be temporary, so try again."
    } else {
        ""
    };
    format!("{}{again}", sentence(&gap.reason))
}

/// A gap on one line, for formats that have no room for its parts.
pub(crate) fn whole_gap(whole: &Gap) -> String {
    let place = whole
        .path
        .as_deref()
        .map(|path| format!("{}: ", code(path)))
        .unwrap_or_default();
    let command = whole
        .command
        .as_deref()
        .map(|run| format!(" To check it: `{run}`"))
        .unwrap_or_default();
    format!("Not checked: {place}{}{command}", gap(whole))
}

/// Where facts came from, and how old they are.
pub(crate) fn source(source: &Provenance) -> String {
    let state = match source.state {
        SourceState::Local => "local files",
        SourceState::Live => "fetched in this run",
        SourceState::Cached => "cached",
        SourceState::RefreshFailed => "cached and not refreshed",
        SourceState::Unavailable => "unavailable",
    };
    let age = source
        .age_seconds
        .filter(|_| source.state != SourceState::Live);
    let age = age
        .map(|seconds| format!(", {} old", phrase::age(seconds)))
        .unwrap_or_default();
    let error = source
        .error
        .as_deref()
        .map(|error| format!(" ({error})"))
        .unwrap_or_default();
    format!("{}: {state}{age}{error}", code(&source.name))
}
