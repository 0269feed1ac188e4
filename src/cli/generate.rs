//! `skillwire generate`.

use std::path::PathBuf;

use serde_json::json;

use super::global::Global;
use super::output;
use crate::commands::generate::{self, Artifact, File, State};
use crate::model::error::Result;
use crate::system::log;
use crate::text::inert;

const EXAMPLES: &str = "\
Examples:
  skillwire generate                           Write every page and schema under docs/
  skillwire generate schemas --out-dir .       Write the schemas to ./schemas
  skillwire generate --check --format json     Say which copies are stale, for a program";

/// Write the reference pages and the JSON Schemas
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// What to generate [default: everything]
    #[arg(value_name = "WHAT")]
    artifacts: Vec<Artifact>,

    /// Where the files go
    #[arg(
        long,
        env = "SKILLWIRE_OUT_DIR",
        value_name = "DIR",
        default_value = "docs"
    )]
    out_dir: PathBuf,

    /// Write nothing, and exit with 1 if a file is stale or missing
    #[arg(long, env = "SKILLWIRE_CHECK")]
    check: bool,

    /// Say which files would be written, and write nothing
    #[arg(long, env = "SKILLWIRE_DRY_RUN")]
    dry_run: bool,

    /// Replace files of the same names that skillwire did not write
    #[arg(long, env = "SKILLWIRE_FORCE")]
    force: bool,
}

pub(super) fn run(args: &Args, global: &Global) -> Result<u8> {
    let dir = global.path(&args.out_dir);
    let mut files = generate::survey(&dir, &args.artifacts)?;
    if !args.check && !args.force {
        generate::ensure_ours(&dir, &files)?;
    }
    if !args.check && !args.dry_run {
        generate::write(&dir, &mut files)?;
    }
    let line = |file: &File| {
        let state = format!("{:?}", file.state).to_lowercase();
        format!(
            "{state:8} {}\n",
            inert::log_text(&args.out_dir.join(file.path).to_string_lossy())
        )
    };
    let result =
        json!({"schema_version": "1", "directory": args.out_dir.to_string_lossy(), "files": files});
    output::print_data(&result, global, || files.iter().map(line).collect())?;
    let fails = args.check && files.iter().any(|file| file.state != State::Current);
    if fails {
        log::info(
            "some generated files are out of date. Run `skillwire generate`, and commit them.",
        );
    }
    Ok(u8::from(fails))
}
