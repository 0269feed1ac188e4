//! The event that started the job, reduced to the commits and refs that it names.

use std::fs;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::runner::{required, variable};
use super::workflow_run::WorkflowRun;
use crate::model::error::{Error, Result};
use crate::text::digest::is_commit_id;
use crate::text::phrase;

const SUPPORTED: [&str; 8] = [
    "pull_request",
    "pull_request_target",
    "pull_request_review",
    "workflow_run",
    "push",
    "merge_group",
    "schedule",
    "workflow_dispatch",
];

/// What started the job.
pub(crate) enum Trigger {
    Event(Event),
    /// Another workflow's run. Only the API can say which pull requests that was for.
    Run(WorkflowRun),
}

impl Trigger {
    pub(crate) fn from_env() -> Result<Self> {
        match required("GITHUB_EVENT_NAME")?.as_str() {
            "workflow_run" => payload().map(Self::Run),
            name => Event::named(name).map(Self::Event),
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Event {
    PullRequest(PullRequest),
    Push(Push),
    MergeGroup {
        git_ref: String,
        base: String,
        head: String,
    },
    /// A run with nothing to compare against.
    Scan {
        git_ref: String,
        commit: String,
    },
    /// Nothing to check, for this reason.
    Idle(&'static str),
}

#[derive(Debug, Clone)]
pub(crate) struct PullRequest {
    pub(crate) number: u64,
    pub(crate) author: Option<String>,
    pub(crate) head: String,
    /// The commit that GitHub offers as its test merge. It may have been made from an older head.
    pub(crate) merge: Option<String>,
    pub(crate) base_branch: String,
    /// A commit of the base branch, often not its tip.
    pub(crate) base_hint: String,
    /// Why this run's token is likely to be read-only.
    pub(crate) read_only: Option<ReadOnly>,
    /// Whether this run follows the pull request's own, and itself belongs to the default branch.
    pub(crate) is_follow_up: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ReadOnly {
    Fork,
    Dependabot,
}

#[derive(Debug, Clone)]
pub(crate) struct Push {
    pub(crate) git_ref: String,
    /// The branch's earlier tip. A new branch and a tag have none.
    pub(crate) before: Option<String>,
    pub(crate) after: String,
    /// The default branch, unless that is what was pushed.
    pub(crate) trunk: Option<String>,
}

impl Event {
    /// The commits that a checkout step is likely to have left on disk.
    pub(crate) fn likely_checkouts(&self) -> Vec<String> {
        let head = if let Self::PullRequest(pull) = self {
            Some(pull.head.clone())
        } else {
            None
        };
        job_commit().into_iter().chain(head).collect()
    }

    fn named(name: &str) -> Result<Self> {
        match name {
            "pull_request" | "pull_request_review" => pull_request(payload()?, Some(job_commit()?)),
            // Here GITHUB_SHA and GITHUB_REF are the default branch's, and say nothing of the pull request.
            "pull_request_target" => pull_request(payload()?, None),
            "push" => push(payload()?),
            "merge_group" => {
                let Group {
                    head_ref,
                    base_sha,
                    head_sha,
                } = payload::<GroupPayload>()?.merge_group;
                Ok(Self::MergeGroup {
                    git_ref: head_ref,
                    base: base_sha.0,
                    head: head_sha.0,
                })
            }
            "schedule" | "workflow_dispatch" => Ok(Self::Scan {
                git_ref: required("GITHUB_REF")?,
                commit: job_commit()?,
            }),
            other => Err(Error::Usage(format!(
                "`skillwire ci` cannot tell what the event {} changed. It handles {}; on other events, run `skillwire check`.",
                phrase::code(other),
                phrase::list(SUPPORTED.map(phrase::code))
            ))),
        }
    }
}

fn pull_request(payload: PullPayload, merge: Option<String>) -> Result<Event> {
    let Pull {
        number,
        state,
        user,
        head,
        base,
    } = payload.pull_request;
    if state.as_deref() == Some("closed") || payload.action.as_deref() == Some("closed") {
        return Ok(Event::Idle("the pull request is closed"));
    }
    let author = user.map(|user| user.login);
    let read_only = if merge.is_some() && head.repo != base.repo {
        Some(ReadOnly::Fork)
    } else {
        (author.as_deref() == Some("dependabot[bot]")).then_some(ReadOnly::Dependabot)
    };
    let (head, base_branch, base_hint) = (head.sha.0, base.branch, base.sha.0);
    Ok(Event::PullRequest(PullRequest {
        number,
        author,
        head,
        merge,
        base_branch,
        base_hint,
        read_only,
        is_follow_up: false,
    }))
}

fn push(payload: PushPayload) -> Result<Event> {
    if payload.deleted || payload.after.is_zero() {
        return Ok(Event::Idle("the push deletes its ref"));
    }
    let branch = payload.git_ref.strip_prefix("refs/heads/");
    let before = (branch.is_some() && !payload.before.is_zero()).then_some(payload.before);
    let trunk = payload
        .repository
        .and_then(|repository| repository.default_branch);
    let trunk = trunk.filter(|trunk| Some(trunk.as_str()) != branch);
    // For an annotated tag, `after` is the tag and not its commit.
    let after = if branch.is_none() && variable("GITHUB_SHA").is_some() {
        job_commit()?
    } else {
        payload.after.0
    };
    Ok(Event::Push(Push {
        git_ref: payload.git_ref,
        before: before.map(|id| id.0),
        after,
        trunk,
    }))
}

fn job_commit() -> Result<String> {
    let id = CommitId::try_from(required("GITHUB_SHA")?);
    id.map(|id| id.0).map_err(|cause| {
        Error::Usage(format!(
            "GITHUB_SHA is wrong: {cause}. Leave it as the runner sets it."
        ))
    })
}

fn payload<T: DeserializeOwned>() -> Result<T> {
    let path = required("GITHUB_EVENT_PATH")?;
    let unusable = |cause: String| {
        Error::Usage(format!(
            "cannot read the event in {path}: {cause}. GITHUB_EVENT_PATH must name the JSON file of the event in GITHUB_EVENT_NAME."
        ))
    };
    let bytes = fs::read(&path).map_err(|error| unusable(error.to_string()))?;
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    serde_json::from_slice(json).map_err(|error| unusable(error.to_string()))
}

/// A full commit id, and so safe in a URL, an argument or a comment.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct CommitId(pub(super) String);

impl CommitId {
    fn is_zero(&self) -> bool {
        self.0.bytes().all(|byte| byte == b'0')
    }
}

impl TryFrom<String> for CommitId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if is_commit_id(&text) {
            Ok(Self(text.to_ascii_lowercase()))
        } else {
            Err(format!("{} is not a commit id", phrase::code(&text)))
        }
    }
}

#[derive(Debug, Deserialize)]
pub(crate) struct User {
    pub(crate) login: String,
}

#[derive(Deserialize)]
struct PullPayload {
    action: Option<String>,
    pull_request: Pull,
}

#[derive(Deserialize)]
struct Pull {
    number: u64,
    state: Option<String>,
    user: Option<User>,
    head: Side,
    base: Side,
}

#[derive(Deserialize)]
struct Side {
    #[serde(rename = "ref", default)]
    branch: String,
    sha: CommitId,
    /// Null once a fork is deleted.
    repo: Option<Repository>,
}

#[derive(Deserialize)]
struct Repository {
    id: Option<u64>,
    default_branch: Option<String>,
}

impl PartialEq for Repository {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

#[derive(Deserialize)]
struct PushPayload {
    #[serde(rename = "ref")]
    git_ref: String,
    before: CommitId,
    after: CommitId,
    #[serde(default)]
    deleted: bool,
    repository: Option<Repository>,
}

#[derive(Deserialize)]
struct GroupPayload {
    merge_group: Group,
}

#[derive(Deserialize)]
struct Group {
    head_ref: String,
    base_sha: CommitId,
    head_sha: CommitId,
}
