//! Groups of flags that several commands share.

use std::path::PathBuf;

use super::global::Global;
use super::{deps, output};
use crate::checks::drift::GitHubServer;
use crate::checks::lookup;
use crate::checks::tripwire::Gate;
use crate::commands::check::{Fixing, Request};
use crate::github::runner::Addresses;
use crate::model::error::{Error, Result};
use crate::model::report::{FailOn, Report};
use crate::repo::Workspace;
use crate::report;
use crate::system::atomic;
use crate::text::format::Format;

pub(super) const DEFAULT_LIMIT: usize = 100;

/// The flags with which `check` and `deps` end.
#[derive(Debug, clap::Args)]
pub(super) struct Scan {
    #[command(flatten)]
    pub(super) reporting: Reporting,

    #[command(flatten)]
    lookups: Lookups,
}

impl Scan {
    /// The workspace, and a request for a full scan of `paths` in it.
    pub(super) fn request<'a>(
        &self,
        global: &Global,
        paths: &'a [PathBuf],
        head: Option<&'a str>,
    ) -> Result<(Workspace, Request<'a>)> {
        let workspace = global.workspace()?;
        let request = Request {
            paths,
            base: None,
            head,
            staged: false,
            fixing: Fixing::No,
            config: global.config_file(),
            config_from: crate::config::ConfigFrom::Head,
            lookups: self.lookups.settings(global, &workspace, false)?,
            fail_on: self.reporting.fail_on,
            for_sarif: global.format == Format::Sarif || self.reporting.sarif_file.is_some(),
        };
        Ok((workspace, request))
    }
}

/// What fails a run, and where its report goes.
#[derive(Debug, clap::Args)]
pub(super) struct Reporting {
    /// The least level of a new finding that fails the run
    #[arg(
        long,
        env = "SKILLWIRE_FAIL_ON",
        value_enum,
        default_value_t,
        value_name = "LEVEL"
    )]
    pub(super) fail_on: FailOn,

    /// Exit with 3 when the verdict is `incomplete`
    #[arg(long, env = "SKILLWIRE_FAIL_ON_GAP")]
    pub(super) fail_on_gap: bool,

    /// Also write SARIF to this file
    #[arg(long, env = "SKILLWIRE_SARIF_FILE", value_name = "FILE")]
    pub(super) sarif_file: Option<PathBuf>,

    /// Tells this invocation's alerts and comments from others' in the same repository
    #[arg(long, env = "SKILLWIRE_CATEGORY", default_value = report::DEFAULT_CATEGORY, value_name = "NAME")]
    pub(super) category: String,

    /// The most findings that text shows; 0 for all
    #[arg(long, env = "SKILLWIRE_LIMIT", default_value_t = DEFAULT_LIMIT, value_name = "N")]
    limit: usize,
}

impl Reporting {
    pub(super) fn options(&self, global: &Global) -> report::Options {
        let limit = (self.limit > 0).then_some(self.limit);
        report::Options {
            color: global.has_color(),
            limit,
            category: self.category.clone(),
            digest: None,
        }
    }

    /// Prints the report, writes the SARIF file if one is wanted, and gives the exit code.
    pub(super) fn deliver(&self, report: &Report, global: &Global) -> Result<u8> {
        self.deliver_with(&self.options(global), report, global)
    }

    pub(super) fn deliver_with(
        &self,
        options: &report::Options,
        report: &Report,
        global: &Global,
    ) -> Result<u8> {
        output::print(&report::render(report, global.format, options))?;
        if let Some(file) = self.sarif_file.as_ref().map(|file| global.path(file)) {
            atomic::replace(
                &file,
                report::render(report, Format::Sarif, options).as_bytes(),
            )
            .map_err(|error| {
                Error::Analysis(format!(
                    "cannot write {}: {error}. Give --sarif-file a path that can be written.",
                    file.display()
                ))
            })?;
        }
        Ok(report.exit_code(self.fail_on_gap))
    }
}

/// Where facts from outside the repository come from.
#[derive(Debug, clap::Args)]
pub(super) struct Lookups {
    /// Look up advisories, licences, policies and pinned sources on the network
    #[arg(long, env = "SKILLWIRE_ONLINE")]
    online: bool,

    /// Look nothing up on the network; wins over --online
    #[arg(long, env = "SKILLWIRE_OFFLINE")]
    offline: bool,

    /// A checkout of a pinned source; REPO is owner/name or its URL. May be repeated
    #[arg(
        long,
        env = "SKILLWIRE_SOURCE",
        value_name = "REPO=DIR",
        value_delimiter = '\n'
    )]
    source: Vec<String>,

    /// Go on although a source checkout is not at its pin
    #[arg(long, env = "SKILLWIRE_ALLOW_WORKSPACE_DRIFT")]
    allow_workspace_drift: bool,

    /// Read advisories from OSV records on disk: JSON files or all.zip archives, at any depth
    #[arg(long, env = "SKILLWIRE_ADVISORY_DB", value_name = "DIR")]
    advisory_db: Option<PathBuf>,

    #[command(flatten)]
    services: deps::Services,
}

impl Lookups {
    /// `online_unasked` is whether this command uses the network when neither flag is given.
    pub(super) fn settings(
        &self,
        global: &Global,
        workspace: &Workspace,
        online_unasked: bool,
    ) -> Result<lookup::Settings> {
        let directory = |flag: &str, path: PathBuf| match path.is_dir() {
            true => Ok(path),
            false => Err(Error::Usage(format!(
                "{} is not a directory. Give {flag} one that exists.",
                path.display()
            ))),
        };
        let source = |argument: &str| match argument
            .split_once('=')
            .filter(|(repo, dir)| !repo.is_empty() && !dir.is_empty())
        {
            Some((repo, dir)) => Ok((
                repo.trim().to_owned(),
                directory("--source", global.path(dir.trim()))?,
            )),
            None => Err(Error::Usage(
                "--source takes REPO=DIR, such as acme/sdk=../sdk.".into(),
            )),
        };
        let arguments = self
            .source
            .iter()
            .map(|argument| argument.trim())
            .filter(|argument| !argument.is_empty());
        let online = !self.offline && (self.online || online_unasked);
        let github = match Addresses::from_env() {
            Ok(addresses) => GitHubServer::at(&addresses.server_url),
            // A guess could send a token to the wrong server. Offline, nothing is sent.
            Err(error) if online => return Err(error),
            Err(_) => GitHubServer::Public,
        };
        Ok(lookup::Settings {
            root: workspace.root.clone(),
            gate: policy_gate(global, workspace),
            online,
            github,
            sources: arguments.map(source).collect::<Result<_>>()?,
            audit: self.services.settings(),
            surveys_sources: false,
            allow_workspace_drift: self.allow_workspace_drift,
            home: None,
            advisory_db: self
                .advisory_db
                .as_ref()
                .map(|dir| directory("--advisory-db", global.path(dir)))
                .transpose()?,
        })
    }
}

/// Where each side of a change keeps the file that `--config` names.
pub(super) fn policy_gate(global: &Global, workspace: &Workspace) -> Gate {
    let Some(file) = &global.config else {
        return Gate::default();
    };
    let by_disk = || {
        workspace
            .inside(&global.path(file).canonicalize().ok()?)
            .ok()
    };
    Gate {
        config: workspace.inside(file).ok().or_else(by_disk),
        ..Gate::default()
    }
}
