//! Pauses between tries, bounded in number and in length.

use std::time::Duration;

use super::time;

const TRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(250);

/// The retries that one request has left.
#[derive(Debug)]
pub(crate) struct Backoff {
    tries: u32,
    patience: Duration,
}

impl Backoff {
    /// Allows three tries, with at most `patience` between two.
    pub(crate) fn new(patience: Duration) -> Self {
        Self { tries: 1, patience }
    }

    /// Sleeps until the next try, or says that there is none. A server that `asked` for a longer pause than
    /// there is patience for is left alone.
    pub(crate) fn wait(&mut self, asked: Option<Duration>) -> bool {
        let patience = time::capped(self.patience);
        if self.tries == TRIES || asked.is_some_and(|asked| asked > patience) {
            return false;
        }
        // The jitter keeps parallel jobs from coming back together.
        let own = time::scaled(FIRST_PAUSE * 3_u32.pow(self.tries - 1))
            .mul_f32(0.75 + fastrand::f32() / 2.0);
        std::thread::sleep(own.max(asked.unwrap_or_default()).min(patience));
        self.tries += 1;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_third_try_is_the_last() {
        let mut backoff = Backoff::new(Duration::ZERO);
        assert_eq!(
            [backoff.wait(None), backoff.wait(None), backoff.wait(None)],
            [true, true, false]
        );
    }

    #[test]
    fn a_server_that_asks_for_too_long_a_pause_is_not_tried_early() {
        assert!(!Backoff::new(Duration::from_secs(1)).wait(Some(Duration::from_secs(2))));
    }
}
