//! `skillwire deps`.

use super::check::{Request, named_paths};
use crate::checks::deps;
use crate::config;
use crate::engine::analyse::{Analysis, Revisions, analyse};
use crate::model::approvals::Approvals;
use crate::model::error::Result;
use crate::model::report::Report;
use crate::model::unit::Kind;
use crate::repo::Workspace;

/// Audits the head of `request` whole.
pub(crate) fn audit(workspace: &Workspace, mut request: Request<'_>) -> Result<Report> {
    let revisions = Revisions::Full(
        request
            .head
            .map_or_else(|| workspace.working_tree(), |head| workspace.commit(head))?,
    );
    request.lookups.audit.wants_inventory = true;
    let analysis = Analysis {
        config: &config::load(request.config.as_deref(), revisions.head())?,
        paths: &named_paths(workspace, &revisions, request.paths)?,
        kinds: &[Kind::Manifest],
        lookups: &request.lookups,
        approvals: &Approvals::default(),
        fail_on: request.fail_on,
        for_sarif: request.for_sarif,
    };
    let mut report = analyse(&revisions, &analysis)?;
    report.dependencies = Some(deps::audit(&mut report));
    Ok(report)
}
