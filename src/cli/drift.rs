//! `skillwire drift`.

use super::global::Global;
use super::options::{Lookups, Reporting};
use crate::commands::drift::{self, Request};
use crate::model::error::Result;

const EXAMPLES: &str = "\
Examples:
  skillwire drift --online                      Compare every pinned skill with its source's default branch
  skillwire drift sdk --source acme/sdk=../sdk  Compare one with a checkout
  skillwire drift --fail-on warning --format json";

/// Report which lines that pinned skills cite have moved or changed in their sources
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Names of skills, or their directories [default: every skill below the current directory]
    #[arg(value_name = "SKILL")]
    skills: Vec<String>,

    /// Read this commit instead of the working tree
    #[arg(long, env = "SKILLWIRE_HEAD", value_name = "REV")]
    head: Option<String>,

    #[command(flatten)]
    reporting: Reporting,

    #[command(flatten)]
    lookups: Lookups,
}

pub(super) fn run(args: &Args, global: &Global) -> Result<u8> {
    let (workspace, config) = (global.workspace()?, global.config_file());
    let request = Request {
        skills: &args.skills,
        head: args.head.as_deref(),
        config: config.as_deref(),
        lookups: args
            .lookups
            .settings(global, &workspace, false)?
            .surveying(),
        fail_on: args.reporting.fail_on,
    };
    args.reporting
        .deliver(&drift::drift(&workspace, &request)?, global)
}
