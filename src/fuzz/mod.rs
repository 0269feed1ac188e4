//! The targets of `fuzz/`. Each gives its input to every parser of a group, and panics if a promise is broken.

mod analysis;
mod content;
mod dependencies;
mod hosts;
mod markdown;
mod pins;
mod policies;
mod protocols;
mod scripts;
mod stale;
#[cfg(test)]
mod tests;
mod trees;
mod versions;

use std::sync::Arc;

pub use self::analysis::analysis;
pub use self::content::content;
pub use self::dependencies::dependencies;
pub use self::hosts::hosts;
pub use self::markdown::markdown;
pub use self::pins::pins;
pub use self::policies::policies;
pub use self::protocols::protocols;
pub use self::scripts::scripts;
pub use self::stale::stale;
pub use self::trees::trees;
pub use self::versions::versions;
use crate::model::unit::Location;
use crate::syntax::{Source, Span, SyntaxError};

/// The files of `seeds.txt`, where a line `=== PATH` starts each.
fn seeds() -> impl Iterator<Item = (&'static str, &'static str)> + Clone {
    include_str!("seeds.txt")
        .split("=== ")
        .filter_map(|file| file.split_once('\n'))
}

fn decode(path: &str, data: &[u8]) -> Arc<Source> {
    Arc::new(Source::decode(path.to_owned(), data.to_vec()))
}

/// `source` with `edits` made.
fn edited(source: &Source, edits: &[(Span, impl AsRef<str>)]) -> Arc<Source> {
    assert_spans(source, edits.iter().map(|(span, _)| *span));
    Arc::new(Source::new(
        &source.path,
        source.edited(Span::new(0, source.text.len()), edits),
    ))
}

/// Each span runs forwards, lies in the text and splits no character.
#[track_caller]
fn assert_spans(source: &Source, spans: impl IntoIterator<Item = Span>) {
    for span in spans {
        assert!(
            source.text.get(span.range()).is_some(),
            "{span:?} is no span of the text"
        );
    }
}

/// Like [`assert_spans`], and each ends before the next starts.
#[track_caller]
fn assert_apart(source: &Source, spans: impl IntoIterator<Item = Span>) {
    let spans: Vec<_> = spans.into_iter().collect();
    assert_spans(source, spans.iter().copied());
    assert!(
        spans.is_sorted_by(|a, b| a.end <= b.start),
        "{spans:?} overlap, or are out of order"
    );
}

#[track_caller]
fn assert_location(location: &Location) {
    if let Location::Text(source, span) = location {
        assert_spans(source, [*span]);
    }
}

/// The value, or `None` for an error that has a place and a message.
#[track_caller]
fn accepted<T>(source: &Source, parsed: Result<T, SyntaxError>) -> Option<T> {
    if let Err(error) = &parsed {
        assert_spans(source, [error.span]);
        assert!(!error.message.is_empty());
    }
    parsed.ok()
}
