//! A child process and all that it starts, which end together.

use std::io;
use std::process::{Child, Command};
use std::thread;
use std::time::{Duration, Instant};

use crate::system::interrupts::Interrupts;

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
    /// Ctrl-C does not reach a group of its own, so it waits for the group to be ended.
    interrupts: Interrupts,
}

impl Group {
    /// Takes the command, so that this process keeps no copy of the child's ends of the pipes.
    pub(super) fn start(mut command: Command) -> io::Result<Self> {
        let interrupts = Interrupts::defer()?;
        platform::isolate(&mut command);
        Ok(Self {
            leader: command.spawn()?,
            interrupts,
        })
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
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::process::{Child, Command, ExitStatus};

    use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

    pub(super) fn isolate(command: &mut Command) {
        command.process_group(0);
    }

    /// Leaves the leader unreaped, so that no other process can take the group's id before it is killed.
    pub(super) fn has_ended(leader: &mut Child) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(
            waitid(WaitId::Pid(Pid::from_child(leader)), options),
            Ok(None)
        )
    }

    pub(super) fn kill_group(leader: &Child) {
        let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
    }

    pub(super) fn signal(status: ExitStatus) -> i32 {
        status.signal().unwrap_or_default()
    }
}

/// There are no process groups here: the child alone is ended, and Ctrl-C reaches it by itself.
#[cfg(not(unix))]
mod platform {
    use std::process::{Child, Command, ExitStatus};

    pub(super) fn isolate(_: &mut Command) {}

    pub(super) fn has_ended(leader: &mut Child) -> bool {
        !matches!(leader.try_wait(), Ok(None))
    }

    pub(super) fn kill_group(_: &Child) {}

    pub(super) fn signal(_: ExitStatus) -> i32 {
        0
    }
}
