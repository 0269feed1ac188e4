//! Uploading to code scanning. An upload is the whole truth about its ref: what it lacks is closed as fixed.

use std::io::Write;
use std::thread;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Deserialize;
use serde_json::json;

use super::api::Api;
use super::commits;
use super::error::ApiError;
use crate::model::report::{Mode, Report};
use crate::report::sarif;
use crate::system::net;
use crate::text::digest::short;
use crate::text::paths::in_url;

const MOST_RESULTS: usize = 25_000;
const MOST_GZIP_BYTES: usize = 10_000_000;
/// Code scanning accepts more, but keeps only this many.
const KEPT_RESULTS: usize = 5_000;
/// How often an upload that gets 413 is halved.
const HALVINGS: usize = 3;
/// The pauses before each look at an upload's status, in seconds.
const POLLS: [u64; 3] = [2, 7, 21];

/// Where results belong.
#[derive(Debug, Clone)]
pub(crate) struct Target {
    pub(crate) git_ref: String,
    pub(crate) commit: String,
    pub(crate) category: String,
}

impl Target {
    fn is_pull_request(&self) -> bool {
        self.git_ref.starts_with("refs/pull/")
    }

    /// A merge queue's ref is gone before its upload is processed.
    pub(crate) fn is_queue(&self) -> bool {
        self.git_ref.starts_with("refs/heads/gh-readonly-queue/")
    }

    /// Whether people read the ref's alerts as its true state, so that only a whole result may go there.
    pub(crate) fn is_lasting(&self) -> bool {
        !self.is_pull_request() && !self.is_queue()
    }
}

/// An upload that GitHub took.
#[derive(Debug, Clone, Copy)]
pub(super) struct Uploaded {
    /// How many of [`sarif::results`] become alerts.
    pub(super) alerts: usize,
    /// How many of them were left out to fit.
    pub(super) dropped: usize,
    /// False if it was still being processed at the last look.
    pub(super) confirmed: bool,
}

#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum NotUploaded {
    #[error("a result for changed files alone would close the other alerts of the ref")]
    Partial,
    #[error("the scan is incomplete, and would close the alerts that it could not check")]
    Incomplete,
    #[error(
        "the results exceed code scanning's limits, and uploading only some would close alerts that are still valid"
    )]
    TooLarge,
    #[error("the branch already has results for the later commit {}", short(.0))]
    Superseded(String),
    #[error("code scanning could not process it: {0}")]
    Rejected(String),
    #[error(transparent)]
    Api(#[from] ApiError),
}

/// The one rule on what may stand for a ref, in an upload or in a file that a later step may upload.
fn permit(report: &Report, target: &Target) -> Result<(), NotUploaded> {
    match report.scope.mode {
        _ if !target.is_lasting() => Ok(()),
        Mode::Diff => Err(NotUploaded::Partial),
        Mode::Full if report.has_transient_gap() => Err(NotUploaded::Incomplete),
        Mode::Full => Ok(()),
    }
}

/// The text of the SARIF file.
pub(crate) fn file(report: &Report, target: &Target) -> Result<String, NotUploaded> {
    permit(report, target)?;
    Ok(match Packed::fitting(report, target, usize::MAX) {
        Ok(packed) => packed.text,
        Err(_) => sarif::render(report, &target.category, None),
    })
}

pub(super) fn send(api: &Api, report: &Report, target: &Target) -> Result<Uploaded, NotUploaded> {
    permit(report, target)?;
    let mut packed = Packed::fitting(report, target, usize::MAX)?;
    if let Some(later) = later_analysis(api, target) {
        return Err(NotUploaded::Superseded(later));
    }
    let mut halvings = 0;
    let receipt = loop {
        let body = json!({
            "commit_sha": target.commit,
            "ref": target.git_ref,
            "sarif": BASE64_STANDARD.encode(&packed.gzip),
            "tool_name": report.tool.name,
        });
        // An upload shows in no list until it is processed, so one that may have arrived is not sent again.
        let landed = |error: &ApiError| Err(error.clone());
        match api.create(&api.route("code-scanning/sarifs"), &body, landed) {
            Err(error)
                if error.status() == Some(413) && halvings < HALVINGS && packed.results > 1 =>
            {
                halvings += 1;
                packed = Packed::fitting(report, target, packed.results / 2)?;
            }
            outcome => break outcome?.unwrap_or_default(),
        }
    };
    let confirmed = match receipt["id"].as_str() {
        Some(id) => processed(api, id)?,
        None => false,
    };
    let dropped = sarif::results(report).len() - packed.results;
    Ok(Uploaded {
        alerts: packed.results.min(KEPT_RESULTS),
        dropped,
        confirmed,
    })
}

struct Packed {
    text: String,
    gzip: Vec<u8>,
    results: usize,
}

impl Packed {
    /// At most `most` results, and fewer if the limits demand it. A lasting ref gets all or none.
    fn fitting(report: &Report, target: &Target, most: usize) -> Result<Self, NotUploaded> {
        let all = sarif::results(report).len();
        let mut results = all.min(most).min(MOST_RESULTS);
        while results == all || (results > 0 && !target.is_lasting()) {
            let text = sarif::render(report, &target.category, Some(results));
            let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
            let gzip = encoder
                .write_all(text.as_bytes())
                .and_then(|()| encoder.finish());
            match gzip.ok().filter(|gzip| gzip.len() <= MOST_GZIP_BYTES) {
                Some(gzip) => {
                    return Ok(Self {
                        text,
                        gzip,
                        results,
                    });
                }
                None if results == 0 => break,
                None => results /= 2,
            }
        }
        Err(NotUploaded::TooLarge)
    }
}

