//! Reviews and both kinds of comment.

use serde_json::{Value, json};

use super::origin::hunks;
use super::{State, refusal};
use crate::support::server::{Request, Response};

const BODY_CHARS: usize = 65_536;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Comment {
    pub(crate) id: u64,
    pub(crate) author: String,
    pub(crate) body: String,
    pub(crate) path: String,
    pub(crate) start_line: Option<usize>,
    /// It follows its line through pushes, and is `None` once that is edited.
    pub(crate) line: Option<usize>,
    pub(crate) reply_to: Option<u64>,
    pub(crate) is_on_file: bool,
}

impl From<&Comment> for Value {
    fn from(comment: &Comment) -> Self {
        let Comment {
            id,
            author,
            body,
            path,
            start_line,
            line,
            reply_to,
            is_on_file,
        } = comment;
        json!({"id": id, "user": {"login": author}, "body": body, "path": path,
               "start_line": start_line, "line": line, "in_reply_to_id": reply_to,
               "subject_type": if *is_on_file { "file" } else { "line" }})
    }
}

impl State {
    /// Our review comments that a reader takes for open.
    pub(crate) fn open_comments(&self) -> Vec<Comment> {
        let is_open =
            |c: &&Comment| c.author == self.viewer && c.body.starts_with("<!-- skillwire open ");
        self.inline.iter().filter(is_open).cloned().collect()
    }

    /// The one comment on the conversation that the token wrote.
    pub(crate) fn summary(&self) -> String {
        let ours: Vec<_> = self
            .conversation
            .iter()
            .filter(|comment| comment.author == self.viewer)
            .collect();
        assert_eq!(ours.len(), 1, "{ours:#?}");
        ours[0].body.clone()
    }

    /// Someone comments on the conversation.
    pub(crate) fn say(&mut self, author: &str, body: &str) -> u64 {
        let id = self.next_id();
        self.conversation.push(Comment {
            id,
            author: author.into(),
            body: body.into(),
            ..Comment::default()
        });
        id
    }

    /// Someone writes on the diff.
    pub(crate) fn add_inline(&mut self, comment: Comment) {
        let id = self.next_id();
        self.inline.push(Comment { id, ..comment });
    }

    pub(crate) fn reply(&mut self, to: &Comment, body: &str) {
        self.add_inline(Comment {
            author: "ada".into(),
            body: body.into(),
            reply_to: Some(to.id),
            ..to.clone()
        });
    }

    pub(super) fn move_head(&mut self, head: String) {
        for comment in &mut self.inline {
            let follow =
                |line: Option<usize>| self.origin.follow(&self.head, &head, &comment.path, line?);
            (comment.start_line, comment.line) = (follow(comment.start_line), follow(comment.line));
        }
        self.head = head;
    }

    pub(super) fn listed_reviews(&self) -> Vec<Value> {
        let listed = |(id, review): (usize, &Value)| json!({"id": id, "user": {"login": self.viewer}, "state": "COMMENTED", "commit_id": review["commit_id"]});
        self.reviews.iter().enumerate().map(listed).collect()
    }

    /// One bad anchor fails the whole review, and the answer does not say which.
    pub(super) fn review(&mut self, review: Value) -> Response {
        let commit = review["commit_id"].as_str().unwrap_or(&self.head);
        let is_in_pull = self
            .origin
            .git(&["merge-base", "--is-ancestor", commit, &self.head])
            .is_some();
        if review["event"] != "COMMENT" || !is_body(&review["body"]) || !is_in_pull {
            return invalid("The review is not valid");
        }
        let files = self.origin.files(commit);
        let drafts = review["comments"].as_array().into_iter().flatten();
        let Some(comments) = drafts
            .map(|draft| self.anchored(draft, &files))
            .collect::<Option<Vec<_>>>()
        else {
            return invalid("Line could not be resolved");
        };
        comments
            .into_iter()
            .for_each(|comment| self.add_inline(comment));
        self.reviews.push(review);
        Response::json(200, &json!({"id": self.next_id()}))
    }

    pub(super) fn comment_on_file(&mut self, draft: &Value) -> Response {
        let files = self.origin.files(&self.head);
        let is_in_pull = files.iter().any(|file| file["filename"] == draft["path"]);
        let is_whole = draft["subject_type"] == "file" && draft["line"].is_null();
        if !is_in_pull || !is_whole || draft["commit_id"] != *self.head || !is_body(&draft["body"])
        {
            return invalid("The comment is not valid");
        }
        self.add_inline(Comment {
            author: self.viewer.clone(),
            body: body(draft),
            path: draft["path"].as_str().unwrap().to_owned(),
            is_on_file: true,
            ..Comment::default()
        });
        Response::json(201, &self.inline.last().unwrap().into())
    }

    fn anchored(&self, draft: &Value, files: &[Value]) -> Option<Comment> {
        let file = files
            .iter()
            .find(|file| file["filename"] == draft["path"])?;
        let number = |key: &str| draft[key].as_u64().map(|line| line as usize);
        let (start_line, line) = (number("start_line"), number("line")?);
        let first = start_line.unwrap_or(line);
        let in_hunk = hunks(file["patch"].as_str()?)
            .iter()
            .any(|(_, new)| new.contains(&first) && new.contains(&line));
        let is_range =
            start_line.is_none_or(|start| start < line && draft["start_side"] == "RIGHT");
        (in_hunk && is_range && draft["side"] == "RIGHT" && is_body(&draft["body"])).then(|| {
            Comment {
                author: self.viewer.clone(),
                body: body(draft),
                path: draft["path"].as_str().unwrap().to_owned(),
                start_line,
                line: Some(line),
                ..Comment::default()
            }
        })
    }

    pub(super) fn converse(&mut self, comment: &Value) -> Response {
        if !is_body(&comment["body"]) {
            return invalid("Body is missing or too long");
        }
        Response::json(
            201,
            &json!({"id": self.say(&self.viewer.clone(), &body(comment))}),
        )
    }

    /// A token that may write can edit or delete anyone's comment.
    pub(super) fn alter(&mut self, kind: &str, id: &str, request: &Request) -> Response {
        let comments = if kind == "pulls" {
            &mut self.inline
        } else {
            &mut self.conversation
        };
        let Some(at) = comments
            .iter()
            .position(|comment| comment.id.to_string() == id)
        else {
            return refusal(404, "Not Found");
        };
        if request.method == "DELETE" {
            // The worst that GitHub could do is to take the replies with it.
            let id = comments.remove(at).id;
            comments.retain(|comment| comment.reply_to != Some(id));
            Response::new(204, "")
        } else if is_body(&request.json()["body"]) {
            comments[at].body = body(&request.json());
            Response::json(200, &(&comments[at]).into())
        } else {
            invalid("Body is missing or too long")
        }
    }
}

fn is_body(body: &Value) -> bool {
    body.as_str()
        .is_some_and(|text| (1..=BODY_CHARS).contains(&text.chars().count()))
}

fn body(comment: &Value) -> String {
    comment["body"].as_str().unwrap().trim_end().to_owned()
}

fn invalid(reason: &str) -> Response {
    Response::json(
        422,
        &json!({"message": "Unprocessable Entity", "errors": [reason]}),
    )
}
