//! The one retry loop. It bounds the tries and the pauses; the caller's policy says what is worth another try.

use std::thread;
use std::time::{Duration, Instant};

use super::time;

const TRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(250);

/// What a policy makes of one try's outcome.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Retry {
    No,
    /// After a pause that grows with each try.
    Soon,
    /// No sooner than the server asked.
    After(Duration),
}

/// Calls `attempt` until `policy` accepts its outcome, three times at most, and gives the last outcome.
///
/// No pause is longer than `longest_pause`, and a server that asks for more is left alone. `attempt` is told how
/// long the pause before it took.
pub(crate) fn retrying<T>(
    longest_pause: Duration,
    mut attempt: impl FnMut(Duration) -> T,
    policy: impl Fn(&T) -> Retry,
) -> T {
    let mut outcome = attempt(Duration::ZERO);
    for retries in 0..TRIES - 1 {
        let longest_pause = time::capped(longest_pause);
        let pause = match policy(&outcome) {
            Retry::No => break,
            Retry::Soon => backoff(retries),
            Retry::After(asked) if asked > longest_pause => break,
            Retry::After(asked) => backoff(retries).max(asked),
        };
        let start = Instant::now();
        thread::sleep(pause.min(longest_pause));
        outcome = attempt(start.elapsed());
    }
    outcome
}

fn backoff(retries: u32) -> Duration {
    // The jitter keeps parallel jobs from coming back together.
    let jitter = 0.75 + fastrand::f32() / 2.0;
    time::scaled(FIRST_PAUSE * 3_u32.pow(retries)).mul_f32(jitter)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tries(longest_pause: Duration, retry: Retry) -> u32 {
        let mut tries = 0;
        retrying(longest_pause, |_| tries += 1, |()| retry);
        tries
    }

    #[test]
    fn the_third_try_is_the_last() {
        assert_eq!(tries(Duration::ZERO, Retry::Soon), 3);
    }

    #[test]
    fn a_server_that_asks_for_too_long_a_pause_is_not_tried_early() {
        let asked = Retry::After(Duration::from_secs(2));
        assert_eq!(tries(Duration::from_secs(1), asked), 1);
    }
}
