//! Getting a result to its readers. Each channel that fails hands its findings to the next, and says why.

use std::collections::HashSet;

use super::api::Api;
use super::diff::Diff;
use super::error::ApiError;
use super::event::{PullRequest, ReadOnly};
use super::marker::{Kind, Marker, same_text};
use super::plan::{self, PlanInput};
use super::pulls::{self, Overtaken};
use super::review::Writer;
use super::runner::Runner;
use super::thread::Reader;
use super::upload::{self, NotUploaded, Target, Uploaded};
use crate::model::finding::{Finding, Level};
use crate::model::report::{Report, Verdict};
use crate::report::{markdown, sarif};
use crate::system::log;
use crate::text::phrase;

/// The families whose notes are news for a reviewer, where other notes are advice for the author.
const FOR_REVIEWERS: [&str; 3] = ["power", "tripwire", "gate"];

/// Which new errors and warnings a channel shows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Channel {
    /// Those that are not shown inline already
    #[default]
    Auto,
    /// Every one
    All,
    /// None
    None,
}

/// A pull request's result, as analysed and as its author sees it.
pub(crate) struct PullResult<'a> {
    pub(crate) pull: &'a PullRequest,
    /// With the lines of the commit that was analysed.
    pub(crate) report: &'a Report,
    /// With the lines of the head.
    pub(crate) on_head: &'a Report,
    /// The fingerprints of the findings whose line is not in the head.
    pub(crate) off_head: &'a HashSet<String>,
}

/// What reached GitHub.
#[derive(Debug, Default)]
pub(crate) struct Delivered {
    /// The fingerprints of the findings that an alert or a comment shows.
    pub(crate) inline: HashSet<String>,
    /// What went wrong. One that is to be expected, as on a fork, is a note.
    pub(crate) troubles: Vec<(Level, String)>,
}

#[derive(Debug, thiserror::Error)]
enum NotCommented {
    #[error(transparent)]
    Overtaken(#[from] Overtaken),
    #[error(transparent)]
    Api(#[from] ApiError),
}

pub(crate) struct Publisher<'a> {
    pub(crate) api: &'a Api,
    pub(crate) runner: &'a Runner,
    pub(crate) target: &'a Target,
    pub(crate) upload: bool,
    pub(crate) comments: Channel,
    pub(crate) delivered: Delivered,
}

impl Publisher<'_> {
    /// Delivers the full scan of a branch or tag.
    pub(crate) fn branch(mut self, report: &Report) -> Delivered {
        if self.upload && !self.target.is_queue() && self.has_token() {
            let alerts = self
                .send(report, None)
                .filter(|upload| upload.confirmed)
                .map_or(0, |u| u.alerts);
            let alerts = sarif::results(report).into_iter().take(alerts);
            self.delivered
                .inline
                .extend(alerts.map(|finding| finding.fingerprint.clone()));
        }
        self.delivered
    }

    pub(crate) fn pull_request(mut self, review: &PullResult) -> Delivered {
        if (self.upload || self.comments != Channel::None) && self.has_token() {
            let mut overtaken = self.upload_and_comment(review).err();
            // A merge takes the test merge's ref away, and the refusal that follows reads like a missing permission.
            if overtaken.is_none() && !self.delivered.troubles.is_empty() {
                overtaken = pulls::ensure_current(self.api, review.pull).err();
            }
            if let Some(overtaken) = overtaken {
                self.delivered.troubles = vec![(Level::Note, overtaken.to_string())];
            }
        }
        self.delivered
    }

