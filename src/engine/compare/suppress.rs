//! Which findings the configuration or a comment silences, and which comments the change adds.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::checks::settings::{selects, unknown_rule};
use crate::checks::{self, Rule, RunContext};
use crate::model::pair::Pair;
use crate::model::report::AddedSuppression;
use crate::model::unit::Location;
use crate::syntax::Source;
use crate::syntax::suppression::{self, Suppression};
use crate::system::log;
use crate::text::digest::sha256;
use crate::text::paths;
use crate::text::phrase::as_typed;

/// The suppressions of one unit, or of the findings that have none.
pub(super) struct Suppressions<'a> {
    run: &'a RunContext<'a>,
    pair: Option<&'a Pair>,
    head: BTreeMap<String, Vec<Comment>>,
    base: FxHashMap<String, Vec<Suppression>>,
}

/// Where a rule has a finding.
pub(super) struct Spot {
    pub(super) rule: &'static Rule,
    pub(super) location: Location,
}

struct Comment {
    written: Suppression,
    /// Whether the base lacks it, or has it above another line.
    is_added: bool,
    is_honoured: bool,
}

impl<'a> Suppressions<'a> {
    pub(super) fn new(run: &'a RunContext<'a>, pair: Option<&'a Pair>) -> Self {
        let mut all = Self {
            run,
            pair,
            head: BTreeMap::new(),
            base: FxHashMap::default(),
        };
        if run.change.is_some()
            && let Some(unit) = pair.and_then(|pair| pair.head.as_ref())
        {
            for source in &unit.sources {
                all.read(source);
            }
        }
        all
    }

    /// Whether a finding of the head is silenced.
    pub(super) fn silence(&mut self, found: &Spot) -> bool {
        let is_ignored = self.is_ignored(found, self.pair.map(|pair| pair.unit().id.path.as_str()));
        let Location::Text(source, span) = &found.location else {
            return is_ignored;
        };
        self.read(source);
        let approvers = &self.run.config_for(found.rule).approvers;
        let takes_added = !found.rule.is_protected() || self.run.approvals.settles(approvers);
        let comments = self
            .head
            .get_mut(&source.path)
            .map(Vec::as_mut_slice)
            .unwrap_or_default();
        let line = source.line_of(span.start);
        let first = comments.partition_point(|comment| comment.written.target < line);
        let mut is_silenced = is_ignored;
        for comment in comments[first..]
            .iter_mut()
            .take_while(|comment| comment.written.target == line)
        {
            if selects(&comment.written.rule, found.rule.id) && (takes_added || !comment.is_added) {
                (comment.is_honoured, is_silenced) = (true, true);
            } else if let Some(mistake) = unknown_rule(&comment.written.rule, &checks::ids()) {
                log::warn_once(format!(
                    "{}:{}: {mistake}",
                    source.path, comment.written.line
                ));
            }
        }
        is_silenced
    }

    pub(super) fn silenced_in_base(&mut self, found: &Spot) -> bool {
        let unit = self
            .pair
            .and_then(|pair| pair.base.as_ref())
            .map(|unit| unit.id.path.as_str());
        let is_ignored = self.is_ignored(found, unit);
        let Location::Text(source, span) = &found.location else {
            return is_ignored;
        };
        let comments = self
            .base
            .entry(source.path.clone())
            .or_insert_with(|| suppression::find(source));
        let line = source.line_of(span.start);
        let above = &comments[comments.partition_point(|comment| comment.target < line)..];
        is_ignored
            || above
                .iter()
                .take_while(|comment| comment.target == line)
                .any(|comment| selects(&comment.rule, found.rule.id))
    }

    pub(super) fn added(self) -> Vec<AddedSuppression> {
        let mut added = Vec::new();
        for (path, comments) in self.head {
            added.extend(
                comments
                    .into_iter()
                    .filter(|comment| comment.is_added)
                    .map(|comment| {
                        let Suppression {
                            line, rule, reason, ..
                        } = comment.written;
                        AddedSuppression {
                            path: path.clone(),
                            line,
                            rule,
                            reason,
                            honoured: comment.is_honoured,
                        }
                    }),
            );
        }
        added
    }

    fn is_ignored(&self, found: &Spot, unit: Option<&str>) -> bool {
        let paths = [found.location.path(), unit.unwrap_or_default()];
        self.run
            .config_for(found.rule)
            .ignore
            .iter()
            .any(|ignore| ignore.covers(found.rule.id, &paths))
    }

    fn read(&mut self, source: &Source) {
        if self.head.contains_key(&source.path) {
            return;
        }
        let written = suppression::find(source);
        let mut in_base = if written.is_empty() {
            None
        } else {
            self.standing_in_base(&source.path)
        };
        let texts = with_lines(source, &written);
        let comments = written.into_iter().zip(texts).map(|(written, text)| {
            let is_added = in_base
                .as_mut()
                .is_some_and(|in_base| match in_base.get_mut(&text) {
                    Some(count @ 1..) => {
                        *count -= 1;
                        false
                    }
                    _ => true,
                });
            Comment {
                written,
                is_added,
                is_honoured: false,
            }
        });
        self.head.insert(source.path.clone(), comments.collect());
    }

    /// How often the base's version of a file has each comment with its line. `None` in a full scan.
    fn standing_in_base(&self, path: &str) -> Option<FxHashMap<CommentText, usize>> {
        let base = self.run.change?.base();
        let moved_from = self.pair.and_then(|pair| {
            let (old, new) = pair.base.as_ref().zip(pair.head.as_ref())?;
            if new.id.path == path {
                Some(old.id.path.clone())
            } else {
                Some(paths::join(&old.root, paths::below(&new.root, path)?))
            }
        });
        let mut counts = FxHashMap::default();
        let old = base.text(moved_from.as_deref().unwrap_or(path));
        for text in old
            .iter()
            .flat_map(|source| with_lines(source, &suppression::find(source)))
        {
            *counts.entry(text).or_default() += 1;
        }
        Some(counts)
    }
}

/// What makes a comment the same on both sides, wherever it has moved.
#[derive(PartialEq, Eq, Hash)]
struct CommentText {
    rule: String,
    reason: String,
    /// Of the line that it silences.
    line_digest: String,
}

fn with_lines(source: &Source, comments: &[Suppression]) -> Vec<CommentText> {
    let stacks = comments.chunk_by(|a, b| a.target == b.target);
    let texts = stacks.flat_map(|stack| {
        let line = sha256([as_typed(source.slice(source.line(stack[0].target)))]);
        stack.iter().map(move |comment| CommentText {
            rule: comment.rule.clone(),
            reason: comment.reason.clone(),
            line_digest: line.clone(),
        })
    });
    texts.collect()
}
