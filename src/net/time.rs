//! How long the network may take.

use std::sync::OnceLock;
use std::time::Duration;

pub(super) const CONNECT: Duration = Duration::from_secs(10);
/// The longest silence in the middle of a reply.
pub(super) const SILENCE: Duration = Duration::from_secs(30);
/// A whole request, unless it sets its own limit.
pub(super) const REQUEST: Duration = Duration::from_secs(30);

static CAP: OnceLock<Duration> = OnceLock::new();

/// Lowers every time limit, and every pause between tries, to `most`. Takes effect once.
pub(crate) fn cap_time(most: Duration) {
    let _ = CAP.set(most);
}

/// `limit`, or the cap if that is lower.
pub(crate) fn capped(limit: Duration) -> Duration {
    CAP.get().map_or(limit, |&cap| cap.min(limit))
}
