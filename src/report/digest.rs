//! What a long full scan shows in a terminal: what fails the run in full, and counts in place of the rest.
//!
//! A first scan of a real repository has hundreds of notes, which would scroll its few errors out of sight.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::group::{self, SMALLEST_GROUP};
use crate::checks::settings::selects;
use crate::model::finding::{Finding, Level, Status};
use crate::model::gap::Gap;
use crate::model::report::{FailOn, Report};
use crate::text::phrase::count;

/// So few entries fit on a screen or two, and are shown rather than counted.
const FEW_ENTRIES: usize = 5;

/// Something that the user wants in full.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Show {
    All,
    Level(Level),
    Gaps,
    /// A rule's id, or the start of one followed by `*`.
    Rules(String),
}

#[derive(Debug, Clone)]
pub(crate) struct Digest {
    pub(crate) fail_on: FailOn,
    pub(crate) shown: Vec<Show>,
}

/// The findings that a digest only counts, by level and rule.
#[derive(Default)]
pub(super) struct Counts(BTreeMap<(Level, &'static str), usize>);

/// A gap, and how many more of its kind it stands for.
pub(super) struct LikeGaps<'a> {
    pub(super) first: &'a Gap,
    pub(super) more: usize,
}

impl Digest {
    fn is_urgent(&self, level: Level) -> bool {
        level == Level::Error || self.fail_on.fails(level)
    }

    fn shows(&self, level: Level, rule: &str) -> bool {
        let is_wanted = |show: &Show| match show {
            Show::All => true,
            Show::Level(wanted) => *wanted == level,
            Show::Gaps => false,
            Show::Rules(pattern) => selects(pattern, rule),
        };
        self.is_urgent(level) || self.shown.iter().any(is_wanted)
    }

    /// Takes from `findings` those that are only counted.
    pub(super) fn fold(&self, report: &Report, findings: &mut Vec<&Finding>) -> Counts {
        let mut counts = Counts::default();
        let mut lesser = findings.clone();
        lesser.retain(|finding| !self.is_urgent(finding.level));
        if group::alike(&lesser).len() <= FEW_ENTRIES {
            return counts;
        }
        let (kept, folded): (Vec<&Finding>, Vec<&Finding>) = findings
            .iter()
            .partition(|finding| self.shows(finding.level, finding.rule));
        for finding in folded {
            *counts.0.entry((finding.level, finding.rule)).or_default() += 1;
        }
        for omitted in &report.omitted_findings {
            if omitted.status == Status::New && !self.shows(omitted.level, omitted.rule) {
                *counts.0.entry((omitted.level, omitted.rule)).or_default() += omitted.count;
            }
        }
        *findings = kept;
        counts
    }

    fn shows_gaps(&self) -> bool {
        self.shown.contains(&Show::All) || self.shown.contains(&Show::Gaps)
    }
}

/// Each of `gaps`, or in a digest one for each kind that has several.
pub(super) fn like_gaps<'a>(gaps: &'a [Gap], digest: Option<&Digest>) -> Vec<LikeGaps<'a>> {
    let folds = digest.is_some_and(|digest| !digest.shows_gaps());
    let mut listed = Vec::new();
    // A report's gaps are sorted by these two.
    for like in gaps.chunk_by(|a, b| (a.kind, a.transient) == (b.kind, b.transient)) {
        match like {
            [first, rest @ ..] if folds && like.len() >= SMALLEST_GROUP => listed.push(LikeGaps {
                first,
                more: rest.len(),
            }),
            _ => listed.extend(like.iter().map(|first| LikeGaps { first, more: 0 })),
        }
    }
    listed
}

impl Counts {
    /// The rules that have findings at `level`, the most frequent first.
    fn at(&self, level: Level) -> Vec<(&'static str, usize)> {
        let mut rules: Vec<_> = (self.0.iter())
            .filter(|((own, _), _)| *own == level)
            .map(|((_, rule), number)| (*rule, *number))
            .collect();
        rules.sort_by_key(|&(_, number)| Reverse(number));
        rules
    }

    /// The heading of `level`'s counts, such as `26 warnings`; `None` if it has none.
    pub(super) fn heading(&self, level: Level) -> Option<String> {
        let total = self.at(level).iter().map(|(_, number)| number).sum();
        (total > 0).then(|| count(total, level.name()))
    }

    /// A line for each rule, which says what the rule finds.
    pub(super) fn lines(&self, level: Level, report: &Report) -> Vec<String> {
        let rules = self.at(level);
        let digits = rules.first().map_or(0, |(_, most)| most.to_string().len());
        let width = rules.iter().map(|(rule, _)| rule.len()).max().unwrap_or(0);
        let line = |&(rule, number): &(&str, usize)| {
            let known = report.rules.iter().find(|known| known.id == rule);
            let summary = known.map_or("", |known| known.summary);
            format!("{number:>digits$}  {rule:width$}  {summary}")
        };
        rules.iter().map(line).collect()
    }

    /// The flags that show what was counted.
    pub(super) fn advice(&self) -> Option<String> {
        let (level, rules) = [Level::Warning, Level::Note]
            .into_iter()
            .map(|level| (level, self.at(level)))
            .find(|(_, rules)| !rules.is_empty())?;
        Some(format!(
            "To read them, add `--show {}`, `--show {}s` or `--show all`.",
            rules.first()?.0,
            level.name()
        ))
    }
}
