//! A run that follows a pull request's own, with a token that can write. It analyses the pull request afresh.

use std::cmp::Reverse;

use super::{Checked, Request, check_event, idle};
use crate::github::api::Api;
use crate::github::error::ApiError;
use crate::github::event::Event;
use crate::github::runner::Runner;
use crate::github::workflow_run::{Found, WorkflowRun};
use crate::model::error::{Error, Result};
use crate::model::gap::Gap;
use crate::model::report::Verdict;
use crate::text::phrase::count;

/// How many pull requests with one head a run reviews.
const MOST_PULLS: usize = 10;

/// Reviews each pull request against its own base. The one that fares worst stands for the run.
pub(super) fn check(request: &Request<'_>, run: &WorkflowRun) -> Result<Checked> {
    let found = Api::new(&Runner::from_env()?).and_then(|api| run.pull_requests(&api));
    let pulls = match found.map_err(not_found)? {
        Found::Pulls(pulls) => pulls,
        Found::Nothing(reason) => return Ok(idle(&reason)),
    };
    let (mut results, mut gaps, mut first_error) = (Vec::new(), Vec::new(), None);
    if pulls.len() > MOST_PULLS {
        let reason = format!(
            "{} have this head, and only the oldest {MOST_PULLS} were reviewed",
            count(pulls.len(), "pull request")
        );
        gaps.push(Gap::lasting("pull-request", reason));
    }
    for pull in pulls.into_iter().take(MOST_PULLS) {
        let number = pull.number;
        match check_event(request, Event::PullRequest(pull)) {
            Ok(checked) => results.push(checked),
            Err(error) => {
                let reason = format!(
                    "pull request {number} has the same head, and was not reviewed: {error}"
                );
                gaps.push(Gap::lasting("pull-request", reason));
                first_error.get_or_insert(error);
            }
        }
    }
    results.sort_by_key(|checked| Reverse(gravity(checked.report.verdict)));
    let mut results = results.into_iter();
    let Some(mut worst) = results.next() else {
        return first_error.map_or_else(|| Ok(idle("no pull request is open")), Err);
    };
    worst.siblings = results.collect();
    worst.report.gaps.extend(gaps);
    worst.report.settle(request.fail_on);
    Ok(worst)
}

fn gravity(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Pass => 0,
        Verdict::Incomplete => 1,
        Verdict::Fail => 2,
    }
}

fn not_found(error: ApiError) -> Error {
    let remedy = if error.is_refusal() {
        "Give the job `pull-requests: write` under `permissions`"
    } else {
        "Run the job again"
    };
    Error::Analysis(format!(
        "cannot find the pull request of the earlier run: {error}. {remedy}."
    ))
}
