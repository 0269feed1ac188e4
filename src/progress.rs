//! Progress of long work, shown only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::log::{self, Verbosity};

/// Fewer units are done before a bar could be read.
const WORTH_A_BAR: usize = 2000;

/// A bar on stderr that clears itself when it is dropped.
pub(crate) fn bar(label: &'static str, length: usize) -> ProgressBar {
    if log::verbosity() == Verbosity::Quiet {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("{msg} {wide_bar} {human_pos}/{human_len}");
    ProgressBar::new(length as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(label)
        .with_finish(ProgressFinish::AndClear)
}

/// Runs `work`, which calls its argument once for each of `units`.
pub(crate) fn over(units: usize, work: impl FnOnce(&(dyn Fn() + Sync))) {
    let bar = (units >= WORTH_A_BAR).then(|| bar("Checking units", units)).filter(|bar| !bar.is_hidden());
    work(&|| bar.iter().for_each(|bar| bar.inc(1)));
}
