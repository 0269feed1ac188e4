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

/// What follows the gap's path: its reason, without the path a second time.
pub(crate) fn gap_after_path(whole: &Gap) -> String {
    let reason = gap(whole);
    let path = whole.path.as_deref().map(code);
    match path.and_then(|path| reason.strip_prefix(&path)) {
        Some(rest) => rest.to_owned(),
        None => format!(": {reason}"),
    }
}

/// A gap on one line, for formats that have no room for its parts.
pub(crate) fn whole_gap(whole: &Gap) -> String {
    let text = match &whole.path {
        Some(path) => code(path) + &gap_after_path(whole),
        None => gap(whole),
    };
    let command = whole
        .command
        .as_deref()
        .map(|run| format!(" To check it: `{run}`"))
        .unwrap_or_default();
    format!("Not checked: {text}{command}")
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
