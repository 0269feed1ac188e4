//! `skillwire deps`.

use std::path::{Path, PathBuf};

use super::check::named_paths;
use super::{Analysis, Sides, analyse, configuration};
use crate::error::Result;
use crate::finding::{FailOn, Report};
use crate::formats::unit::Kind;
use crate::repo::Workspace;
use crate::review::Review;
use crate::{lookup, report};

pub(crate) struct Request<'a> {
    pub(crate) paths: &'a [PathBuf],
    pub(crate) head: Option<&'a str>,
    pub(crate) config: Option<&'a Path>,
    pub(crate) lookups: lookup::Settings,
    pub(crate) fail_on: FailOn,
}

pub(crate) fn audit(workspace: &Workspace, mut request: Request<'_>) -> Result<Report> {
    let sides =
        Sides::Full(request.head.map_or_else(|| workspace.working_tree(), |head| workspace.commit(head))?);
    request.lookups.audit.wants_inventory = true;
    let analysis = Analysis {
        config: &configuration::load(request.config, sides.head())?,
        paths: &named_paths(workspace, &sides, request.paths)?,
        kinds: &[Kind::Manifest],
        lookups: &request.lookups,
        review: &Review::default(),
        fail_on: request.fail_on,
    };
    let mut report = analyse(&sides, &analysis)?;
    report.dependencies = Some(report::dependencies::audit(&mut report));
    Ok(report)
}
