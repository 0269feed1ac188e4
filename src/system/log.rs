//! Messages about the run itself. They go to stderr, so that stdout holds only the report.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::Write;
use std::sync::{Mutex, OnceLock, PoisonError};

use crate::text::inert;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verbosity {
    Quiet,
    #[default]
    Normal,
    Verbose,
}

static VERBOSITY: OnceLock<Verbosity> = OnceLock::new();

/// Takes effect once, before the first message.
pub(crate) fn set_verbosity(verbosity: Verbosity) {
    let _ = VERBOSITY.set(verbosity);
}

pub(crate) fn verbosity() -> Verbosity {
    VERBOSITY.get().copied().unwrap_or_default()
}

/// Why the run ends without a verdict. Always shown.
pub(crate) fn error(message: impl Display) {
    write(Verbosity::Quiet, "error: ", message);
}

/// Something went wrong that does not change the verdict.
pub(crate) fn warn(message: impl Display) {
    write(Verbosity::Normal, "warning: ", message);
}

/// A warning from the analysis, which `--fix` and `ci` run several times.
pub(crate) fn warn_once(message: String) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SAID
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .insert(message.clone())
    {
        warn(message);
    }
}

/// What the run did.
pub(crate) fn info(message: impl Display) {
    write(Verbosity::Normal, "", message);
}

/// What helps to explain a run, under `--verbose`.
pub(crate) fn detail(message: impl Display) {
    write(Verbosity::Verbose, "", message);
}

fn write(least: Verbosity, label: &str, message: impl Display) {
    if verbosity() >= least {
        let message = inert::log_text(&message.to_string());
        let _ = writeln!(std::io::stderr().lock(), "skillwire: {label}{message}");
    }
}
