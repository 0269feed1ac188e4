//! `skillwire completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, output};
use crate::model::error::Result;

const EXAMPLES: &str = "\
Examples:
  skillwire completions bash > ~/.local/share/bash-completion/completions/skillwire
  skillwire completions fish > ~/.config/fish/completions/skillwire.fish";

/// Print the completion script for a shell
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    shell: Shell,
}

pub(super) fn run(args: &Args) -> Result<u8> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "skillwire", &mut script);
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(0)
}
