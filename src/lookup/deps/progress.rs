//! Progress of long work, shown only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::log::{self, Verbosity};

/// A bar on stderr that clears itself when it is dropped.
pub(super) fn bar(label: &'static str, length: usize) -> ProgressBar {
    if log::verbosity() == Verbosity::Quiet {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len}");
    ProgressBar::new(length as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(label)
        .with_finish(ProgressFinish::AndClear)
}