/// Whether processing was seen to finish. GitHub answers 404 until it starts.
fn processed(api: &Api, id: &str) -> Result<bool, NotUploaded> {
    #[derive(Deserialize)]
    struct Progress {
        processing_status: Option<String>,
        errors: Option<Vec<String>>,
    }
    let route = api.route(format!("code-scanning/sarifs/{}", in_url(id)));
    for seconds in POLLS {
        thread::sleep(net::scaled(Duration::from_secs(seconds)));
        match api.get::<Progress>(&route) {
            Ok(progress) => match progress.processing_status.as_deref() {
                Some("complete") => return Ok(true),
                Some("failed") => {
                    return Err(NotUploaded::Rejected(
                        progress.errors.unwrap_or_default().join("; "),
                    ));
                }
                _ => {}
            },
            Err(error) if error.status() == Some(404) => {}
            Err(_) => break,
        }
    }
    Ok(false)
}

/// The later commit whose results a slow or repeated run would overwrite. In doubt there is none.
fn later_analysis(api: &Api, target: &Target) -> Option<String> {
    #[derive(Deserialize)]
    struct Analysis {
        commit_sha: super::event::CommitId,
        category: Option<String>,
    }
    let branch = target.git_ref.strip_prefix("refs/heads/")?;
    commits::compare(api, branch, &target.commit)
        .ok()?
        .base_tip
        .filter(|tip| *tip != target.commit)?;
    let query = format!(
        "ref={}&tool_name=skillwire&per_page=100",
        in_url(&target.git_ref)
    );
    let newest_first: Vec<Analysis> = api
        .get(&api.route(format!("code-scanning/analyses?{query}")))
        .ok()?;
    let ours = |analysis: &Analysis| {
        analysis
            .category
            .as_deref()
            .map(|name| name.trim_end_matches('/'))
            == Some(&target.category)
    };
    let latest = newest_first.into_iter().find(ours)?.commit_sha.0;
    (commits::compare(api, &latest, &target.commit)
        .ok()?
        .merge_base
        != latest)
        .then_some(latest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::finding::{Finding, Level, Status};
    use crate::model::report::Scope;
    use crate::syntax::source::Region;

    fn target(git_ref: &str) -> Target {
        Target {
            git_ref: git_ref.into(),
            commit: String::new(),
            category: String::new(),
        }
    }

    #[test]
    fn a_diff_may_stand_for_a_pull_request_and_for_no_other_lasting_ref() {
        let report = Report::new(Scope {
            mode: Mode::Diff,
            base: None,
            head: None,
        });
        let permitted = |git_ref| permit(&report, &target(git_ref)).is_ok();
        assert!(permitted("refs/pull/7/merge") && permitted("refs/pull/7/head"));
        assert!(
            !["refs/heads/main", "refs/tags/v1", "refs/heads/refs/pull/7"]
                .into_iter()
                .any(permitted)
        );
    }

    fn finding() -> Finding {
        Finding {
            rule: "skill/missing-name",
            level: Level::Error,
            status: Status::New,
            path: "SKILL.md".into(),
            region: Region::FILE,
            unit: None,
            fingerprint: String::new(),
            message: String::new(),
            help: None,
            data: Default::default(),
            fix: None,
            excerpt: None,
            suggestion: None,
            likeness: None,
            places: Vec::new(),
        }
    }

    #[test]
    fn past_10_mb_packed_a_pull_request_keeps_its_worst_and_a_branch_gets_none() {
        let mut random = fastrand::Rng::with_seed(1);
        // SARIF cuts a long message, but holds a fingerprint whole.
        let mut noisy = |level| {
            let fingerprint = std::iter::repeat_with(|| random.alphanumeric())
                .take(3_500_000)
                .collect();
            Finding {
                level,
                fingerprint,
                ..finding()
            }
        };
        let mut report = Report::new(Scope {
            mode: Mode::Full,
            base: None,
            head: None,
        });
        report.findings = vec![
            noisy(Level::Warning),
            noisy(Level::Warning),
            noisy(Level::Warning),
            noisy(Level::Error),
        ];
        let packed = |git_ref| Packed::fitting(&report, &target(git_ref), usize::MAX);
        assert!(matches!(
            packed("refs/heads/main"),
            Err(NotUploaded::TooLarge)
        ));
        let cut = packed("refs/pull/7/merge").unwrap();
        assert!(cut.results == 2 && cut.gzip.len() <= 10_000_000);
        assert!(cut.text.contains(&report.findings[3].fingerprint[..100]));
    }

    #[test]
    fn past_25_000_results_a_pull_request_is_cut_and_a_branch_gets_none() {
        let mut report = Report::new(Scope {
            mode: Mode::Full,
            base: None,
            head: None,
        });
        report.findings = vec![finding(); 25_001];
        let packed = |git_ref| {
            Packed::fitting(&report, &target(git_ref), usize::MAX).map(|packed| packed.results)
        };
        assert!(matches!(
            packed("refs/heads/main"),
            Err(NotUploaded::TooLarge)
        ));
        assert!(matches!(packed("refs/pull/7/merge"), Ok(25_000)));
    }
}
