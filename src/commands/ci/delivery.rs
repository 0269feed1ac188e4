//! Handing a result over: files and outputs first, then GitHub, then annotations for what it did not take.

use std::io;
use std::path::{Path, PathBuf};

use super::{Checked, Job};
use crate::github::deliver::{Channel, Delivered, Publisher, PullResult};
use crate::github::event::PullRequest;
use crate::github::runner;
use crate::github::upload::{self, NotUploaded};
use crate::model::error::Error;
use crate::model::finding::{Finding, Level};
use crate::model::report::Report;
use crate::report::{markdown, workflow};
use crate::system::{atomic, log};
use crate::text::json;
use crate::text::markdown::escape;
use crate::text::phrase::code;

pub(crate) struct Channels<'a> {
    pub(crate) sarif_file: Option<&'a Path>,
    pub(crate) upload: bool,
    pub(crate) comments: Channel,
    pub(crate) annotations: Channel,
}

impl Checked {
    /// The SARIF that may stand for the job's ref, if any may.
    pub(crate) fn sarif(&self) -> Option<Result<String, NotUploaded>> {
        self.job
            .as_ref()
            .map(|job| upload::file(job.whole.as_ref().unwrap_or(&self.report), &job.target))
    }

    /// Delivers everything, and gives the workflow commands that are left to print. Nothing here can fail the run.
    pub(crate) fn deliver(&self, channels: &Channels<'_>) -> String {
        let sarif = self.sarif();
        self.write_outputs(
            sarif.as_ref().and_then(|sarif| sarif.as_deref().ok()),
            channels.sarif_file,
        );
        // The results share one page, which the runner drops whole if it is too long.
        let page_bytes = markdown::STEP_SUMMARY_BYTES / (1 + self.siblings.len());
        let mut commands = self.publish(sarif, channels, page_bytes);
        for sibling in &self.siblings {
            commands += &sibling.publish(sibling.sarif(), channels, page_bytes);
        }
        commands
    }

    /// Sends this one result to GitHub and to the job's page.
    fn publish(
        &self,
        sarif: Option<Result<String, NotUploaded>>,
        channels: &Channels<'_>,
        page_bytes: usize,
    ) -> String {
        let (Some(job), Some(sarif)) = (&self.job, sarif) else {
            return String::new();
        };
        let delivered = match sarif {
            Ok(_) => job.send(&self.report, channels),
            Err(reason) => {
                let troubles = vec![(
                    Level::Warning,
                    format!("no SARIF is uploaded or written: {reason}"),
                )];
                Delivered {
                    troubles,
                    ..Delivered::default()
                }
            }
        };
        let remarks: Vec<_> = delivered
            .troubles
            .iter()
            .map(|(_, remark)| remark.clone())
            .collect();
        for (level, remark) in &delivered.troubles {
            match level {
                Level::Note => log::info(remark),
                _ => log::warn(remark),
            }
        }
        let context = markdown::Context {
            blob_url: Some(&job.runner.blob_url(&job.target.commit)),
            category: &job.target.category,
            author: job.pull.as_ref().and_then(|pull| pull.author.as_deref()),
            remarks: &remarks,
            max_bytes: page_bytes,
            ..Default::default()
        };
        runner::append(
            "GITHUB_STEP_SUMMARY",
            &(job.page_heading() + &markdown::page(&self.report, &context)),
        );
        job.annotations(&delivered, channels.annotations)
    }

