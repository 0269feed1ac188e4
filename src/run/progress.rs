//! A progress bar for long scans, on a terminal only.

use std::io::IsTerminal;

use indicatif::{ProgressBar, ProgressStyle};

use crate::log::{self, Verbosity};

/// Fewer units are done before a bar could be read.
const WORTH_A_BAR: usize = 2000;

/// Runs `work`, which calls its argument once for each of `units`.
pub(super) fn over(units: usize, work: impl FnOnce(&(dyn Fn() + Sync))) {
    if units < WORTH_A_BAR || log::verbosity() == Verbosity::Quiet || !std::io::stderr().is_terminal() {
        return work(&|| {});
    }
    let style = ProgressStyle::with_template("Checking {wide_bar} {pos}/{len} units");
    let bar =
        ProgressBar::new(units as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    work(&|| bar.inc(1));
    bar.finish_and_clear();
}
