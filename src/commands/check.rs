//! `skillwire check`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::checks::lookup;
use crate::checks::settings::Config;
use crate::config::{self, ConfigFrom};
use crate::engine::analyse::{Analysis, Revisions, analyse};
use crate::engine::fix;
use crate::model::approvals::Approvals;
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::finding::{Level, Status};
use crate::model::gap::Gap;
use crate::model::report::{FailOn, Report};
use crate::repo::{Snapshot, Workspace};
use crate::system::log;
use crate::text::phrase::count;

pub(crate) struct Request<'a> {
    pub(crate) paths: &'a [PathBuf],
    pub(crate) base: Option<&'a str>,
    pub(crate) head: Option<&'a str>,
    pub(crate) staged: bool,
    pub(crate) fixing: Fixing,
    pub(crate) config: Option<PathBuf>,
    pub(crate) config_from: ConfigFrom,
    pub(crate) lookups: lookup::Settings,
    pub(crate) fail_on: FailOn,
    pub(crate) for_sarif: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fixing {
    No,
    Preview,
    Apply,
}

pub(crate) struct Checked {
    /// Of the files as they are now.
    pub(crate) report: Report,
    /// What `--fix --dry-run` would change.
    pub(crate) preview: String,
}

pub(crate) fn check(workspace: &Workspace, request: &Request<'_>) -> Result<Checked> {
    let revisions = match (request.staged, request.base, request.head) {
        (true, base, _) => Revisions::Diff(workspace.staged(base)?),
        (false, Some(base), head) => Revisions::Diff(workspace.change_since(base, head)?),
        (false, None, Some(head)) => Revisions::Full(workspace.commit(head)?),
        (false, None, None) => Revisions::Full(workspace.working_tree()?),
    };
    let policy = policy(workspace, &revisions, request)?;
    let judge = match (&policy, request.config_from) {
        (Some(policy), ConfigFrom::Base) => Judge::base(policy, &revisions, request)?,
        _ => Judge::head(&revisions, request)?,
    };
    let analysis = Analysis {
        config: &judge.config,
        paths: &named_paths(workspace, &revisions, request.paths)?,
        kinds: &[],
        lookups: &judge.lookups,
        approvals: &Approvals::default(),
        fail_on: request.fail_on,
        for_sarif: request.for_sarif,
    };
    let report = analyse(&revisions, &analysis)?;
    if let (Some(policy), Some(_), ConfigFrom::Head) = (&policy, request.base, request.config_from)
        && config::differs(&policy.commit, revisions.head(), policy.path)
    {
        let judge = Judge::base(policy, &revisions, request)?;
        let as_in_ci = Analysis {
            config: &judge.config,
            lookups: &judge.lookups,
            ..analysis
        };
        hint(&report, &analyse(&revisions, &as_in_ci)?);
    }
    let (mut report, preview) = match request.fixing {
        Fixing::No => (report, String::new()),
        Fixing::Preview => (
            report.clone(),
            fix::plan(&revisions, &analysis, report)?.preview(revisions.head()),
        ),
        Fixing::Apply => (
            fix::plan(&revisions, &analysis, report)?.apply(&workspace.root)?,
            String::new(),
        ),
    };
    if let Some(gap) = judge.gap {
        report.gaps.push(gap);
        report.settle(request.fail_on);
    }
    Ok(Checked { report, preview })
}

/// Where `ci` would read the configuration of a change.
struct Policy<'a> {
    /// The tip of the base, and not the merge base, which the author chooses.
    commit: Snapshot,
    path: &'a str,
}

/// `None` in a full scan, and for a configuration that is kept outside the commits.
fn policy<'a>(
    workspace: &Workspace,
    revisions: &Revisions,
    request: &'a Request<'_>,
) -> Result<Option<Policy<'a>>> {
    let (Some(change), Some(path)) = (revisions.change(), request.lookups.gate.config.as_deref())
    else {
        return Ok(None);
    };
    let commit = match request.base {
        Some(base) => workspace.commit(base)?,
        None => change.base.clone(),
    };
    let is_committed = request.config.is_none() || commit.exists(path) || change.head.exists(path);
    Ok(is_committed.then_some(Policy { commit, path }))
}

/// The configuration of one side, with the trust that goes with it.
struct Judge {
    config: Config,
    lookups: lookup::Settings,
    gap: Option<Gap>,
}

impl Judge {
    fn head(revisions: &Revisions, request: &Request<'_>) -> Result<Self> {
        Ok(Self {
            config: config::load(request.config.as_deref(), revisions.head())?,
            lookups: request.lookups.clone(),
            gap: None,
        })
    }

    fn base(policy: &Policy<'_>, revisions: &Revisions, request: &Request<'_>) -> Result<Self> {
        if let Some(change) = revisions.change() {
            config::validate_edit(&change.base, &change.head, policy.path)?;
        }
        let (config, gap) =
            config::of_policy(&policy.commit, policy.path, request.config.is_some())?;
        let mut lookups = request.lookups.clone();
        lookups.gate.policy = Some(policy.commit.clone());
        lookups.audit.trusts_base_only = true;
        Ok(Self {
            config,
            lookups,
            gap,
        })
    }
}

/// Says so if the base's configuration gives other errors or warnings.
fn hint(own: &Report, as_in_ci: &Report) {
    fn told(report: &Report) -> BTreeSet<(&str, Level)> {
        let new = report
            .with_status(Status::New)
            .filter(|finding| finding.level > Level::Note);
        new.map(|finding| (finding.fingerprint.as_str(), finding.level))
            .collect()
    }
    if told(own) != told(as_in_ci) || own.verdict != as_in_ci.verdict {
        let counts: Vec<_> = [Level::Error, Level::Warning]
            .into_iter()
            .filter(|level| as_in_ci.count(*level) > 0)
            .map(|level| count(as_in_ci.count(level), level.name()))
            .collect();
        let found = if counts.is_empty() {
            "no error or warning".to_owned()
        } else {
            counts.join(" and ")
        };
        log::warn(format!(
            "`skillwire ci` takes the configuration from the base, and would judge otherwise: {}, with {found}. \
             Add `--config-from base` to see that.",
            as_in_ci.verdict.name(),
        ));
    }
}

/// The `PATH` arguments as paths from the root. With none, the directory that the command runs in.
pub(crate) fn named_paths(
    workspace: &Workspace,
    revisions: &Revisions,
    arguments: &[PathBuf],
) -> Result<Vec<String>> {
    let here = [PathBuf::from(".")];
    let mut paths = BTreeSet::new();
    for argument in if arguments.is_empty() {
        &here
    } else {
        arguments
    } {
        let path = workspace.inside(argument)?;
        let each_side = || {
            std::iter::once(revisions.head()).chain(revisions.change().map(|change| &change.base))
        };
        if !each_side().any(|side| side.kind(&path).is_some() || side.exists(&path)) {
            let shown = if arguments.is_empty() {
                Path::new(&path)
            } else {
                argument
            }
            .display();
            return Err(Error::Usage(format!(
                "{shown} is not among the files to check. Check its spelling, and that git does not ignore it."
            )));
        }
        paths.extend(
            each_side()
                .filter_map(|side| side.resolve(&path).ok())
                .map(|real| real.path),
        );
        paths.insert(path);
    }
    Ok(if paths.contains("") {
        Vec::new()
    } else {
        paths.into_iter().collect()
    })
}
