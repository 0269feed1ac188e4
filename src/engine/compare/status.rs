//! Pairing one rule's findings in the base with those in the head: by subject, and by count where there are several.
//!
//! There may be millions, so this sorts their places and builds no map.

use super::suppress::{Spot, Suppressions};
use crate::checks::{Mark, Reported, Rule};
use crate::model::finding::Status;

/// In place of a partner.
const NONE: u32 = u32::MAX;

/// A rule's findings on one side.
pub(super) struct Side {
    pub(super) reported: Reported,
    /// The places of the marks that count, in the order in which they pair.
    pub(super) order: Vec<u32>,
}

impl Side {
    /// In the order of reporting, without those in the files that are `left_out`.
    pub(super) fn new(reported: Reported, left_out: impl Fn(&str) -> bool) -> Self {
        let left_out: Vec<bool> = reported
            .files
            .iter()
            .map(|file| left_out(file.path()))
            .collect();
        let order = (0..reported.marks.len() as u32)
            .filter(|&place| !left_out[reported.marks[place as usize].file as usize])
            .collect();
        Self { reported, order }
    }

    pub(super) fn sort_by_position(&mut self) {
        let Self { reported, order } = self;
        order.sort_unstable_by_key(|&place| {
            let mark = &reported.marks[place as usize];
            (reported.path(mark), mark.start, place)
        });
    }

    /// The mark at `rank` in the order.
    pub(super) fn mark(&self, rank: usize) -> &Mark {
        &self.reported.marks[self.order[rank] as usize]
    }

    fn spot(&self, rule: &'static Rule, rank: usize) -> Spot {
        Spot {
            rule,
            location: self.reported.location(self.mark(rank)),
        }
    }

    /// The ranks that are `wanted`, by `key` and then in order.
    fn sorted<K: Ord>(&self, wanted: impl Fn(usize) -> bool, key: fn(&Mark) -> K) -> Vec<u32> {
        let mut ranks: Vec<u32> = (0..self.order.len() as u32)
            .filter(|&rank| wanted(rank as usize))
            .collect();
        ranks.sort_unstable_by_key(|&rank| (key(self.mark(rank as usize)), rank));
        ranks
    }
}

/// The status of each finding, by its rank. One of the base has none unless it is fixed.
pub(super) struct Statuses {
    pub(super) old: Vec<Option<Status>>,
    pub(super) new: Vec<Option<Status>>,
}

pub(super) fn assign(
    rule: &'static Rule,
    old: &Side,
    new: &Side,
    suppressions: &mut Suppressions<'_>,
) -> Statuses {
    let mut partners = vec![NONE; new.order.len()];
    let mut taken = vec![false; old.order.len()];
    // Of several alike, those on an unchanged line pair first, so that `new` lands on the one that was added.
    pair(old, new, &mut partners, &mut taken, |mark| {
        (mark.subject, mark.surroundings)
    });
    pair(old, new, &mut partners, &mut taken, |mark| mark.subject);

    let mut statuses = Statuses {
        old: Vec::with_capacity(taken.len()),
        new: Vec::with_capacity(partners.len()),
    };
    for (rank, partner) in partners.into_iter().enumerate() {
        let found = new.mark(rank);
        let is_old = !found.always_new
            && partner != NONE
            && found.level <= old.mark(partner as usize).level
            && !suppressions.silenced_in_base(&old.spot(rule, partner as usize));
        statuses.new.push(Some(
            match (suppressions.silence(&new.spot(rule, rank)), is_old) {
                (true, _) => Status::Suppressed,
                (false, true) => Status::Existing,
                (false, false) => Status::New,
            },
        ));
    }
    for (rank, is_taken) in taken.into_iter().enumerate() {
        let is_fixed = !is_taken && !suppressions.silenced_in_base(&old.spot(rule, rank));
        statuses.old.push(is_fixed.then_some(Status::Fixed));
    }
    statuses
}

fn pair<K: Ord>(
    old: &Side,
    new: &Side,
    partners: &mut [u32],
    taken: &mut [bool],
    key: fn(&Mark) -> K,
) {
    let waiting = old.sorted(|rank| !taken[rank], key);
    if waiting.is_empty() {
        return;
    }
    let mut waiting = waiting.into_iter().peekable();
    let key_in_base = |rank: &u32| key(old.mark(*rank as usize));
    for rank in new.sorted(|rank| partners[rank] == NONE, key) {
        let wanted = key(new.mark(rank as usize));
        while waiting.next_if(|old| key_in_base(old) < wanted).is_some() {}
        if let Some(partner) = waiting.next_if(|old| key_in_base(old) == wanted) {
            partners[rank as usize] = partner;
            taken[partner as usize] = true;
        }
    }
}
