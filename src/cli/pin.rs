//! `skillwire pin`.

use super::global::Global;
use super::options::Lookups;
use super::output;
use crate::checks::drift::{PinRequest, PinStatus};
use crate::commands::pin;
use crate::model::error::{Error, Result};
use crate::text::format::Format;

const EXAMPLES: &str = "\
Examples:
  skillwire pin api                                     Pin a skill to the code in its own repository
  skillwire pin sdk --source acme/sdk=../sdk --dry-run  Show the move to that checkout's HEAD
  skillwire pin sdk --online --to v2.0.0 --format json  Move to a release

Exit codes:
  0 pinned, 1 stopped at a changed citation or a stale mention, 2 bad usage, 3 the source cannot be read";

/// Pin a skill to the source commit that it describes, or move the pin and its cited line numbers
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The skill's name, or its directory
    #[arg(value_name = "SKILL")]
    skill: String,

    /// The source of a new pin, or which pin to move if the skill has several: owner/name or a URL
    #[arg(long, env = "SKILLWIRE_REPO", value_name = "REPO")]
    repo: Option<String>,

    /// The commit, tag or branch to pin [default: the checkout's HEAD, or the default branch's tip]
    #[arg(long, env = "SKILLWIRE_TO", value_name = "REV", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    to: Option<String>,

    /// The branch that this one will merge into, for a pin to this repository [default: the default branch]
    #[arg(long, env = "SKILLWIRE_BASE", value_name = "REV")]
    base: Option<String>,

    /// Move the pin although what the skill cites or names has changed, because you have checked it
    #[arg(long, env = "SKILLWIRE_ACCEPT_CHANGED")]
    accept_changed: bool,

    /// Show what would change, and write nothing
    #[arg(long, env = "SKILLWIRE_DRY_RUN")]
    dry_run: bool,

    #[command(flatten)]
    lookups: Lookups,
}

pub(super) fn run(args: &Args, global: &Global) -> Result<u8> {
    if !global.wants_json() && global.format != Format::Text {
        return Err(Error::Usage(
            "`pin` has no findings to show that way. Use --format text, json or jsonl.".into(),
        ));
    }
    let (workspace, config) = (global.workspace()?, global.config_file());
    let request = PinRequest {
        skill: &args.skill,
        repository: args.repo.as_deref(),
        to: args.to.as_deref(),
        base: args.base.as_deref(),
        accept_changed: args.accept_changed,
        dry_run: args.dry_run,
        config: config.as_deref(),
        lookups: args.lookups.settings(global, &workspace, false)?,
    };
    let (pinned, mask) = pin::pin(&workspace, &request)?;
    output::print_masked(&pinned, &mask, global, || pinned.text())?;
    Ok((pinned.status == PinStatus::Stopped).into())
}
