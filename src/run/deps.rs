//! `skillwire deps`.

use super::check::{Request, named_paths};
use super::{Analysis, Sides, analyse, configuration};
use crate::error::Result;
use crate::finding::Report;
use crate::formats::unit::Kind;
use crate::repo::Workspace;
use crate::report;
use crate::review::Review;

/// Audits the head of `request` whole.
pub(crate) fn audit(workspace: &Workspace, mut request: Request<'_>) -> Result<Report> {
    let sides = Sides::Full(
        request
            .head
            .map_or_else(|| workspace.working_tree(), |head| workspace.commit(head))?,
    );
    request.lookups.audit.wants_inventory = true;
    let analysis = Analysis {
        config: &configuration::load(request.config.as_deref(), sides.head())?,
        paths: &named_paths(workspace, &sides, request.paths)?,
        kinds: &[Kind::Manifest],
        lookups: &request.lookups,
        review: &Review::default(),
        fail_on: request.fail_on,
        for_sarif: request.for_sarif,
    };
    let mut report = analyse(&sides, &analysis)?;
    report.dependencies = Some(report::dependencies::audit(&mut report));
    Ok(report)
}
