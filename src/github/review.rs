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

    /// Posts all of `posts`, which stand on lines, as one review, so that people get one notification.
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
        self.create("reviews", &review, first)
    }

    /// A review cannot hold a comment on a whole file.
    pub(super) fn file_comment(&self, post: &Post) -> Result<(), ApiError> {
        let mut comment = comment(post);
        comment["commit_id"] = json!(self.pull.head);
        self.create("comments", &comment, post)
    }

    /// If no answer comes, `first` tells whether the request landed.
    fn create(&self, collection: &str, body: &Value, first: &Post) -> Result<(), ApiError> {
        let landed = |_: &ApiError| {
            let threads = self.reader.threads()?.threads;
            Ok(threads
                .iter()
                .any(|thread| thread.open && thread.fingerprint == first.fingerprint))
        };
        let route = self
            .api
            .route(format!("pulls/{}/{collection}", self.pull.number));
        self.api.create(&route, body, landed).map(drop)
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
    let mut comment = json!({"path": post.path, "body": post.body});
    let Some(lines) = &post.lines else {
        comment["subject_type"] = json!("file");
        return comment;
    };
    comment["line"] = json!(lines.end());
    comment["side"] = json!("RIGHT");
    if lines.start() < lines.end() {
        comment["start_line"] = json!(lines.start());
        comment["start_side"] = json!("RIGHT");
    }
    comment
}
