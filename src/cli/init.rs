//! `skillwire init`.

use super::global::Global;
use super::output;
use crate::commands::init::{self, Request, Status};
use crate::model::error::Result;
use crate::text::format::Format;
use crate::text::json;

const EXAMPLES: &str = "\
Examples:
  skillwire init --action OWNER/skillwire@REF                           Write the workflow
  skillwire init --action OWNER/skillwire@REF --dry-run                 Only show it
  skillwire init --action OWNER/skillwire@REF --dry-run --format json   The same, for a program";

/// Write a GitHub workflow that reviews each pull request. It overwrites nothing
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Where the Action is, as `uses:` takes it. A full commit id is the safest REF
    #[arg(long, env = "SKILLWIRE_ACTION", value_name = "OWNER/REPO@REF")]
    action: Option<String>,

    /// The branch whose pushes keep the alerts up to date [default: the repository's default branch]
    #[arg(long, env = "SKILLWIRE_BRANCH", value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    branch: Option<String>,

    /// Leave out the upload and its permission, for a repository without code scanning
    #[arg(long, env = "SKILLWIRE_NO_UPLOAD_SARIF")]
    no_upload_sarif: bool,

    /// Print the workflow, and write nothing
    #[arg(long, env = "SKILLWIRE_DRY_RUN")]
    dry_run: bool,
}

pub(super) fn run(args: &Args, global: &Global) -> Result<u8> {
    let config = global.config_file();
    let request = Request {
        config: config.as_deref(),
        action: args.action.as_deref(),
        branch: args.branch.as_deref(),
        upload_sarif: !args.no_upload_sarif,
        dry_run: args.dry_run,
    };
    let workflow = init::init(&global.workspace()?, &request)?;
    output::print(&match (global.format, workflow.status) {
        (Format::Json, _) => json::document(&workflow),
        (Format::Jsonl, _) => json::line(&workflow),
        (_, Status::DryRun) => workflow.content,
        (_, Status::Created) => {
            format!(
                "Wrote {}. Commit it, and each pull request is reviewed.\n",
                workflow.path
            )
        }
        (_, Status::Unchanged) => format!("{} is there already.\n", workflow.path),
    })?;
    Ok(0)
}
