//! Deciding which review comments to post, edit and retire. Nothing here does I/O.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use super::diff::Diff;
use super::marker::{Kind, Marker, same_text};
use super::thread::{OwnComments, Thread};
use crate::model::finding::{Finding, Level, Status};
use crate::model::fix::Suggestion;
use crate::model::report::Report;
use crate::report::markdown;
use crate::text::digest::short;

/// The most comments that stand open on one pull request.
const MOST_OPEN: usize = 30;
/// The most comments on whole files that one run posts. Each is a request and a notification of its own.
const MOST_ON_FILES: usize = 10;

/// The families whose findings an outage can hide.
const LOOKED_UP: [&str; 3] = ["deps", "drift", "tripwire"];

pub(super) struct PlanInput<'a> {
    /// With the lines of the head.
    pub(super) report: &'a Report,
    pub(super) head: &'a str,
    pub(super) category: &'a str,
    pub(super) diff: &'a Diff,
    pub(super) own_comments: &'a OwnComments,
    /// Whether a finding that has no comment yet should get one.
    pub(super) wants_comment: &'a dyn Fn(&Finding) -> bool,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Plan {
    /// Changes to earlier comments. Those that close one come first, to make room.
    pub(super) changes: Vec<Change>,
    pub(super) posts: Vec<Post>,
    /// The fingerprints of the findings whose earlier comment is still on the diff.
    pub(super) kept: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Change {
    Delete(u64),
    Edit(u64, String),
}

#[derive(Debug, PartialEq)]
pub(super) struct Post {
    pub(super) fingerprint: String,
    pub(super) path: String,
    /// `None` for a comment on the whole file.
    pub(super) lines: Option<RangeInclusive<usize>>,
    pub(super) body: String,
}

/// A finding's call on one of the open places.
enum Claim<'a> {
    Keep(&'a Thread),
    Post(Post),
}

