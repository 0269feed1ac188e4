//! The flags that every command takes.

use std::path::{Path, PathBuf};

use clap::ColorChoice;

use crate::model::error::Result;
use crate::repo::Workspace;
use crate::system::log::Verbosity;
use crate::text::format::Format;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Global options")]
pub(super) struct Global {
    /// Run as if started in this directory
    #[arg(
        short = 'C',
        long,
        global = true,
        env = "SKILLWIRE_DIRECTORY",
        value_name = "DIR"
    )]
    directory: Option<PathBuf>,

    /// The configuration [default: skillwire.toml at the root, if there is one]
    #[arg(long, global = true, env = "SKILLWIRE_CONFIG", value_name = "FILE")]
    pub(super) config: Option<PathBuf>,

    /// What goes to stdout
    #[arg(
        long,
        global = true,
        env = "SKILLWIRE_FORMAT",
        value_enum,
        default_value_t
    )]
    pub(super) format: Format,

    /// When text has colour; `auto` heeds NO_COLOR and whether stdout is a terminal
    #[arg(
        long,
        global = true,
        env = "SKILLWIRE_COLOR",
        value_name = "WHEN",
        default_value_t
    )]
    color: ColorChoice,

    /// Write nothing to stderr but errors
    #[arg(short, long, global = true, env = "SKILLWIRE_QUIET")]
    quiet: bool,

    /// Say on stderr what is being done
    #[arg(short, long, global = true, env = "SKILLWIRE_VERBOSE")]
    verbose: bool,

    /// Give up, with exit code 3, after this many seconds
    #[arg(long, global = true, env = "SKILLWIRE_TIMEOUT", value_name = "SECONDS")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..1_000_000))]
    pub(super) timeout: Option<u64>,
}

impl Global {
    /// A path argument, from the directory of `-C`.
    pub(super) fn path(&self, argument: impl AsRef<Path>) -> PathBuf {
        self.directory
            .as_deref()
            .unwrap_or(Path::new(""))
            .join(argument)
    }

    pub(super) fn workspace(&self) -> Result<Workspace> {
        Workspace::open(self.directory.as_deref().unwrap_or(Path::new(".")))
    }

    pub(super) fn config_file(&self) -> Option<PathBuf> {
        self.config.as_ref().map(|file| self.path(file))
    }

    pub(super) fn wants_json(&self) -> bool {
        matches!(self.format, Format::Json | Format::Jsonl)
    }

    pub(super) fn has_color(&self) -> bool {
        match self.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => {
                anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
            }
        }
    }

    pub(super) fn verbosity(&self) -> Verbosity {
        match (self.quiet, self.verbose) {
            (true, _) => Verbosity::Quiet,
            (false, true) => Verbosity::Verbose,
            (false, false) => Verbosity::Normal,
        }
    }
}
