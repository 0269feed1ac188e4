//! Making Ctrl-C and its kin wait for work that must not stop halfway.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};

const SIGNALS: &[i32] = &[
    SIGINT,
    SIGTERM,
    #[cfg(unix)]
    signal_hook::consts::SIGHUP,
];

struct Handlers {
    /// While this is set, a signal has its usual effect at once.
    idle: Arc<AtomicBool>,
    received: Arc<AtomicUsize>,
}

static HANDLERS: LazyLock<io::Result<Handlers>> = LazyLock::new(|| {
    let handlers = Handlers {
        idle: Arc::new(AtomicBool::new(true)),
        received: Arc::default(),
    };
    for &signal in SIGNALS.iter().filter(|&&signal| !is_ignored(signal)) {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&handlers.idle))?;
        signal_hook::flag::register_usize(signal, Arc::clone(&handlers.received), signal as usize)?;
    }
    Ok(handlers)
});

/// A handler would undo what `nohup` has set. Only Linux tells that without `unsafe`.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| (mask >> (signal - 1)) & 1 == 1)
}

/// While this lives such a signal waits, and it takes effect when this is dropped.
pub(crate) struct Interrupts(&'static Handlers);

impl Interrupts {
    pub(crate) fn defer() -> io::Result<Self> {
        let handlers = HANDLERS
            .as_ref()
            .map_err(|error| io::Error::from(error.kind()))?;
        handlers.idle.store(false, Ordering::SeqCst);
        Ok(Self(handlers))
    }

    pub(crate) fn are_pending(&self) -> bool {
        self.0.received.load(Ordering::SeqCst) != 0
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        self.0.idle.store(true, Ordering::SeqCst);
        if let signal @ 1.. = self.0.received.load(Ordering::SeqCst) {
            let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
    }
}
