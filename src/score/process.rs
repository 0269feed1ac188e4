//! A child process and all that it starts, which end together.

use std::io;
use std::process::{Child, Command};
use std::thread;
use std::time::{Duration, Instant};

const POLL: Duration = Duration::from_millis(2);
pub(super) const SIGPIPE: i32 = 13;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Exit(i32),
    Signal(i32),
    /// It was still running after this long.
    TimedOut(Duration),
}

impl Ending {
    /// Completes "the program …".
    pub(super) fn phrase(self) -> String {
        match self {
            Self::Exit(code) => format!("exits with {code}"),
            Self::Signal(signal) => format!("is killed by signal {signal}"),
            Self::TimedOut(limit) => format!("is still running after {} s", limit.as_secs_f32()),
        }
    }
}

pub(super) struct Group {
    leader: Child,
    /// Held until the group is gone.
    interrupts: platform::Interrupts,
}

impl Group {
    /// Takes the command, so that this process keeps no copy of the child's ends of the pipes.
    pub(super) fn start(mut command: Command) -> io::Result<Self> {
        let interrupts = platform::Interrupts::defer()?;
        platform::isolate(&mut command);
        Ok(Self { leader: command.spawn()?, interrupts })
    }

    /// Waits for the leader for at most `limit`, then ends whatever is left.
    pub(super) fn finish(mut self, limit: Duration) -> io::Result<Ending> {
        let started = Instant::now();
        let mut ended = false;
        while !ended && started.elapsed() < limit && !self.interrupts.are_pending() {
            thread::sleep(POLL);
            ended = platform::has_ended(&mut self.leader);
        }
        platform::kill_group(&self.leader);
        // A leader can leave its own group.
        let _ = self.leader.kill();
        let status = self.leader.wait()?;
        Ok(match status.code() {
            _ if !ended => Ending::TimedOut(limit),
            Some(code) => Ending::Exit(code),
            None => Ending::Signal(platform::signal(status)),
        })
    }
}

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, ExitStatus};
    use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
    use std::sync::{Arc, LazyLock};

    use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    pub(super) fn isolate(command: &mut Command) {
        command.process_group(0);
    }

    /// Leaves the leader unreaped, so that no other process can take the group's id before it is killed.
    pub(super) fn has_ended(leader: &mut Child) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(waitid(WaitId::Pid(Pid::from_child(leader)), options), Ok(None))
    }

    pub(super) fn kill_group(leader: &Child) {
        let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
    }

    pub(super) fn signal(status: ExitStatus) -> i32 {
        status.signal().unwrap_or_default()
    }

    struct Handlers {
        /// While this is set, a signal has its usual effect at once.
        idle: Arc<AtomicBool>,
        received: Arc<AtomicUsize>,
    }

    static HANDLERS: LazyLock<io::Result<Handlers>> = LazyLock::new(|| {
        let handlers = Handlers { idle: Arc::new(AtomicBool::new(true)), received: Arc::default() };
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            signal_hook::flag::register_conditional_default(signal, Arc::clone(&handlers.idle))?;
            signal_hook::flag::register_usize(signal, Arc::clone(&handlers.received), signal as usize)?;
        }
        Ok(handlers)
    });

    /// Ctrl-C does not reach a group of its own. While this lives, such a signal waits for the group to be ended.
    pub(super) struct Interrupts(&'static Handlers);

    impl Interrupts {
        pub(super) fn defer() -> io::Result<Self> {
            let handlers = HANDLERS.as_ref().map_err(|error| io::Error::from(error.kind()))?;
            handlers.idle.store(false, Ordering::SeqCst);
            Ok(Self(handlers))
        }

        pub(super) fn are_pending(&self) -> bool {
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
}

/// There are no process groups here: the child alone is ended, and Ctrl-C reaches it by itself.
#[cfg(not(unix))]
mod platform {
    use std::io;
    use std::process::{Child, Command, ExitStatus};

    pub(super) fn isolate(_: &mut Command) {}

    pub(super) fn has_ended(leader: &mut Child) -> bool {
        !matches!(leader.try_wait(), Ok(None))
    }

    pub(super) fn kill_group(_: &Child) {}

    pub(super) fn signal(_: ExitStatus) -> i32 {
        0
    }

    pub(super) struct Interrupts;

    impl Interrupts {
        pub(super) fn defer() -> io::Result<Self> {
            Ok(Self)
        }

        pub(super) fn are_pending(&self) -> bool {
            false
        }
    }
}
