//! From an event to the commits that are compared.

use std::path::Path;

use super::commit_source::CommitSource;
use crate::github::api::Api;
use crate::github::commits::{self, Comparison};
use crate::github::error::ApiError;
use crate::github::event::{PullRequest, Push};
use crate::model::error::{Error, Result};
use crate::repo::{Snapshot, Workspace};
use crate::system::log;
use crate::text::digest::short;
use crate::text::phrase;

pub(super) struct Commits {
    /// The ref that results for `head` belong to.
    pub(super) git_ref: String,
    pub(super) head: Snapshot,
    /// `None` if there is nothing to compare against.
    pub(super) base: Option<Snapshot>,
    /// The commit whose configuration judges the change.
    pub(super) policy: Snapshot,
    /// The pull request's own head, when `head` is a test merge.
    pub(super) unmerged: Option<Snapshot>,
}

pub(super) struct Finder<'a> {
    pub(super) source: &'a mut CommitSource,
    pub(super) api: &'a Api,
    pub(super) root: &'a Path,
}

impl Finder<'_> {
    pub(super) fn pull_request(&mut self, pull: &PullRequest) -> Result<Commits> {
        // The payload's base lags when its branch moves. The test merge's first parent does not.
        if let Some(merge) = &pull.merge
            && self.obtain_merge(merge, &pull.head)?
            && let [base, head] = &self.source.parents(merge)?[..]
            && *head == pull.head
        {
            let [unmerged, ..] = self.source.snapshots([head, base])?;
            let sides = self.between(&format!("refs/pull/{}/merge", pull.number), base, merge)?;
            return Ok(Commits {
                unmerged: Some(unmerged),
                ..sides
            });
        }
        let comparison = match commits::compare(self.api, &pull.base_branch, &pull.head) {
            Err(error) if error.status() == Some(404) => {
                commits::compare(self.api, &pull.base_hint, &pull.head)
            }
            outcome => outcome,
        };
        let comparison = comparison
            .or_else(|error| self.compare_locally(&pull.base_branch, &pull.head, &error))?;
        // The author chooses the merge base, so its configuration proves nothing.
        let tip = comparison.base_tip.as_ref().unwrap_or(&pull.base_hint);
        let [base, head, policy] =
            self.source
                .snapshots([&comparison.merge_base, &pull.head, tip])?;
        Ok(Commits {
            git_ref: format!("refs/pull/{}/head", pull.number),
            head,
            base: Some(base),
            policy,
            unmerged: None,
        })
    }

    /// A checkout of the head can do without the test merge.
    fn obtain_merge(&mut self, merge: &str, head: &str) -> Result<bool> {
        match self.source.obtain(&[merge]) {
            Err(error) if self.source.has(head) => {
                log::detail(error);
                log::info(
                    "GitHub's test merge commit cannot be fetched, so the head is checked without it",
                );
                Ok(false)
            }
            outcome => outcome,
        }
    }

    pub(super) fn push(&mut self, push: &Push) -> Result<Commits> {
        if let Some(before) = &push.before {
            if self.source.obtain(&[before, &push.after])? {
                return self.between(&push.git_ref, before, &push.after);
            }
            log::info(format!("the earlier tip {} is gone", short(before)));
        }
        let Some(trunk) = &push.trunk else {
            return self.whole(&push.git_ref, &push.after);
        };
        match commits::compare(self.api, trunk, &push.after) {
            Err(error) if error.status() == Some(404) => {
                log::info(format!(
                    "the push shares no history with {}, so all of it is new",
                    phrase::code(trunk)
                ));
                self.whole(&push.git_ref, &push.after)
            }
            outcome => {
                let comparison =
                    outcome.or_else(|error| self.compare_locally(trunk, &push.after, &error))?;
                self.between(&push.git_ref, &comparison.merge_base, &push.after)
            }
        }
    }

    pub(super) fn between(&mut self, git_ref: &str, base: &str, head: &str) -> Result<Commits> {
        let [base, head] = self.source.snapshots([base, head])?;
        Ok(Commits {
            git_ref: git_ref.to_owned(),
            head,
            policy: base.clone(),
            base: Some(base),
            unmerged: None,
        })
    }

    pub(super) fn whole(&mut self, git_ref: &str, commit: &str) -> Result<Commits> {
        Ok(Commits {
            base: None,
            ..self.between(git_ref, commit, commit)?
        })
    }

    /// What a clone with history can say when GitHub does not.
    fn compare_locally(&self, branch: &str, head: &str, error: &ApiError) -> Result<Comparison> {
        let local = Workspace::open(self.root).and_then(|workspace| {
            let tip = workspace.resolve(&format!("refs/remotes/origin/{branch}"))?;
            Ok(Comparison {
                merge_base: workspace.merge_base(&tip, head)?,
                base_tip: Some(tip),
            })
        });
        local.map_err(|_| {
            Error::Analysis(format!(
                "cannot find where {} branched from {}: {error}. Run the job again with `contents: read`, or \
                 check out with `fetch-depth: 0`.",
                short(head),
                phrase::code(branch)
            ))
        })
    }
}
