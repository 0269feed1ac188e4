//! Judging a pull request again once its approvals are known. They are asked for only if something awaits one.

use std::collections::BTreeSet;

use crate::checks::settings::Config;
use crate::github::api::Api;
use crate::github::approvals;
use crate::github::event::PullRequest;
use crate::model::approvals::{AWAITED, Approvals};
use crate::model::error::Result;
use crate::model::finding::Status;
use crate::model::report::Report;

/// `report` was made with no approval. `judge` makes another under a review.
pub(super) fn judge_with_approvals(
    report: Report,
    config: &Config,
    (api, pull): (&Api, &PullRequest),
    judge: impl FnOnce(&Approvals) -> Result<Report>,
) -> Result<Report> {
    let wanted = awaited(&report, config);
    if wanted.is_empty() {
        return Ok(report);
    }
    let mut found = approvals::among(api, pull, &wanted);
    let mut report = if found.approving.is_empty() {
        report
    } else {
        judge(&Approvals::Open(found.approving))?
    };
    let doubts: Vec<_> = awaited(&report, config)
        .iter()
        .filter_map(|name| found.doubts.remove(name))
        .collect();
    report.gaps.extend(doubts);
    Ok(report)
}

/// The people and teams whose approval could change the report.
fn awaited(report: &Report, config: &Config) -> BTreeSet<String> {
    let of_findings = report
        .with_status(Status::New)
        .filter_map(|finding| finding.data.get(AWAITED)?.as_array());
    let has_refused_comment = report
        .added_suppressions
        .iter()
        .any(|comment| !comment.honoured);
    let of_comments = config
        .approvers
        .iter()
        .filter(|_| has_refused_comment)
        .map(String::as_str);
    of_findings
        .flatten()
        .filter_map(|name| name.as_str())
        .chain(of_comments)
        .map(crate::model::approvals::normal_name)
        .collect()
}
