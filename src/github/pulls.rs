//! Whether a pull request is still the one that a run has analysed.

use serde_json::Value;

use super::api::Api;
use super::event::PullRequest;
use crate::text::digest::short;

/// Why a run must leave its pull request alone.
#[derive(Debug, thiserror::Error)]
pub(super) enum Overtaken {
    #[error("the pull request was merged during the run, so it gets no review")]
    Merged,
    #[error("the pull request was closed during the run, so it gets no review")]
    Closed,
    /// A later run has taken over, whose alerts and comments this one would undo.
    #[error("the head moved from {from} to {to}, so the run for {to} will review the pull request")]
    Moved { from: String, to: String },
}

/// In doubt, as when GitHub does not answer, the pull request is current.
pub(super) fn ensure_current(api: &Api, pull: &PullRequest) -> Result<(), Overtaken> {
    let now: Value = api
        .get(&api.route(format!("pulls/{}", pull.number)))
        .unwrap_or_default();
    if now["merged"] == true {
        return Err(Overtaken::Merged);
    } else if now["state"] == "closed" {
        return Err(Overtaken::Closed);
    }
    match now["head"]["sha"].as_str() {
        Some(head) if head != pull.head => Err(Overtaken::Moved {
            from: short(&pull.head).to_owned(),
            to: short(head).to_owned(),
        }),
        _ => Ok(()),
    }
}
