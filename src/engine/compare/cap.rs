//! Which findings a report lists, when one rule has very many in one file.
//!
//! Every finding has its status before any is left out, and each status has its own room, so old findings never
//! crowd out a new one. Those that are left out are counted, and count for the verdict.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::status::Side;
use crate::checks::{Diagnostic, Hold, Reported, Rule};
use crate::model::finding::{Level, Status};
use crate::model::report::Omitted;

/// How many findings of one status are listed for `rule` in one file.
fn most(rule: &Rule) -> usize {
    // A real lock file can have hundreds of advisories, and `skillwire deps` builds its report from them.
    if rule.id.starts_with("deps/") {
        2_000
    } else {
        100
    }
}

/// A finding that the report lists.
pub(super) struct Listed {
    pub(super) diagnostic: Diagnostic,
    pub(super) status: Status,
    /// It is the nth of the rule's findings with its subject, whether or not the others are listed.
    pub(super) nth: usize,
}

/// The findings of a unit, sorted into those that are listed and those that are counted.
#[derive(Default)]
pub(super) struct Selection {
    pub(super) listed: Vec<Listed>,
    pub(super) omitted: Vec<Omitted>,
}

/// One side of a rule's findings, with the status of each.
pub(super) struct Judged<'a> {
    pub(super) side: Side,
    pub(super) statuses: Vec<Option<Status>>,
    /// Runs the rule on that side once more.
    pub(super) ask: &'a dyn Fn(Hold) -> Reported,
}

impl Judged<'_> {
    /// The rank and the status of each finding that has one.
    fn findings(&self) -> impl Iterator<Item = (usize, Status)> {
        let ranked = self.statuses.iter().enumerate();
        ranked.filter_map(|(rank, status)| Some((rank, (*status)?)))
    }

    /// The places of the gravest findings of each file and status, and among those the first.
    fn choose(&self, most: usize) -> BTreeSet<usize> {
        let mut counts: FxHashMap<(&str, Status), usize> = FxHashMap::default();
        let mut chosen = BTreeSet::new();
        for level in [Level::Error, Level::Warning, Level::Note] {
            for (rank, status) in self
                .findings()
                .filter(|(rank, _)| self.side.mark(*rank).level == level)
            {
                let path = self.side.reported.path(self.side.mark(rank));
                let count = counts.entry((path, status)).or_default();
                if *count < most {
                    *count += 1;
                    chosen.insert(self.side.order[rank] as usize);
                }
            }
        }
        chosen
    }

    /// The diagnostics of the chosen findings, by their places.
    fn take_chosen(&mut self, most: usize) -> BTreeMap<usize, Diagnostic> {
        let chosen = self.choose(most);
        let mut held = std::mem::take(&mut self.side.reported.held);
        held.retain(|place, _| chosen.contains(place));
        if held.len() < chosen.len() {
            held = (self.ask)(Hold::These(chosen)).held;
        }
        held
    }
}

impl Selection {
    /// Takes in the findings of `rule`: the head's, then the base's.
    pub(super) fn add(&mut self, rule: &'static Rule, mut sides: [Judged<'_>; 2]) {
        let chosen = sides
            .each_mut()
            .map(|judged| judged.take_chosen(most(rule)));
        let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
        for (judged, chosen) in sides.iter().zip(&chosen) {
            counts.extend(
                chosen
                    .keys()
                    .map(|&place| (judged.side.reported.marks[place].subject, 0)),
            );
        }
        let mut omitted: BTreeMap<(&str, Status, Level), usize> = BTreeMap::new();
        for (judged, mut chosen) in sides.iter().zip(chosen) {
            for (rank, status) in judged.findings() {
                let mark = judged.side.mark(rank);
                let nth = counts.get_mut(&mark.subject).map(|count| {
                    *count += 1;
                    *count
                });
                match chosen.remove(&(judged.side.order[rank] as usize)).zip(nth) {
                    Some((diagnostic, nth)) => {
                        self.listed.push(Listed {
                            diagnostic,
                            status,
                            nth,
                        });
                    }
                    None => {
                        *omitted
                            .entry((judged.side.reported.path(mark), status, mark.level))
                            .or_default() += 1
                    }
                }
            }
        }
        self.omitted.extend(
            omitted
                .into_iter()
                .map(|((path, status, level), count)| Omitted {
                    path: path.to_owned(),
                    rule: rule.id,
                    status,
                    level,
                    count,
                }),
        );
    }
}
