//! The comments that earlier runs left on a pull request.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use serde::Deserialize;

use super::api::Api;
use super::error::ApiError;
use super::event::User;
use super::marker::{Kind, Marker};

/// Who a job's own token acts as.
const JOB_LOGIN: &str = "github-actions[bot]";

/// Our comment on a finding.
#[derive(Debug, Clone)]
pub(super) struct Thread {
    pub(super) id: u64,
    pub(super) family: String,
    pub(super) fingerprint: String,
    pub(super) open: bool,
    pub(super) body: String,
    /// Where it stands now. `None` once its lines are edited: GitHub then takes it off the diff. One on
    /// a whole file counts as on its first line.
    pub(super) lines: Option<RangeInclusive<usize>>,
    pub(super) has_replies: bool,
}

/// Our comments in one category, oldest first.
#[derive(Debug, Default)]
pub(super) struct OwnComments {
    pub(super) threads: Vec<Thread>,
    /// Each summary's id and body. Only a race leaves more than one.
    pub(super) summaries: Vec<(u64, String)>,
    /// How many comments of other categories stand open.
    pub(super) open_elsewhere: usize,
}

#[derive(Deserialize)]
struct Comment {
    id: u64,
    body: Option<String>,
    user: Option<User>,
    in_reply_to_id: Option<u64>,
    start_line: Option<usize>,
    line: Option<usize>,
    subject_type: Option<String>,
}

/// Reads our comments on one pull request.
pub(super) struct Reader<'a> {
    api: &'a Api,
    number: u64,
    category: &'a str,
    /// Whether the token is an app's, as a job's own is.
    is_app: bool,
    viewer: std::cell::OnceCell<String>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(api: &'a Api, number: u64, category: &'a str, token: &str) -> Self {
        Self {
            api,
            number,
            category,
            is_app: token.starts_with("ghs_"),
            viewer: Default::default(),
        }
    }

    pub(super) fn all(&self) -> Result<OwnComments, ApiError> {
        Ok(OwnComments {
            summaries: self.summaries()?,
            ..self.threads()?
        })
    }

    pub(super) fn threads(&self) -> Result<OwnComments, ApiError> {
        let comments: Vec<Comment> = self
            .api
            .list(&self.api.route(format!("pulls/{}/comments", self.number)))?;
        let answered: HashSet<u64> = comments
            .iter()
            .filter_map(|comment| comment.in_reply_to_id)
            .collect();
        let mut own_comments = OwnComments::default();
        for (marker, comment) in self.ours(comments)? {
            let in_category = marker.is_for(self.category);
            let Kind::Finding {
                family,
                fingerprint,
                open,
            } = marker.kind
            else {
                continue;
            };
            if !in_category {
                own_comments.open_elsewhere += usize::from(open);
            } else if comment.in_reply_to_id.is_none() {
                let is_on_file = comment.subject_type.as_deref() == Some("file");
                let line = comment.line.or(is_on_file.then_some(1));
                own_comments.threads.push(Thread {
                    id: comment.id,
                    family,
                    fingerprint,
                    open,
                    body: comment.body.unwrap_or_default(),
                    lines: line.map(|line| comment.start_line.unwrap_or(line)..=line),
                    has_replies: answered.contains(&comment.id),
                });
            }
        }
        Ok(own_comments)
    }

    pub(super) fn summaries(&self) -> Result<Vec<(u64, String)>, ApiError> {
        let comments = self
            .api
            .list(&self.api.route(format!("issues/{}/comments", self.number)))?;
        let wanted = Marker::new(self.category, Kind::Summary);
        let summaries = self
            .ours(comments)?
            .into_iter()
            .filter(|(marker, _)| *marker == wanted);
        Ok(summaries
            .map(|(_, comment)| (comment.id, comment.body.unwrap_or_default()))
            .collect())
    }

    /// Anyone can paste a marker, so the author must match too.
    fn ours(&self, comments: Vec<Comment>) -> Result<Vec<(Marker, Comment)>, ApiError> {
        let mut ours = Vec::new();
        for comment in comments {
            if let (Some(marker), Some(user)) =
                (comment.body.as_deref().and_then(Marker::of), &comment.user)
                && self.is_us(&user.login)?
            {
                ours.push((marker, comment));
            }
        }
        ours.sort_by_key(|(_, comment)| comment.id);
        Ok(ours)
    }

    fn is_us(&self, login: &str) -> Result<bool, ApiError> {
        if self.viewer.get().is_none() {
            let viewer = match self.api.viewer() {
                // A wrong guess would post every comment again.
                Err(error) if error.is_transient() && login != JOB_LOGIN => return Err(error),
                answer => answer.ok().flatten(),
            };
            let _ = self
                .viewer
                .set(viewer.unwrap_or_else(|| JOB_LOGIN.to_owned()));
        }
        // GraphQL may leave off an app's `[bot]`, and a person may hold the name without it.
        let viewer = self.viewer.get().map_or(JOB_LOGIN, String::as_str);
        Ok(match login.strip_suffix("[bot]") {
            Some(app) => app == viewer.trim_end_matches("[bot]"),
            None => !self.is_app && login == viewer,
        })
    }
}
