//! `skillwire check`.

use std::path::PathBuf;

use super::global::Global;
use super::options::DEFAULT_LIMIT;
use super::options::Scan;
use super::output;
use crate::checks::{self, settings::unknown_rule};
use crate::commands::check::{self, Fixing, Request};
use crate::config::ConfigFrom;
use crate::model::error::Result;
use crate::model::finding::Level;
use crate::model::report::{Mode, Selection};
use crate::report::{Digest, Show};
use crate::text::format::Format;

const EXAMPLES: &str = "\
Examples:
  skillwire check                                    Scan the working tree
  skillwire check --show warnings                    The same, with each warning in full
  skillwire check --base origin/main                 Report what this branch changed
  skillwire check --base origin/main --format json   The same, for a program
  skillwire check --base main --config-from base     Judge the branch as `ci` would
  skillwire check --staged                           Report what the next commit changes
  skillwire check --fix --dry-run skills/pdf         Show the safe fixes for one skill";

/// Check skills and manifests: all of them, or what a change touches or breaks
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Check only the units at or below these paths [default: the current directory]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Report what changed since the merge base with this revision
    #[arg(long, env = "SKILLWIRE_BASE", value_name = "REV")]
    base: Option<String>,

    /// Read this commit instead of the working tree
    #[arg(long, env = "SKILLWIRE_HEAD", value_name = "REV")]
    head: Option<String>,

    /// Report what the index changes
    #[arg(long, env = "SKILLWIRE_STAGED", conflicts_with = "head")]
    staged: bool,

    /// Whose configuration judges a change; `ci` takes the base's
    #[arg(long, env = "SKILLWIRE_CONFIG_FROM", value_enum, default_value_t = ConfigFrom::Head, value_name = "SIDE")]
    config_from: ConfigFrom,

    /// Write the safe fixes to the working tree, and report what is left
    #[arg(long, env = "SKILLWIRE_FIX", conflicts_with_all = ["head", "staged"])]
    fix: bool,

    /// Show what --fix would change, and write nothing
    #[arg(long, env = "SKILLWIRE_DRY_RUN", requires = "fix")]
    dry_run: bool,

    /// What a long full scan prints in full, beside errors: a rule, a family such as 'skill/*', warnings, notes, gaps
    /// or all. May be repeated
    #[arg(long, env = "SKILLWIRE_SHOW", value_name = "WHAT", value_delimiter = ',', value_parser = shown)]
    show: Vec<Show>,

    #[command(flatten)]
    scan: Scan,
}

fn shown(word: &str) -> std::result::Result<Show, String> {
    Ok(match word.trim() {
        "all" => Show::All,
        "gaps" | "gap" => Show::Gaps,
        "errors" | "error" => Show::Level(Level::Error),
        "warnings" | "warning" => Show::Level(Level::Warning),
        "notes" | "note" => Show::Level(Level::Note),
        pattern => match unknown_rule(pattern, &checks::ids()) {
            Some(advice) => {
                return Err(format!(
                    "{advice} It also takes warnings, notes, gaps or all."
                ));
            }
            None => Show::Rules(pattern.to_owned()),
        },
    })
}

pub(super) fn run(args: &Args, global: &Global) -> Result<u8> {
    let (workspace, request) = args
        .scan
        .request(global, &args.paths, args.head.as_deref())?;
    let fixing = match (args.fix, args.dry_run) {
        (false, _) => Fixing::No,
        (true, true) => Fixing::Preview,
        (true, false) => Fixing::Apply,
    };
    let request = Request {
        base: args.base.as_deref(),
        staged: args.staged,
        config_from: args.config_from,
        fixing,
        ..request
    };
    let mut checked = check::check(&workspace, &request)?;
    let typed = |path: &PathBuf| path.to_string_lossy().into_owned();
    checked.report.selection = Selection {
        config: global.config.as_ref().map(typed),
        // Of the diffs, only that of the index can have a base that nobody named.
        base: args.base.clone().or(checked
            .report
            .scope
            .base
            .as_ref()
            .map(|_| "HEAD".to_owned())),
        paths: args.paths.iter().map(typed).collect(),
    };
    if global.format == Format::Text {
        output::print(&checked.preview)?;
    } else {
        output::print_aside(&checked.preview);
    }
    let reporting = &args.scan.reporting;
    let mut options = reporting.options(global);
    // Each finding of a change is its author's to read, and `--limit 0` asks for everything.
    if checked.report.scope.mode == Mode::Full && options.limit.is_some() {
        options.digest = Some(Digest {
            fail_on: reporting.fail_on,
            shown: args.show.clone(),
        });
        if !args.show.is_empty() {
            options.limit.take_if(|limit| *limit == DEFAULT_LIMIT);
        }
    }
    reporting.deliver_with(&options, &checked.report, global)
}
