//! From arguments to `run`, and from its results to output and an exit code.

mod check;
mod ci;
mod completions;
mod deps;
mod drift;
mod generate;
mod global;
mod init;
mod inventory;
mod manual;
mod options;
mod output;
mod pin;
mod score;
mod skill;
mod test;
mod tripwires;
mod unparsed;
mod variables;

use std::ffi::OsString;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;
use std::sync::mpsc;
use std::time::Duration;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::global::Global;
use crate::model::error::{Error, Result};
use crate::system::{log, net};

const EXAMPLES: &str = "\
Examples:
  skillwire check                                    Scan the working tree
  skillwire check --base origin/main                 Report what this branch changed
  skillwire check --base origin/main --format json   The same, for a program

Exit codes:
  0 pass, 1 findings at or above --fail-on, 2 bad usage or configuration, 3 could not analyse";

/// Reviews changes to agent skills: what they break, and what they let an agent do
#[derive(Debug, Parser)]
#[command(name = "skillwire", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    global: Global,
}

#[derive(Debug, Subcommand)]
enum Command {
    Check(check::Args),
    Ci(ci::Args),
    Inventory(inventory::Args),
    Deps(deps::Args),
    Score(score::Args),
    Tripwires(tripwires::Args),
    Drift(drift::Args),
    Pin(pin::Args),
    Test(test::Args),
    Rules(manual::RulesArgs),
    Explain(manual::ExplainArgs),
    Init(init::Args),
    Skill(skill::Args),
    Generate(generate::Args),
    Completions(completions::Args),
}

impl Cli {
    /// Gives the exit code.
    fn run(&self) -> Result<u8> {
        let global = &self.global;
        match &self.command {
            Some(Command::Check(args)) => check::run(args, global),
            Some(Command::Ci(args)) => ci::run(args, global),
            Some(Command::Inventory(args)) => inventory::run(args, global),
            Some(Command::Deps(args)) => deps::run(args, global),
            Some(Command::Score(args)) => score::run(args, global),
            Some(Command::Tripwires(args)) => tripwires::run(args, global),
            Some(Command::Drift(args)) => drift::run(args, global),
            Some(Command::Pin(args)) => pin::run(args, global),
            Some(Command::Test(args)) => test::run(args, global),
            Some(Command::Rules(args)) => manual::rules(args, global),
            Some(Command::Explain(args)) => manual::explain(args, global),
            Some(Command::Init(args)) => init::run(args, global),
            Some(Command::Skill(args)) => skill::run(args, global),
            Some(Command::Generate(args)) => generate::run(args, global),
            Some(Command::Completions(args)) => completions::run(args),
            None => output::print(&Self::command().render_help().to_string()).map(|()| 0),
        }
    }
}

pub(crate) fn main(arguments: Vec<OsString>) -> ExitCode {
    let matches = variables::apply(Cli::command())
        .color(unparsed::color(&arguments))
        .try_get_matches_from(&arguments);
    let cli = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(error) => return unparsed::answer(&error, &arguments).into(),
    };
    log::set_verbosity(cli.global.verbosity());
    let (format, limit) = (
        cli.global.format,
        cli.global.timeout.map(Duration::from_secs),
    );
    let run = move || {
        // The panic has printed its own message. It must not read as findings, or as a pass.
        panic::catch_unwind(AssertUnwindSafe(|| cli.run())).unwrap_or_else(|_| {
            Err(Error::Analysis(
                "skillwire met a bug of its own. Please report the message above.".into(),
            ))
        })
    };
    let result = match limit {
        Some(limit) => within(limit, run),
        None => run(),
    };
    result
        .unwrap_or_else(|error| output::error(&error, format))
        .into()
}

/// The process ends when `main` returns, and the unfinished work with it. Every write is atomic.
fn within(limit: Duration, run: impl FnOnce() -> Result<u8> + Send + 'static) -> Result<u8> {
    net::cap_time(limit);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(run()));
    receiver.recv_timeout(limit).unwrap_or_else(|_| {
        Err(Error::Analysis(format!(
            "the run did not finish in {} s. Raise --timeout, or name fewer paths.",
            limit.as_secs()
        )))
    })
}
