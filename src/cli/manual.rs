//! `skillwire rules` and `skillwire explain`.

use serde_json::json;

use super::global::Global;
use super::output;
use crate::commands::manual::{self, Entry};
use crate::model::error::Result;
use crate::text::format::Format;
use crate::text::json;

/// List the rules
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  skillwire rules\n  skillwire rules --format json")]
pub(super) struct RulesArgs {}

/// Show a rule's page: what it finds, why that matters, and examples
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  skillwire explain skill/unquoted-colon\n  skillwire explain skill/unquoted-colon --format json"
)]
pub(super) struct ExplainArgs {
    /// A rule id, as `skillwire rules` lists it
    rule: String,
}

pub(super) fn rules(_: &RulesArgs, global: &Global) -> Result<u8> {
    let rules = manual::rules();
    let width = rules
        .iter()
        .map(|rule| rule.id.len())
        .max()
        .unwrap_or_default();
    let line = |rule: &Entry| {
        let level = if rule.opt_in {
            "opt-in"
        } else {
            rule.level.name()
        };
        format!("{:width$}  {level:7}  {}\n", rule.id, rule.summary)
    };
    let row = |rule: &Entry| {
        format!(
            "| `{}` | {} | {} |\n",
            rule.id,
            rule.traits(),
            rule.summary.replace('|', r"\|")
        )
    };
    output::print(&match global.format {
        Format::Json => json::document(&json!({"schema_version": "1", "rules": rules})),
        Format::Jsonl => rules.iter().map(json::line).collect(),
        Format::Markdown => {
            "| Rule | Level | Finds |\n|---|---|---|\n".to_owned()
                + &rules.iter().map(row).collect::<String>()
        }
        _ => rules.iter().map(line).collect(),
    })?;
    Ok(0)
}

pub(super) fn explain(args: &ExplainArgs, global: &Global) -> Result<u8> {
    let rule = manual::explain(&args.rule)?;
    output::print(&match global.format {
        Format::Json => json::document(&json!({"schema_version": "1", "rule": rule})),
        Format::Jsonl => json::line(&rule),
        _ => format!(
            "# {} ({})\n\n{}",
            rule.id,
            rule.traits(),
            rule.page.unwrap_or_default()
        ),
    })?;
    Ok(0)
}
