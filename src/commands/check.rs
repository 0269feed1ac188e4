//! `skillwire check`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::checks::lookup;
use crate::config;
use crate::engine::analyse::{Analysis, Revisions, analyse};
use crate::engine::fix;
use crate::model::approvals::Approvals;
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::report::{FailOn, Report};
use crate::repo::Workspace;

pub(crate) struct Request<'a> {
    pub(crate) paths: &'a [PathBuf],
    pub(crate) base: Option<&'a str>,
    pub(crate) head: Option<&'a str>,
    pub(crate) staged: bool,
    pub(crate) fixing: Fixing,
    pub(crate) config: Option<PathBuf>,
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
    let analysis = Analysis {
        config: &config::load(request.config.as_deref(), revisions.head())?,
        paths: &named_paths(workspace, &revisions, request.paths)?,
        kinds: &[],
        lookups: &request.lookups,
        approvals: &Approvals::default(),
        fail_on: request.fail_on,
        for_sarif: request.for_sarif,
    };
    let report = analyse(&revisions, &analysis)?;
    let (report, preview) = match request.fixing {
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
    Ok(Checked { report, preview })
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
