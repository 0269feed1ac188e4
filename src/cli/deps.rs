//! `skillwire deps`, and the flags that say where its two services are.

use std::path::PathBuf;
use std::time::Duration;

use super::global::Global;
use super::options::Scan;
use crate::checks::deps::AuditSettings;
use crate::commands::deps;
use crate::model::error::Result;
use crate::text::address;

/// OSV works on a batch for up to 35 seconds before it sends a byte.
const OSV_TIME: Duration = Duration::from_secs(60);
const DEPS_DEV_TIME: Duration = Duration::from_secs(20);

const EXAMPLES: &str = "\
Examples:
  skillwire deps --online                    Audit every manifest, with advisories and licences
  skillwire deps --advisory-db ~/osv         The same from OSV records on disk, with no network
  skillwire deps --format json skills/pdf    The whole inventory of one skill, for a program";

/// Audit all dependencies: advisories, licences, pins and lock files
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Audit only the manifests at or below these paths [default: the current directory]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Read this commit instead of the working tree
    #[arg(long, env = "SKILLWIRE_HEAD", value_name = "REV")]
    head: Option<String>,

    #[command(flatten)]
    scan: Scan,
}

pub(super) fn run(args: &Args, global: &Global) -> Result<u8> {
    let (workspace, request) = args
        .scan
        .request(global, &args.paths, args.head.as_deref())?;
    args.scan
        .reporting
        .deliver(&deps::audit(&workspace, request)?, global)
}

// These are flags, and not keys of `skillwire.toml`, so that no file of a pull request can set them.
#[derive(Debug, clap::Args)]
pub(super) struct Services {
    /// The base URL of the OSV API, or of a mirror
    #[arg(long, env = "SKILLWIRE_OSV_URL", value_name = "URL", default_value = "https://api.osv.dev", value_parser = base_url)]
    osv_url: String,

    /// The base URL of the deps.dev API, or of a mirror
    #[arg(long, env = "SKILLWIRE_DEPS_DEV_URL", value_name = "URL", default_value = "https://api.deps.dev", value_parser = base_url)]
    deps_dev_url: String,

    /// How long to wait for OSV or deps.dev, on each of three tries. If it is not given, OSV gets 60 seconds
    /// and only deps.dev gets the default [default: 20]
    #[arg(long, env = "SKILLWIRE_LOOKUP_TIMEOUT", value_name = "SECONDS")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..3600))]
    lookup_timeout: Option<u64>,
}

impl Services {
    pub(super) fn settings(&self) -> AuditSettings {
        let given = self.lookup_timeout.map(Duration::from_secs);
        AuditSettings {
            osv_url: self.osv_url.clone(),
            deps_dev_url: self.deps_dev_url.clone(),
            osv_time_limit: given.unwrap_or(OSV_TIME),
            deps_dev_time_limit: given.unwrap_or(DEPS_DEV_TIME),
            ..AuditSettings::default()
        }
    }
}

fn base_url(text: &str) -> Result<String, &'static str> {
    match address::web_url(text) {
        Some(_) => Ok(text.to_owned()),
        None => Err("it must start with http:// or https://"),
    }
}
