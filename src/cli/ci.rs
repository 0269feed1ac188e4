//! `skillwire ci`.

use std::time::Duration;

use super::global::Global;
use super::options::{Lookups, Reporting};
use super::output;
use crate::commands::ci::{self, Channels, ConfigFrom, Extent, Request};
use crate::github::deliver::Channel;
use crate::model::error::Result;
use crate::report;
use crate::system::net;
use crate::text::format::Format;

const EXAMPLES: &str = "\
Examples:
  skillwire ci                       Check the job's pull request or push, and deliver every report
  skillwire ci --no-upload-sarif     The same in a repository without code scanning
  skillwire ci --format json         Also print the result for a program

It reads the GITHUB_… variables of an Actions job. Tokens come only from GITHUB_TOKEN and SKILLWIRE_SOURCE_TOKEN.";

/// Check a GitHub Actions job's change, and deliver alerts, comments and annotations
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// What to check
    #[arg(long, env = "SKILLWIRE_SCOPE", value_enum, default_value_t)]
    scope: Extent,

    /// Which side's skillwire.toml is used to check the change
    #[arg(
        long,
        env = "SKILLWIRE_CONFIG_FROM",
        value_enum,
        default_value_t,
        value_name = "SIDE"
    )]
    config_from: ConfigFrom,

    /// Which new errors and warnings get a review comment
    #[arg(
        long,
        env = "SKILLWIRE_COMMENTS",
        value_enum,
        default_value_t,
        value_name = "WHICH"
    )]
    comments: Channel,

    /// Which new errors and warnings get an annotation
    #[arg(
        long,
        env = "SKILLWIRE_ANNOTATIONS",
        value_enum,
        default_value_t,
        value_name = "WHICH"
    )]
    annotations: Channel,

    /// Do not upload to code scanning; the SARIF file is still written
    #[arg(long, env = "SKILLWIRE_NO_UPLOAD_SARIF")]
    no_upload_sarif: bool,

    /// The time limit for each request and fetch; below 30 seconds, the pauses between tries shrink in proportion
    #[arg(long, env = "SKILLWIRE_REQUEST_TIMEOUT", value_name = "SECONDS")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    request_timeout: Option<u64>,

    #[command(flatten)]
    reporting: Reporting,

    #[command(flatten)]
    lookups: Lookups,
}

pub(super) fn run(args: &Args, global: &Global) -> Result<u8> {
    if let Some(seconds) = args.request_timeout {
        net::cap_time(Duration::from_secs(seconds));
    }
    // A slow GitHub must cost the comments, not the verdict.
    if let Some(seconds) = global.timeout {
        net::stop_after(Duration::from_secs(seconds).mul_f32(0.9));
    }
    let checked = check(args, global).inspect_err(|error| {
        let command = ci::failure(error);
        if is_for_the_log(global.format) && std::env::var_os("GITHUB_ACTIONS").is_some() {
            let _ = output::print(&command);
        }
    })?;
    output::print(&match global.format {
        // What a later step would upload obeys the same policy as the file.
        Format::Sarif => checked.sarif().and_then(Result::ok).unwrap_or_default(),
        Format::Github => String::new(),
        Format::Text | Format::Markdown if checked.is_idle() => {
            "pass: nothing was checked.\n".to_owned()
        }
        format => report::render(&checked.report, format, &args.reporting.options(global)),
    })?;
    let commands = checked.deliver(&Channels {
        sarif_file: args
            .reporting
            .sarif_file
            .as_ref()
            .map(|file| global.path(file))
            .as_deref(),
        upload: !args.no_upload_sarif,
        comments: args.comments,
        annotations: match (global.format, args.annotations) {
            (Format::Github, Channel::Auto) => Channel::All,
            (_, channel) => channel,
        },
    });
    if is_for_the_log(global.format) {
        output::print(&commands)?;
    } else {
        output::print_aside(&commands);
    }
    Ok(checked.report.exit_code(args.reporting.fail_on_gap))
}

fn check(args: &Args, global: &Global) -> Result<ci::Checked> {
    let mut lookups = args.lookups.settings(global, &global.workspace()?, true)?;
    lookups.audit.trusts_base_only = matches!(args.config_from, ConfigFrom::Base);
    ci::check(&Request {
        lookups,
        directory: &global.path("."),
        config: global.config_file().as_deref(),
        config_from: args.config_from,
        extent: args.scope,
        category: &args.reporting.category,
        fail_on: args.reporting.fail_on,
    })
}

/// Whether workflow commands can share stdout. The runner reads them on stderr too.
fn is_for_the_log(format: Format) -> bool {
    matches!(format, Format::Text | Format::Github)
}