    fn upload_and_comment(&mut self, review: &PullResult) -> Result<(), Overtaken> {
        let PullResult {
            pull,
            report,
            on_head,
            off_head,
        } = *review;
        let mut placed = on_head.worst_first();
        placed.retain(|finding| {
            finding.level > Level::Note && !off_head.contains(&finding.fingerprint)
        });
        // The list of files follows the current head, so the head is looked at after it.
        let diff = Diff::read(
            self.api,
            pull.number,
            &placed.iter().map(|f| f.path.as_str()).collect(),
        );
        pulls::ensure_current(self.api, pull)?;
        let upload = self
            .upload
            .then(|| self.send(report, pull.read_only))
            .flatten();
        let diff = diff.unwrap_or_else(|error| {
            self.refused(
                "cannot read the pull request's diff",
                &error,
                "pull-requests",
                None,
            );
            Diff::default()
        });
        let uploaded = sarif::results(report)
            .into_iter()
            .take(upload.map_or(0, |upload| upload.alerts));
        let uploaded: HashSet<_> = uploaded.map(|finding| &finding.fingerprint).collect();
        // A pull request shows an alert only on a line that it adds.
        let is_alert =
            |f: &Finding| uploaded.contains(&f.fingerprint) && diff.adds(&f.path, f.region.line);
        if upload.is_some_and(|upload| upload.confirmed) {
            let alerts = placed.iter().filter(|finding| is_alert(finding));
            self.delivered
                .inline
                .extend(alerts.map(|finding| finding.fingerprint.clone()));
        }
        let all = self.comments == Channel::All;
        let has_fix = |f: &Finding| {
            f.suggestion
                .as_ref()
                .is_some_and(|fix| diff.shows(&f.path, &plan::span(fix)))
        };
        let wants_comment =
            |f: &Finding| !off_head.contains(&f.fingerprint) && (all || !is_alert(f) || has_fix(f));
        if self.comments == Channel::None {
            return Ok(());
        }
        match self.comment(review, &diff, &wants_comment, upload) {
            Ok(()) => {}
            Err(NotCommented::Overtaken(overtaken)) => return Err(overtaken),
            Err(NotCommented::Api(error)) => self.refused(
                "cannot comment on the pull request",
                &error,
                "pull-requests",
                pull.read_only,
            ),
        }
        Ok(())
    }

    fn comment(
        &mut self,
        review: &PullResult,
        diff: &Diff,
        wants_comment: &dyn Fn(&Finding) -> bool,
        upload: Option<Uploaded>,
    ) -> Result<(), NotCommented> {
        let (api, pull, category) = (self.api, review.pull, self.target.category.as_str());
        let reader = Reader::new(
            api,
            pull.number,
            category,
            self.runner.token.as_deref().unwrap_or_default(),
        );
        let own_comments = &reader.all()?;
        let plan = PlanInput {
            report: review.on_head,
            head: &pull.head,
            category,
            diff,
            own_comments,
            wants_comment,
        }
        .plan();
        self.delivered.inline.extend(plan.kept);
        let has_summary = !own_comments.summaries.is_empty() || deserves_summary(review.report);
        let is_settled = plan.changes.is_empty()
            && plan.posts.is_empty()
            && match &own_comments.summaries[..] {
                [(_, text)] => same_text(text, &self.summary(review, upload)),
                _ => !has_summary,
            };
        if is_settled {
            return Ok(());
        }
        // Time has passed since the last look, above all in the wait for an upload.
        pulls::ensure_current(self.api, pull)?;
        let writer = Writer {
            api,
            pull,
            reader: &reader,
        };
        let (on_lines, on_files): (Vec<_>, Vec<_>) = plan
            .posts
            .into_iter()
            .partition(|post| post.lines.is_some());
        let inline = &mut self.delivered.inline;
        let mut write = || -> Result<(), ApiError> {
            for change in &plan.changes {
                writer.change(change)?;
            }
            writer.review(&on_lines)?;
            inline.extend(on_lines.iter().map(|post| post.fingerprint.clone()));
            for post in &on_files {
                writer.file_comment(post)?;
                inline.extend([post.fingerprint.clone()]);
            }
            Ok(())
        };
        match write() {
            Ok(()) => {}
            Err(error) if error.is_refusal() => return Err(error.into()),
            Err(error) => self.warn(format!("cannot write the review comments: {error}")),
        }
        if has_summary {
            writer.summary(&own_comments.summaries, &self.summary(review, upload))?;
        }
        Ok(())
    }

