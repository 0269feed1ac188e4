//! Progress of long work, shown only on a terminal.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::log::{self, Verbosity};

/// Quicker work is done before a bar could be read.
const WORTH_A_BAR: Duration = Duration::from_millis(300);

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

/// Runs `work`, which calls its argument once for each of `units`. The bar appears once that proves to be slow.
pub(crate) fn over(units: usize, work: impl FnOnce(&(dyn Fn() + Sync))) {
    let (started, done, shown) = (Instant::now(), AtomicU64::new(0), OnceLock::new());
    work(&|| {
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        if started.elapsed() > WORTH_A_BAR {
            shown
                .get_or_init(|| bar("Checking units", units))
                .set_position(done);
        }
    });
}
