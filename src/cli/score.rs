//! `skillwire score`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::global::Global;
use super::output;
use crate::model::error::{Error, Result};
use crate::model::report::FailOn;
use crate::scorecard::{self, Executable, Profile, Request};
use crate::system::atomic;
use crate::system::log::Verbosity;
use crate::text::format::Format;

const EXAMPLES: &str = "\
Examples:
  skillwire score                                    The project here, and its build if it has one
  skillwire score --binary target/release/tool       One program
  skillwire score --command git --format json        A program on PATH, as a JSON scorecard
  skillwire score . --badge agent-readiness.svg      Also write the badge

This command runs the program, with no sandbox: bare, with --help, with --version and with an unknown flag.";

/// Probing stops this long before `--timeout` ends the process, which would leave a probe running.
const WIND_DOWN: Duration = Duration::from_millis(750);

/// Score how ready a command-line tool is for agents; runs that tool
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A project whose source to read [default: the current directory, unless a program is named]
    #[arg(value_name = "DIR")]
    project: Option<PathBuf>,

    /// The program to run, by its path
    #[arg(
        long,
        env = "SKILLWIRE_BINARY",
        value_name = "PATH",
        conflicts_with = "command"
    )]
    binary: Option<PathBuf>,

    /// The program to run, by its name on PATH
    #[arg(long, env = "SKILLWIRE_COMMAND", value_name = "NAME")]
    command: Option<String>,

    /// Read the project, and do not run its build
    #[arg(long, env = "SKILLWIRE_NO_RUN", conflicts_with_all = ["binary", "command"])]
    no_run: bool,

    /// Skip the checks that do not fit this kind of tool
    #[arg(long, env = "SKILLWIRE_AUDIT_PROFILE", value_name = "KIND")]
    audit_profile: Option<Profile>,

    /// Also read the files of tests, benchmarks and examples
    #[arg(long, env = "SKILLWIRE_INCLUDE_TESTS")]
    include_tests: bool,

    /// How long one run of the program may take
    #[arg(
        long,
        env = "SKILLWIRE_PROBE_TIMEOUT",
        value_name = "SECONDS",
        default_value_t = 5
    )]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    probe_timeout: u64,

    /// Write the score to this file as an SVG badge
    #[arg(long, env = "SKILLWIRE_BADGE", value_name = "FILE")]
    badge: Option<PathBuf>,

    /// What fails the run: `error` is a failed check, and `warning` also one that warns
    #[arg(
        long,
        env = "SKILLWIRE_FAIL_ON",
        value_enum,
        default_value_t,
        value_name = "LEVEL"
    )]
    fail_on: FailOn,
}

pub(super) fn run(args: &Args, global: &Global) -> Result<u8> {
    if matches!(global.format, Format::Sarif | Format::Github) {
        return Err(Error::Usage(
            "a scorecard has no findings in files. Use --format text, json, jsonl or markdown."
                .into(),
        ));
    }
    let card = scorecard::score(&args.request(global))?;
    output::print_data(&card, global, || {
        let text = || card.text(global.verbosity() == Verbosity::Quiet);
        match global.format {
            Format::Markdown => card.markdown(),
            _ if global.has_color() => text(),
            _ => anstream::adapter::strip_str(&text()).to_string(),
        }
    })?;
    if let Some(file) = args.badge.as_ref().map(|file| global.path(file)) {
        atomic::replace(&file, card.badge.svg().as_bytes()).map_err(|error| {
            Error::Analysis(format!(
                "cannot write {}: {error}. Give --badge a path that can be written.",
                file.display()
            ))
        })?;
    }
    Ok(card.exit_code(args.fail_on))
}

impl Args {
    fn request(&self, global: &Global) -> Request {
        let executable = self
            .binary
            .clone()
            .map(Executable::Binary)
            .or(self.command.clone().map(Executable::Command));
        Request {
            directory: global.path(""),
            project: self
                .project
                .clone()
                .or(executable.is_none().then(|| ".".into())),
            executable,
            may_run: !self.no_run,
            include_tests: self.include_tests,
            profile: self.audit_profile,
            probe_limit: Duration::from_secs(self.probe_timeout),
            deadline: global
                .timeout
                .map(|limit| Instant::now() + Duration::from_secs(limit).saturating_sub(WIND_DOWN)),
            badge_file: self.badge.clone(),
            arguments: std::env::args_os()
                .map(|word| word.to_string_lossy().into_owned())
                .collect(),
        }
    }
}