    fn summary(&self, review: &PullResult, upload: Option<Uploaded>) -> String {
        // The head is what the author has, and outlasts a test merge.
        let (report, commit) = match review.off_head.is_empty() {
            true => (review.on_head, &review.pull.head),
            false => (review.report, &self.target.commit),
        };
        let context = markdown::Context {
            is_inline: &|finding| self.delivered.inline.contains(&finding.fingerprint),
            blob_url: Some(&self.runner.blob_url(commit)),
            max_bytes: markdown::COMMENT_BYTES,
            category: &self.target.category,
            author: review.pull.author.as_deref(),
            remarks: &Vec::from_iter(upload.and_then(left_out)),
            ..Default::default()
        };
        Marker::new(&self.target.category, Kind::Summary)
            .above(&markdown::summary(report, &context))
    }

    fn send(&mut self, report: &Report, read_only: Option<ReadOnly>) -> Option<Uploaded> {
        const FAILED: &str = "nothing was uploaded to code scanning";
        match upload::send(self.api, report, self.target) {
            Ok(upload) => {
                log::info(format!(
                    "uploaded {} to {}",
                    phrase::count(upload.alerts, "result"),
                    self.target.git_ref
                ));
                self.delivered
                    .troubles
                    .extend(left_out(upload).map(|remark| (Level::Warning, remark)));
                if !upload.confirmed {
                    self.warn(
                        "code scanning took the upload, but has not confirmed that it is processed"
                            .into(),
                    );
                }
                return Some(upload);
            }
            Err(NotUploaded::Api(error)) if error.says("enabled") || error.says("archived") => {
                self.warn(format!(
                    "{FAILED}: {error}. Turn code scanning on, or set `upload-sarif: false`"
                ));
            }
            Err(NotUploaded::Api(error)) if error.may_have_landed() => {
                self.warn(format!(
                    "the upload to code scanning may not have arrived: {error}"
                ));
            }
            Err(NotUploaded::Api(error)) => {
                self.refused(FAILED, &error, "security-events", read_only)
            }
            Err(reason) => self.warn(format!("{FAILED}: {reason}")),
        }
        None
    }

    fn has_token(&mut self) -> bool {
        if self.runner.token.is_none() {
            self.warn(
                "GITHUB_TOKEN is not set, so nothing is uploaded or posted. Pass the `token` input"
                    .into(),
            );
        }
        self.runner.token.is_some()
    }

    fn refused(
        &mut self,
        what: &str,
        error: &ApiError,
        permission: &str,
        read_only: Option<ReadOnly>,
    ) {
        let grant = format!("Give the job `{permission}: write` under `permissions`");
        self.delivered.troubles.push(match read_only {
            _ if !error.is_refusal() => (Level::Warning, format!("{what}: {error}")),
            _ if error.status() == Some(401) => (
                Level::Warning,
                format!("{what}: {error}. Pass a valid `token`"),
            ),
            Some(ReadOnly::Fork) => (
                Level::Note,
                format!("{what}: {error}. A fork's run has a read-only token"),
            ),
            Some(ReadOnly::Dependabot) => (
                Level::Note,
                format!("{what}: {error}. Dependabot's token is read-only by default. {grant}"),
            ),
            None => (Level::Warning, format!("{what}: {error}. {grant}")),
        });
    }

    fn warn(&mut self, message: String) {
        self.delivered.troubles.push((Level::Warning, message));
    }
}

/// Whether the result is worth a notification. Advice alone is not.
fn deserves_summary(report: &Report) -> bool {
    let is_news = |finding: &&Finding| {
        let is_slight = finding.data.get("risk").is_some_and(|risk| risk == "low")
            && !matches!(finding.rule, "power/changed-script" | "power/new-reach");
        finding.level > Level::Note || (FOR_REVIEWERS.contains(&finding.family()) && !is_slight)
    };
    report.verdict != Verdict::Pass
        || !report.added_suppressions.is_empty()
        || report.worst_first().iter().any(is_news)
}

fn left_out(upload: Uploaded) -> Option<String> {
    let results = phrase::count(upload.dropped, "result");
    (upload.dropped > 0).then(|| {
        format!("the upload leaves out the least severe {results} to fit code scanning's limits")
    })
}
