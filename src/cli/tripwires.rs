//! `skillwire tripwires`.

use std::path::PathBuf;

use super::global::Global;
use super::options::policy_gate;
use super::output;
use crate::checks::lookup;
use crate::commands::tripwires::{self, Request};
use crate::model::error::Result;

const EXAMPLES: &str = "\
Examples:
  skillwire tripwires                                 List every tripwire, with its defects
  skillwire tripwires skills/deploy/SKILL.md          The tripwires that an edit of this file would cross
  skillwire tripwires --online --format json src/     With the policy endpoint's tripwires, for a program";

/// List the tripwires (policies on changes to paths) that cover some paths
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Files or directories, which need not exist yet [default: list every tripwire]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Read the tripwires of this revision, which are those that apply to a pull request against it
    #[arg(long, env = "SKILLWIRE_BASE", value_name = "REV")]
    base: Option<String>,

    /// Ask the policy endpoint, unless its cached answer is recent
    #[arg(long, env = "SKILLWIRE_ONLINE")]
    online: bool,

    /// Do not ask the policy endpoint; overrides --online
    #[arg(long, env = "SKILLWIRE_OFFLINE")]
    offline: bool,

    /// Exit with 3 when the endpoint was asked and gave no answer
    #[arg(long, env = "SKILLWIRE_FAIL_ON_GAP")]
    fail_on_gap: bool,
}

pub(super) fn run(args: &Args, global: &Global) -> Result<u8> {
    let workspace = global.workspace()?;
    let lookups = lookup::Settings {
        root: workspace.root.clone(),
        online: args.online && !args.offline,
        gate: policy_gate(global, &workspace),
        ..Default::default()
    };
    let config = global.config_file();
    let request = Request {
        paths: &args.paths,
        base: args.base.as_deref(),
        config: config.as_deref(),
        lookups,
    };
    let listing = tripwires::list(&workspace, &request)?;
    output::print(&listing.render(global.format))?;
    Ok(
        if args.fail_on_gap && listing.gaps.iter().any(|gap| gap.transient) {
            3
        } else {
            0
        },
    )
}
