//! One run of a program: no shell, no input, bounded time and output, and nothing left running.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::process::{Ending, Group};
use crate::syntax::limits;

const KEPT_BYTES: usize = limits::MIB as usize;
/// How long the pipes may stay open once the group is ended. Only a process that left the group holds them.
const DRAIN: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stdout {
    Read,
    /// A pipe whose reader has gone before the first write, as with `| head` on a long output.
    Closed,
}

#[derive(Debug)]
pub(super) struct Probe {
    pub(super) ending: Ending,
    pub(super) stdout: String,
    pub(super) stderr: String,
}

impl Probe {
    /// Runs in a directory of its own, so that a program which writes where it stands harms nothing.
    pub(super) fn run(
        program: &Path,
        args: &[&str],
        stdout: Stdout,
        limit: Duration,
    ) -> io::Result<Self> {
        let scratch = tempfile::Builder::new()
            .prefix("skillwire-probe-")
            .tempdir()?;
        let (out_reader, out_writer) = io::pipe()?;
        let (err_reader, err_writer) = io::pipe()?;
        let out = (stdout == Stdout::Read).then(move || Capture::start(out_reader));
        let err = Capture::start(err_reader);

        let mut command = Command::new(program);
        command
            .args(args)
            .current_dir(scratch.path())
            .stdin(Stdio::null())
            .stdout(out_writer)
            .stderr(err_writer);
        for (name, _) in std::env::vars_os().filter(|(name, _)| is_withheld(name)) {
            command.env_remove(name);
        }
        command.env("NO_COLOR", "1").env("LANGUAGE", "en");
        let ending = Group::start(command)?.finish(limit)?;

        let deadline = Instant::now() + DRAIN;
        let stdout = out.map(|out| out.text(deadline)).unwrap_or_default();
        Ok(Self {
            ending,
            stdout,
            stderr: err.text(deadline),
        })
    }

    pub(super) fn succeeded(&self) -> bool {
        self.ending == Ending::Exit(0)
    }

    /// What the program said, on whichever stream it chose.
    pub(super) fn said(&self) -> &str {
        if self.stdout.trim().is_empty() {
            &self.stderr
        } else {
            &self.stdout
        }
    }
}

/// skillwire's own settings and tokens, and whatever would overrule `NO_COLOR`.
fn is_withheld(name: &OsString) -> bool {
    let name = name.to_string_lossy();
    name.starts_with("SKILLWIRE_")
        || ["GITHUB_TOKEN", "FORCE_COLOR", "CLICOLOR_FORCE"].contains(&&*name)
}

/// Keeps the start of a stream and discards the rest, so that the writer never blocks.
struct Capture {
    kept: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Capture {
    fn start(mut stream: io::PipeReader) -> Self {
        let kept = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&kept);
        let reader = thread::spawn(move || {
            let mut chunk = [0; 16 * 1024];
            while let Ok(length @ 1..) = stream.read(&mut chunk) {
                let mut kept = shared.lock().unwrap_or_else(PoisonError::into_inner);
                let room = KEPT_BYTES - kept.len();
                kept.extend_from_slice(&chunk[..length.min(room)]);
            }
        });
        Self { kept, reader }
    }

    fn text(self, deadline: Instant) -> String {
        while !self.reader.is_finished() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
        String::from_utf8_lossy(&self.kept.lock().unwrap_or_else(PoisonError::into_inner))
            .into_owned()
    }
}
