//! Writing to a pull request: the review, the earlier comments, and the one summary.

use serde_json::{Value, json};

use super::api::Api;
use super::error::ApiError;
use super::event::PullRequest;
use super::plan::{Change, Post};
use super::thread::Reader;
use crate::text::digest::short;

pub(super) struct Writer<'a> {
    pub(super) api: &'a Api,
    pub(super) pull: &'a PullRequest,
    pub(super) reader: &'a Reader<'a>,
}

impl Writer<'_> {
    pub(super) fn change(&self, change: &Change) -> Result<(), ApiError> {
        let route = |id| self.api.route(format!("pulls/comments/{id}"));
        match change {
            Change::Delete(id) => self.api.delete(&route(id)),
            Change::Edit(id, body) => match self.api.patch(&route(id), &json!({"body": body})) {
                Err(error) if error.status() == Some(404) => Ok(()),
                outcome => outcome,
            },
        }
    }

    /// Posts all of `posts` as one review, so that people get one notification.
    pub(super) fn review(&self, posts: &[Post]) -> Result<(), ApiError> {
        let Some(first) = posts.first() else {
            return Ok(());
        };
        // A review can never be deleted, so its body says nothing that could become untrue.
        let review = json!({
            "commit_id": self.pull.head,
            "event": "COMMENT",
            "body": format!("skillwire reviewed {}.", short(&self.pull.head)),
            "comments": posts.iter().map(comment).collect::<Vec<_>>(),
        });
        let landed = |_: &ApiError| {
            let threads = self.reader.threads()?.threads;
            Ok(threads
                .iter()
                .any(|thread| thread.open && thread.fingerprint == first.fingerprint))
        };
        self.api
            .create(
                &self
                    .api
                    .route(format!("pulls/{}/reviews", self.pull.number)),
                &review,
                landed,
            )
            .map(drop)
    }

    /// Leaves one summary with `body`, given those that are there.
    pub(super) fn summary(&self, earlier: &[(u64, String)], body: &str) -> Result<(), ApiError> {
        let route = |id| self.api.route(format!("issues/comments/{id}"));
        let comment = json!({"body": body});
        let Some(((id, text), doubles)) = earlier.split_first() else {
            let route = self
                .api
                .route(format!("issues/{}/comments", self.pull.number));
            return self
                .api
                .create(&route, &comment, |_| {
                    Ok(!self.reader.summaries()?.is_empty())
                })
                .map(drop);
        };
        if !super::marker::same_text(text, body) {
            match self.api.patch(&route(id), &comment) {
                // Someone deleted it during the run.
                Err(error)
                    if error.status() == Some(404) && self.reader.summaries()?.is_empty() =>
                {
                    return self.summary(&[], body);
                }
                outcome => outcome?,
            }
        }
        for (id, _) in doubles {
            self.api.delete(&route(id))?;
        }
        Ok(())
    }
}

fn comment(post: &Post) -> Value {
    let mut comment =
        json!({"path": post.path, "body": post.body, "line": post.lines.end(), "side": "RIGHT"});
    if post.lines.start() < post.lines.end() {
        comment["start_line"] = json!(post.lines.start());
        comment["start_side"] = json!("RIGHT");
    }
    comment
}
