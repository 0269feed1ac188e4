//! `skillwire skill install`.

use super::global::Global;
use super::output;
use crate::commands::install::{self, InstallTarget};
use crate::model::error::Result;
use crate::text::inert;

const EXAMPLES: &str = "\
Examples:
  skillwire skill install claude-code                     Write ~/.claude/skills/skillwire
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
    /// Write the skill into a host's directory in your home; never replaces anything
    #[command(after_help = EXAMPLES)]
    Install {
        /// The program that is to load the skill
        host: InstallTarget,

        /// Say where the skill would go, and write nothing
        #[arg(long, env = "SKILLWIRE_DRY_RUN")]
        dry_run: bool,
    },
}

pub(super) fn run(args: &Args, global: &Global) -> Result<u8> {
    let Command::Install { host, dry_run } = args.command;
    let installation = install::install(host, dry_run);
    output::print_data(&installation, global, || {
        match (&installation.destination, &installation.error) {
            (Some(destination), None) => {
                let done = if dry_run {
                    "Would install"
                } else {
                    "Installed"
                };
                format!("{done} the skill in {}\n", inert::log_text(destination))
            }
            _ => String::new(),
        }
    })?;
    installation.error.map_or(Ok(0), Err)
}
