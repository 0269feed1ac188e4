//! `skillwire init`.

use super::global::Global;
use super::output;
use crate::commands::init::{self, Request, Setup, Status};
use crate::model::error::Result;
use crate::text::format::Format;
use crate::text::json;

const EXAMPLES: &str = "\
Examples:
  skillwire init --action OWNER/skillwire@REF                           Write the workflow
  skillwire init --action OWNER/skillwire@REF --forks                   Also comment on pull requests from forks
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

    /// Add a second workflow, which comments on pull requests from forks. The first may exist already
    #[arg(long, env = "SKILLWIRE_FORKS")]
    forks: bool,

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
        forks: args.forks,
        dry_run: args.dry_run,
    };
    let setup = init::init(&global.workspace()?, &request)?;
    output::print(&match global.format {
        Format::Json => json::document(&setup),
        Format::Jsonl => json::line(&setup),
        _ if args.dry_run => contents(&setup),
        _ => account(&setup),
    })?;
    Ok(0)
}

/// The files that would be written. Two are a stream of YAML documents, each under its path.
fn contents(setup: &Setup) -> String {
    let review = &setup.review;
    match &setup.forks {
        None => review.content.clone(),
        Some(forks) if review.status != Status::DryRun => forks.content.clone(),
        Some(forks) => format!(
            "# {}\n{}---\n# {}\n{}",
            review.path, review.content, forks.path, forks.content
        ),
    }
}

/// What was done, and what is left to do.
fn account(setup: &Setup) -> String {
    let path = &setup.review.path;
    let mut lines = vec![match setup.review.status {
        Status::Created => format!(
            "Wrote {path}. Once it is on the default branch, each pull request is reviewed."
        ),
        _ => format!("{path} is there already."),
    }];
    if setup.review.content.contains("uses: OWNER/") {
        lines.push(
            "`OWNER` is the manual's placeholder. In the workflow, put the repository that hosts skillwire in its place."
                .to_owned(),
        );
    }
    for other in &setup.others {
        lines.push(format!(
            "{other} reviews pull requests with skillwire too. Keep one, or give each step a `category` of its own."
        ));
    }
    if let Some(check) = setup.check {
        lines.push(format!(
            "To block merges, require the check `{check}`. Code scanning adds a second check, `skillwire`, which you need not require."
        ));
    } else if setup.review.status == Status::Unchanged {
        lines.push(
            "Its job is named `skillwire`, as code scanning's check is. Require the one whose source is GitHub Actions."
                .to_owned(),
        );
    }
    if let Some(forks) = &setup.forks {
        lines.push(match forks.status {
            Status::Created => format!(
                "Wrote {}. Once it is on the default branch, pull requests from forks get comments.",
                forks.path
            ),
            _ => format!("{} is there already.", forks.path),
        });
        if setup.review.status == Status::Kept {
            lines.push(format!(
                "Give its skillwire step the inputs that {path} has, but no `source-token`."
            ));
        }
    }
    lines.join("\n") + "\n"
}
