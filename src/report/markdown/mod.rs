//! GitHub's Markdown: the summary of a run, and the body of a review comment.

mod acceptance;
mod comment;
mod summary;

pub(crate) use self::comment::review_comment;
pub(crate) use self::summary::{Context, page, summary};

/// GitHub refuses a comment above 65,536 characters; this leaves room for a marker.
pub(crate) const COMMENT_BYTES: usize = 59_000;

/// The runner drops the whole of a step summary above 1 MiB.
pub(crate) const STEP_SUMMARY_BYTES: usize = 1_000_000;
