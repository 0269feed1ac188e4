//! `skillwire skill install`.

use super::global::Global;
use super::output;
use crate::commands::install::{self, Outcome, Target};
use crate::model::error::Result;
use crate::text::inert;

const EXAMPLES: &str = "\
Examples:
  skillwire skill install claude-code                     Write ~/.claude/skills/skillwire
  skillwire skill install copilot --project               Write .github/skills/skillwire in this repository
  skillwire skill install codex --dry-run --format json   Say what would be written, for a program";

/// Install the skill that teaches an agent to use skillwire
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, arg_required_else_help = false)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Write the skill into a host's directory in your home, or upgrade an unedited copy there
    #[command(after_help = EXAMPLES)]
    Install {
        /// The program that is to load the skill
        host: Target,

        /// Write into this repository instead, for everyone who works on it
        #[arg(long, env = "SKILLWIRE_PROJECT")]
        project: bool,

        /// Say where the skill would go, and write nothing
        #[arg(long, env = "SKILLWIRE_DRY_RUN")]
        dry_run: bool,
    },
}

pub(super) fn run(args: &Args, global: &Global) -> Result<u8> {
    let Command::Install {
        host,
        project,
        dry_run,
    } = args.command;
    let root = if project {
        Some(global.workspace()?.root)
    } else {
        None
    };
    let installation = install::install(host, root.as_deref(), dry_run);
    output::print_data(&installation, global, || {
        let (Some(destination), Some(outcome)) = (&installation.destination, installation.outcome)
        else {
            return String::new();
        };
        let done = match (outcome, dry_run) {
            (Outcome::Created, false) => "Installed the skill",
            (Outcome::Created, true) => "Would install the skill",
            (Outcome::Upgraded, false) => "Upgraded the skill",
            (Outcome::Upgraded, true) => "Would upgrade the skill",
            (Outcome::Unchanged, _) => "The skill is up to date",
        };
        format!("{done} in {}\n", inert::log_text(destination))
    })?;
    installation.error.map_or(Ok(0), Err)
}
