//! The program under test, and the only argument lists that it is ever run with.

use std::cell::RefCell;
use std::io;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::help::Help;
use super::probe::{Probe, Stdout};
use crate::system::log;
use crate::text::phrase;

pub(super) const MADE_UP_FLAG: &str = "--no-such-flag-skillwire";
const ENOEXEC: i32 = 8;
const VERSION_LIMIT: Duration = Duration::from_secs(2);

/// A finished run, or why none could be made.
pub(super) type Probed = Result<Rc<Probe>, String>;

pub(super) struct Program {
    path: PathBuf,
    limit: Duration,
    deadline: Option<Instant>,
    runs: RefCell<FxHashMap<Vec<String>, Probed>>,
}

impl Program {
    /// Each run may take `limit`, and none goes on past `deadline`.
    pub(super) fn new(path: PathBuf, limit: Duration, deadline: Option<Instant>) -> Self {
        Self {
            path,
            limit,
            deadline,
            runs: RefCell::default(),
        }
    }

    pub(super) fn bare(&self) -> Probed {
        self.run(&[], self.limit)
    }

    pub(super) fn with_made_up_flag(&self) -> Probed {
        self.run(&[MADE_UP_FLAG], self.limit)
    }

    /// `[SUBCOMMAND] --help [FLAG json]`. The help flag comes first, so that no other flag can take it as a value.
    pub(super) fn help_run(&self, subcommand: Option<&str>, format_flag: Option<&str>) -> Probed {
        self.describe(subcommand, "--help", format_flag)
    }

    pub(super) fn version_run(
        &self,
        subcommand: Option<&str>,
        format_flag: Option<&str>,
    ) -> Probed {
        self.describe(subcommand, "--version", format_flag)
    }

    pub(super) fn help(&self, subcommand: Option<&str>) -> Result<Help, String> {
        Ok(Help::new(self.help_run(subcommand, None)?.said()))
    }

    pub(super) fn help_into_closed_pipe(&self) -> Probed {
        self.start(&["--help"], Stdout::Closed, self.limit)
    }

    /// The first line of `--version`, else of `-V`. `None` for the running executable, which never asks itself.
    pub(super) fn version(&self) -> Option<String> {
        let own = std::env::current_exe().and_then(|own| own.canonicalize());
        if own.is_ok_and(|own| self.path.canonicalize().is_ok_and(|path| path == own)) {
            return None;
        }
        ["--version", "-V"].into_iter().find_map(|flag| {
            let run = self
                .run(&[flag], self.limit.min(VERSION_LIMIT))
                .ok()
                .filter(|run| run.succeeded())?;
            run.stdout
                .lines()
                .map(str::trim)
                .find(|line| !line.is_empty())
                .map(str::to_owned)
        })
    }

    fn describe(&self, subcommand: Option<&str>, about: &str, format_flag: Option<&str>) -> Probed {
        let json = format_flag.into_iter().flat_map(|flag| [flag, "json"]);
        self.run(
            &subcommand
                .into_iter()
                .chain([about])
                .chain(json)
                .collect::<Vec<_>>(),
            self.limit,
        )
    }

    fn run(&self, args: &[&str], limit: Duration) -> Probed {
        let key = args.iter().map(|&arg| arg.to_owned()).collect();
        self.runs
            .borrow_mut()
            .entry(key)
            .or_insert_with(|| self.start(args, Stdout::Read, limit))
            .clone()
    }

    fn start(&self, args: &[&str], stdout: Stdout, limit: Duration) -> Probed {
        let left = self.deadline.map_or(limit, |deadline| {
            deadline.saturating_duration_since(Instant::now())
        });
        let out_of_time = || "`--timeout` ran out first".to_owned();
        if left.is_zero() {
            return Err(out_of_time());
        }
        let probe = Probe::run(&self.path, args, stdout, limit.min(left))
            .map_err(|error| self.why_unstarted(&error))?;
        log::detail(format_args!(
            "with {}, the program {}",
            phrase::code(&args.join(" ")),
            probe.ending.phrase()
        ));
        if self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
        {
            return Err(out_of_time());
        }
        Ok(Rc::new(probe))
    }

    fn why_unstarted(&self, error: &io::Error) -> String {
        // The system says "No such file" of the program when it is the interpreter that is missing.
        let cause = if error.kind() == io::ErrorKind::NotFound && self.path.is_file() {
            "its interpreter is missing; check its `#!` line, which must not end in a carriage return"
                .to_owned()
        } else if cfg!(unix) && error.raw_os_error() == Some(ENOEXEC) {
            "it has no `#!` line, or is built for another machine".to_owned()
        } else {
            error.to_string()
        };
        format!("the program could not be started: {cause}")
    }
}
