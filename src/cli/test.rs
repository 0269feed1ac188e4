//! `skillwire test`.

use super::global::Global;
use super::options::Lookups;
use super::output;
use crate::checks::drift;
use crate::commands::test::{self, Request};
use crate::model::error::{Error, Result};
use crate::text::format::Format;

const EXAMPLES: &str = "\
Examples:
  skillwire test sdk --source acme/sdk=../sdk           Test a skill against a checkout at its pin
  skillwire test sdk --online --report                  Fetch the source, and write the report file
  skillwire test skills/sdk --threshold 90 --format json

Exit codes:
  0 pass or pass-with-drift, 1 fail or stopped before scoring, 2 bad usage, 3 inconclusive or could not analyse";

/// Give one skill a verdict: its frontmatter, its pin, and how much of its source it covers
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The skill's name, or its directory
    #[arg(value_name = "SKILL")]
    skill: String,

    /// The lowest score that passes
    #[arg(
        long,
        env = "SKILLWIRE_THRESHOLD",
        value_name = "PERCENT",
        default_value_t = 80
    )]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=100))]
    threshold: u64,

    /// Also write test-report-NAME-RUN.md in the skill's data folder
    #[arg(long, env = "SKILLWIRE_REPORT")]
    report: bool,

    #[command(flatten)]
    lookups: Lookups,
}

pub(super) fn run(args: &Args, global: &Global) -> Result<u8> {
    if matches!(global.format, Format::Sarif | Format::Github) {
        return Err(Error::Usage(
            "`test` has no such format. Use text, json, jsonl or markdown.".into(),
        ));
    }
    let (workspace, config) = (global.workspace()?, global.config_file());
    let request = Request {
        skill: &args.skill,
        threshold: args.threshold,
        report: args.report,
        config: config.as_deref(),
        lookups: args
            .lookups
            .settings(global, &workspace, false)?
            .surveying(),
    };
    let (result, mask) = test::test(&workspace, &request)?;
    let render = if global.format == Format::Markdown {
        drift::test_markdown
    } else {
        drift::test_text
    };
    output::print_masked(&result, &mask, global, || render(&result))?;
    Ok(result.verdict.exit_code())
}
