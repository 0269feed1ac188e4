//! From a `workflow_run` event to the pull requests that the earlier run was for.
//!
//! A fork controls what that run did, so its artifacts, outputs and verdict are never read. GitHub itself says which
//! head it ran on. For a fork the payload lists no pull request, and neither does `commits/SHA/pulls`, so the head is
//! sought among the open ones.

use serde::Deserialize;

use super::api::Api;
use super::error::ApiError;
use super::event::{CommitId, PullRequest, User};
use crate::text::digest::short;
use crate::text::phrase::code;

/// The events whose run has a pull request's head for its own. That of `pull_request_target` can have the base's.
const PULL_REQUEST_EVENTS: [&str; 3] = [
    "pull_request",
    "pull_request_review",
    "pull_request_review_comment",
];

/// The payload of the event.
#[derive(Deserialize)]
pub(crate) struct WorkflowRun {
    #[serde(rename = "workflow_run")]
    run: Run,
    repository: Option<Repository>,
}

#[derive(Deserialize)]
struct Run {
    event: String,
    conclusion: Option<String>,
    head_sha: CommitId,
    head_branch: Option<String>,
    /// Null once a fork is deleted.
    head_repository: Option<Repository>,
}

#[derive(Deserialize)]
struct Repository {
    id: u64,
    owner: Option<User>,
}

#[derive(Deserialize)]
struct OpenPull {
    number: u64,
    user: Option<User>,
    head: Side,
    base: Side,
    /// The test merge, once GitHub has made one.
    merge_commit_sha: Option<CommitId>,
}

#[derive(Deserialize)]
struct Side {
    #[serde(rename = "ref")]
    branch: String,
    sha: CommitId,
    repo: Option<Repository>,
}

/// What the search came to.
pub(crate) enum Found {
    /// Oldest first, and never empty. One branch can be offered to several bases, and a run does not say for which.
    Pulls(Vec<PullRequest>),
    /// Nothing to check, for this reason.
    Nothing(String),
}

impl WorkflowRun {
    pub(crate) fn pull_requests(&self, api: &Api) -> Result<Found, ApiError> {
        let run = &self.run;
        if !PULL_REQUEST_EVENTS.contains(&run.event.as_str()) {
            return Ok(Found::Nothing(format!(
                "the earlier run was started by {}, and not by a pull request's head",
                code(&run.event)
            )));
        }
        if run.conclusion.as_deref() == Some("action_required") {
            let reason = "the earlier run still awaits a maintainer's approval";
            return Ok(Found::Nothing(reason.to_owned()));
        }
        let mut pulls: Vec<OpenPull> = api.list(&api.route(format!("pulls?{}", self.query())))?;
        // The filter knows only an owner, who can have several forks.
        pulls.retain(|pull| self.may_be_from(&pull.head));
        let is_open = !pulls.is_empty() && self.head_repository().is_some();
        pulls.retain(|pull| pull.head.sha.0 == run.head_sha.0);
        pulls.sort_by_key(|pull| pull.number);
        pulls.dedup_by_key(|pull| pull.number);
        let head = short(&run.head_sha.0);
        Ok(if !pulls.is_empty() {
            Found::Pulls(pulls.into_iter().map(PullRequest::from).collect())
        } else if is_open {
            Found::Nothing(format!(
                "the head moved on from {head}, so a later run will review the pull request"
            ))
        } else {
            Found::Nothing(format!("no open pull request has the head {head}"))
        })
    }

    /// The repository that the head is in, if the run can be believed. The run of a review is reported to name the
    /// base repository for a fork's pull request too.
    fn head_repository(&self) -> Option<&Repository> {
        let named = self.run.head_repository.as_ref()?;
        let is_base = self
            .repository
            .as_ref()
            .is_none_or(|base| base.id == named.id);
        (self.run.event == "pull_request" || !is_base).then_some(named)
    }

    fn query(&self) -> String {
        let mut query = url::form_urlencoded::Serializer::new(String::new());
        query.append_pair("state", "open");
        let owner = self.head_repository().and_then(|head| head.owner.as_ref());
        if let (Some(owner), Some(branch)) = (owner, &self.run.head_branch) {
            query.append_pair("head", &format!("{}:{branch}", owner.login));
        }
        query.finish()
    }

    /// Whether `head` agrees with all that is known of the run's branch and repository.
    fn may_be_from(&self, head: &Side) -> bool {
        let branch = self.run.head_branch.as_ref();
        let id = head.repo.as_ref().map(|repository| repository.id);
        branch.is_none_or(|branch| *branch == head.branch)
            && self
                .head_repository()
                .is_none_or(|named| Some(named.id) == id)
    }
}

impl From<OpenPull> for PullRequest {
    fn from(pull: OpenPull) -> Self {
        Self {
            number: pull.number,
            author: pull.user.map(|user| user.login),
            head: pull.head.sha.0,
            // The pull request's own run judged the test merge, and the comments should agree with its verdict.
            merge: pull.merge_commit_sha.map(|merge| merge.0),
            base_branch: pull.base.branch,
            base_hint: pull.base.sha.0,
            read_only: None,
            is_follow_up: true,
        }
    }
}
