//! `skillwire inventory`.

use std::path::PathBuf;

use serde::Deserialize;
use serde::de::value::{self, StrDeserializer};

use super::global::Global;
use super::output;
use crate::commands::inventory::{self, Request};
use crate::hosts::{Host, Hosts};
use crate::model::error::{Error, Result};
use crate::model::inventory::Inventory;
use crate::report::inventory::{Options, markdown, text};
use crate::text::format::Format;
use crate::text::{json, phrase};

const EXAMPLES: &str = "\
Examples:
  skillwire inventory                                      What agents can do in the working tree
  skillwire inventory --host claude-code --all plugins/    One host and one directory, with nothing shortened
  skillwire inventory --head origin/main --format json     A commit, for a program";

/// Show what each coding agent loads, what it drops, and what each skill, agent or plugin may do
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// List only what is at or below these paths [default: the current directory]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Read this commit instead of the working tree
    #[arg(long, env = "SKILLWIRE_HEAD", value_name = "REV")]
    head: Option<String>,

    /// List only this host (a coding agent), named as in `hosts` of skillwire.toml. May be repeated
    #[arg(long, env = "SKILLWIRE_HOST", value_name = "HOST", value_delimiter = ',', value_parser = host)]
    host: Vec<Host>,

    /// Shorten nothing: give every item its own line, and every list in full
    #[arg(long, env = "SKILLWIRE_ALL")]
    all: bool,
}

/// Reads a name as the configuration does, so that both take the same aliases.
fn host(name: &str) -> std::result::Result<Host, String> {
    Host::deserialize(StrDeserializer::<value::Error>::new(name.trim()))
        .map_err(|_| format!("the hosts are {}", phrase::list(Hosts::ALL.names())))
}

pub(super) fn run(args: &Args, global: &Global) -> Result<u8> {
    let render: fn(&Inventory, Options) -> String = match global.format {
        Format::Text => text,
        Format::Markdown => markdown,
        Format::Json => |inventory, _| json::document(inventory),
        Format::Jsonl | Format::Sarif | Format::Github => {
            return Err(Error::Usage(
                "`inventory` has no findings to put in this format. Give --format `text`, `json` or `markdown`.".into(),
            ));
        }
    };
    let config = global.config_file();
    let request = Request {
        paths: &args.paths,
        head: args.head.as_deref(),
        hosts: args.host.iter().copied().collect(),
        config: config.as_deref(),
    };
    let inventory = inventory::list(&global.workspace()?, &request)?;
    let options = Options {
        color: global.has_color(),
        is_whole: args.all,
    };
    output::print(&render(&inventory, options))?;
    Ok(0)
}
