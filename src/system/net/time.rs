//! How long the network may take.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

pub(super) const CONNECT: Duration = Duration::from_secs(10);
/// A whole request, unless it sets its own limit.
pub(super) const REQUEST: Duration = Duration::from_secs(30);

static CAP_MILLIS: AtomicU64 = AtomicU64::new(u64::MAX);
static DEADLINE: OnceLock<Instant> = OnceLock::new();

/// Lowers every time limit, and every pause between tries, to `most`.
pub(crate) fn cap_time(most: Duration) {
    CAP_MILLIS.fetch_min(
        u64::try_from(most.as_millis()).unwrap_or(u64::MAX),
        Ordering::Relaxed,
    );
}

/// Makes every request and pause end within `time` from now. Takes effect once.
pub(crate) fn stop_after(time: Duration) {
    let _ = DEADLINE.set(Instant::now() + time);
}

/// `limit`, or what the cap and the deadline leave of it.
pub(crate) fn capped(limit: Duration) -> Duration {
    before_deadline(limit.min(cap()))
}

/// A pause or an allowance, shortened in the proportion in which the cap shortens a request.
pub(crate) fn scaled(pause: Duration) -> Duration {
    before_deadline(pause.mul_f64(REQUEST.min(cap()).div_duration_f64(REQUEST)))
}

fn cap() -> Duration {
    Duration::from_millis(CAP_MILLIS.load(Ordering::Relaxed))
}

fn before_deadline(time: Duration) -> Duration {
    DEADLINE.get().map_or(time, |deadline| {
        time.min(deadline.saturating_duration_since(Instant::now()))
    })
}
