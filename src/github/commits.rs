//! How commits relate, for a checkout that has no history.

use serde::Deserialize;

use super::api::Api;
use super::error::ApiError;
use super::event::CommitId;
use crate::text::paths::in_url;

/// Where a head stands against a base.
#[derive(Debug, Clone)]
pub(crate) struct Comparison {
    /// The commit that the base names now.
    pub(crate) base_tip: Option<String>,
    pub(crate) merge_base: String,
}

/// `base` is a branch or a commit. GitHub answers 404 if it is unknown or the two share no history.
pub(crate) fn compare(api: &Api, base: &str, head: &str) -> Result<Comparison, ApiError> {
    #[derive(Deserialize)]
    struct Answer {
        base_commit: Option<Commit>,
        merge_base_commit: Commit,
    }
    #[derive(Deserialize)]
    struct Commit {
        sha: CommitId,
    }
    let answer: Answer =
        api.get(&api.route(format!("compare/{}...{head}?per_page=1", in_url(base))))?;
    Ok(Comparison {
        base_tip: answer.base_commit.map(|tip| tip.sha.0),
        merge_base: answer.merge_base_commit.sha.0,
    })
}