impl PlanInput<'_> {
    pub(super) fn plan(&self) -> Plan {
        let mut threads = self.thread_of_each_finding();
        let mut claims = Vec::new();
        let mut seen = HashSet::new();
        for finding in self.report.worst_first() {
            if finding.level > Level::Note && seen.insert(&finding.fingerprint) {
                let claim = self.claim(finding, threads.remove(finding.fingerprint.as_str()));
                claims.extend(claim.map(|claim| (finding, claim)));
            }
        }
        // A conversation keeps its place. Otherwise an error displaces a warning, and never its equal.
        claims.sort_by_key(|(finding, claim)| {
            let open = match claim {
                Claim::Keep(thread) if thread.open => Some(thread),
                _ => None,
            };
            Reverse((
                open.is_some_and(|thread| thread.has_replies),
                finding.level,
                open.is_some(),
            ))
        });
        // A wizard's twenty prompts have one cause, and their help counts them.
        let mut raised = HashSet::new();
        claims.retain(|(finding, claim)| {
            finding.family() != "script"
                || raised.insert((finding.rule, &finding.path))
                || matches!(claim, Claim::Keep(thread) if thread.open)
        });
        let mut on_files = 0;
        claims.retain(|(_, claim)| {
            let is_on_a_file = matches!(claim, Claim::Post(Post { lines: None, .. }));
            on_files += usize::from(is_on_a_file);
            !is_on_a_file || on_files <= MOST_ON_FILES
        });
        let mut staying: HashSet<u64> = threads
            .values()
            .filter(|thread| self.may_be_hidden(thread))
            .map(|thread| thread.id)
            .collect();
        claims.truncate(MOST_OPEN.saturating_sub(self.own_comments.open_elsewhere + staying.len()));

        let mut plan = Plan::default();
        let mut edits = Vec::new();
        for (finding, claim) in claims {
            match claim {
                Claim::Post(post) => plan.posts.push(post),
                Claim::Keep(thread) => {
                    staying.insert(thread.id);
                    edits.extend(self.refresh(thread, finding));
                    plan.kept
                        .extend(thread.lines.as_ref().map(|_| finding.fingerprint.clone()));
                }
            }
        }
        let leaving = self
            .own_comments
            .threads
            .iter()
            .filter(|thread| thread.open && !staying.contains(&thread.id));
        plan.changes = leaving
            .map(|thread| self.retire(thread))
            .chain(edits)
            .collect();
        plan
    }

    /// Of several for one finding, the open one that people answered, and then the oldest.
    fn thread_of_each_finding(&self) -> HashMap<&str, &Thread> {
        let mut threads: Vec<_> = self.own_comments.threads.iter().collect();
        threads.sort_by_key(|thread| (thread.open, thread.has_replies, Reverse(thread.id)));
        threads
            .into_iter()
            .map(|thread| (thread.fingerprint.as_str(), thread))
            .collect()
    }

    fn claim<'t>(&self, finding: &Finding, thread: Option<&'t Thread>) -> Option<Claim<'t>> {
        match thread {
            Some(thread) if thread.open => Some(Claim::Keep(thread)),
            _ if !(self.wants_comment)(finding) => None,
            // A finding that comes back reopens its conversation.
            Some(thread) if thread.lines.is_some() => Some(Claim::Keep(thread)),
            _ => self.post(finding).map(Claim::Post),
        }
    }

    fn post(&self, finding: &Finding) -> Option<Post> {
        let suggestion = finding
            .suggestion
            .as_ref()
            .filter(|fix| self.diff.shows(&finding.path, &span(fix)));
        let own = finding.region.line..=finding.region.end_line;
        let shown = || self.diff.first_shown(&finding.path, &own);
        let lines = suggestion
            .map(span)
            .or_else(|| shown().map(|line| line..=line));
        // A file that is deleted or only moved has no line to stand on, and it is where the author looks.
        let is_about_the_file = !finding.places.is_empty() && self.diff.has(&finding.path);
        (lines.is_some() || is_about_the_file).then(|| Post {
            lines,
            fingerprint: finding.fingerprint.clone(),
            path: finding.path.clone(),
            body: self.body(finding, suggestion),
        })
    }

    /// A suggestion replaces the lines that its comment stands on, so it is put only where those are its own.
    fn refresh(&self, thread: &Thread, finding: &Finding) -> Option<Change> {
        let suggestion = finding.suggestion.as_ref();
        let body = self.body(
            finding,
            suggestion.filter(|fix| thread.lines == Some(span(fix))),
        );
        let is_current = same_text(&thread.body, &body)
            || same_text(&thread.body, &self.body(finding, suggestion));
        (!is_current).then_some(Change::Edit(thread.id, body))
    }

    fn body(&self, finding: &Finding, suggestion: Option<&Suggestion>) -> String {
        Marker::new(self.category, Kind::open(finding)).above(&markdown::review_comment(
            self.report,
            finding,
            suggestion,
        ))
    }

    /// Whether its finding may be missing only because something could not be reached.
    fn may_be_hidden(&self, thread: &Thread) -> bool {
        thread.open
            && self.report.has_transient_gap()
            && LOOKED_UP.contains(&thread.family.as_str())
    }

    fn retire(&self, thread: &Thread) -> Change {
        if !thread.has_replies {
            return Change::Delete(thread.id);
        }
        let still_there =
            |f: &&Finding| f.fingerprint == thread.fingerprint && f.status != Status::Fixed;
        let outcome = match self
            .report
            .findings
            .iter()
            .find(still_there)
            .map(|finding| finding.status)
        {
            None => "Fixed",
            Some(Status::Suppressed) => "Suppressed",
            Some(_) => "No longer tracked here",
        };
        let said = thread.body.lines().nth(1).unwrap_or_default();
        let (family, fingerprint) = (thread.family.clone(), thread.fingerprint.clone());
        let marker = Marker::new(
            self.category,
            Kind::Finding {
                family,
                fingerprint,
                open: false,
            },
        );
        Change::Edit(
            thread.id,
            marker.above(&format!(
                "**{outcome}** as of {}.\n\n~~{said}~~\n",
                short(self.head)
            )),
        )
    }
}

pub(super) fn span(suggestion: &Suggestion) -> RangeInclusive<usize> {
    suggestion.line..=suggestion.end_line
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::gap::Gap;
    use crate::model::report::{Mode, Scope};

    #[test]
    fn an_outage_does_not_retire_the_comments_whose_findings_it_hides() {
        let thread = |id, family: &str| Thread {
            id,
            family: family.into(),
            fingerprint: id.to_string(),
            open: true,
            body: String::new(),
            lines: None,
            has_replies: false,
        };
        let own_comments = &OwnComments {
            threads: vec![thread(1, "deps"), thread(2, "skill")],
            ..OwnComments::default()
        };
        let changes = |gap: Gap| {
            let mut report = Report::new(Scope {
                mode: Mode::Diff,
                base: None,
                head: None,
            });
            report.gaps.push(gap);
            let (report, diff) = (&report, &Diff::default());
            PlanInput {
                report,
                head: "",
                category: "",
                diff,
                own_comments,
                wants_comment: &|_| true,
            }
            .plan()
            .changes
        };
        assert_eq!(changes(Gap::transient("outage", "")), [Change::Delete(2)]);
        assert_eq!(
            changes(Gap::lasting("unresolved", "")),
            [Change::Delete(1), Change::Delete(2)]
        );
    }
}