    fn write_outputs(&self, sarif: Option<&str>, sarif_file: Option<&Path>) {
        let directory = results_directory();
        let write = |named: Option<&Path>, name: &str, text: &str| {
            let path = named.map_or_else(
                || directory.clone().map(|dir| dir.join(name)),
                |path| Ok(path.into()),
            );
            let written = path.and_then(|path| {
                let written = atomic::replace(&path, text.as_bytes())
                    .and_then(|()| std::path::absolute(&path));
                written.map_err(|error| format!("{}: {error}", path.display()))
            });
            written
                .inspect_err(|cause| log::warn(format!("cannot write {cause}")))
                .unwrap_or_default()
        };
        let sarif_file = sarif
            .map(|text| write(sarif_file, "skillwire.sarif", text))
            .unwrap_or_default();
        let json_file = write(None, "skillwire.json", &json::document(&self.report));
        let outputs = workflow::outputs(
            &self.report,
            &sarif_file.to_string_lossy(),
            &json_file.to_string_lossy(),
        );
        runner::append("GITHUB_OUTPUT", &outputs);
    }
}

impl Job {
    fn followed_pull(&self) -> Option<&PullRequest> {
        self.pull.as_ref().filter(|pull| pull.is_follow_up)
    }

    /// Nothing else on the page of a follow-up run says which pull request it is about.
    fn page_heading(&self) -> String {
        let Some(PullRequest { number, .. }) = self.followed_pull() else {
            return String::new();
        };
        let repository = self.runner.repository_url();
        format!("\n## [Pull request {number}]({repository}/pull/{number})\n\n")
    }

    fn send(&self, report: &Report, channels: &Channels<'_>) -> Delivered {
        let Self {
            runner,
            api,
            target,
            ..
        } = self;
        let (upload, comments) = (channels.upload, channels.comments);
        let publisher = Publisher {
            api,
            runner,
            target,
            upload,
            comments,
            delivered: Delivered::default(),
        };
        match &self.pull {
            Some(pull) => {
                let (on_head, off_head) = (&self.on_head.report, &self.on_head.missing);
                publisher.pull_request(&PullResult {
                    pull,
                    report,
                    on_head,
                    off_head,
                })
            }
            None => publisher.branch(self.whole.as_ref().unwrap_or(report)),
        }
    }

    /// GitHub shows the first ten of each level, so the reasons why the rest is missing come first.
    fn annotations(&self, delivered: &Delivered, channel: Channel) -> String {
        if channel == Channel::None {
            return String::new();
        }
        let report = &self.on_head.report;
        // A follow-up run's annotations land on the default branch's commit, whose lines are others.
        let is_fallback = |finding: &Finding| {
            self.followed_pull().is_none() && !delivered.inline.contains(&finding.fingerprint)
        };
        let is_wanted = |finding: &&Finding| {
            finding.level > Level::Note && (channel == Channel::All || is_fallback(finding))
        };
        let annotation =
            |finding: &Finding| match self.on_head.missing.contains(&finding.fingerprint) {
                true => workflow::notice(
                    finding.level,
                    &format!(
                        "Once merged, in {}: {}",
                        code(&finding.path),
                        finding.message
                    ),
                ),
                false => workflow::annotation(finding),
            };
        let troubles = delivered
            .troubles
            .iter()
            .map(|(level, remark)| workflow::notice(*level, remark));
        let findings = report
            .worst_first()
            .into_iter()
            .filter(is_wanted)
            .map(annotation);
        troubles
            .chain(findings)
            .chain(report.gaps.iter().map(workflow::gap))
            .collect()
    }
}

/// Puts why there is no verdict on the job's page, and gives the workflow command that says the same.
pub(crate) fn failure(error: &Error) -> String {
    let reason = error.to_string();
    runner::append(
        "GITHUB_STEP_SUMMARY",
        &format!(
            "### skillwire gave no verdict\n\nCause: {}\n",
            escape::inline(&reason)
        ),
    );
    workflow::notice(Level::Error, &reason)
}

/// A new directory, so that two invocations in one job keep their own files.
fn results_directory() -> Result<PathBuf, String> {
    let parent = runner::temp_dir();
    let made = std::fs::create_dir_all(&parent).and_then(|()| {
        tempfile::Builder::new()
            .prefix("skillwire-")
            .tempdir_in(&parent)
    });
    made.map(tempfile::TempDir::keep)
        .map_err(|error: io::Error| format!("in {}: {error}", parent.display()))
}
