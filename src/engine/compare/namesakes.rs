//! Which of several units with one name keeps it, so that each of the others gets one finding.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::model::unit::{Identity, Unit};
use crate::text::paths;

/// A unit that has a name.
pub(in crate::engine) struct Holder {
    identity: Identity,
    /// Whether its file or directory is called something else, which is the mark of a copy.
    is_misplaced: bool,
    path: String,
}

impl Holder {
    pub(in crate::engine) fn of(unit: &Unit) -> Option<Self> {
        let identity = unit.identity()?;
        let is_misplaced = paths::name(&unit.root).split('.').next() != Some(&identity.name);
        Some(Self {
            identity,
            is_misplaced,
            path: unit.id.path.clone(),
        })
    }

    fn rank(&self) -> Rank<'_> {
        Rank {
            is_misplaced: self.is_misplaced,
            path: &self.path,
        }
    }
}

/// The least is the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    is_misplaced: bool,
    path: &'a str,
}

/// One holder's claim on one side. The fields are compared in order, and the least claim keeps the name.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Claim<'a> {
    is_newcomer: bool,
    rank_in_base: Option<Rank<'a>>,
    rank: Rank<'a>,
    /// The unit's place among all units.
    index: usize,
}

impl<'a> Claim<'a> {
    /// `earlier` is the same unit in the base, if it had the name there.
    fn new(index: usize, holder: &'a Holder, earlier: Option<&'a Holder>) -> Self {
        Self {
            is_newcomer: earlier.is_none(),
            rank_in_base: earlier.map(Holder::rank),
            rank: holder.rank(),
            index,
        }
    }
}

/// On each side, the path of the unit with the better claim to this one's name.
#[derive(Default)]
pub(in crate::engine) struct Namesakes {
    pub(in crate::engine) base: Option<String>,
    pub(in crate::engine) head: Option<String>,
}

/// The units that have a namesake, by their place in `units`. In the head, whoever held the name in the base
/// keeps it, so that the finding lands on the newcomer and a move starts no new one.
pub(in crate::engine) fn find<'a>(
    units: impl Iterator<Item = &'a [Option<Holder>; 2]>,
) -> BTreeMap<usize, Namesakes> {
    let mut in_base: FxHashMap<_, Vec<Claim<'_>>> = FxHashMap::default();
    let mut in_head: FxHashMap<_, Vec<Claim<'_>>> = FxHashMap::default();
    for (index, [base, head]) in units.enumerate() {
        if let Some(base) = base {
            let claim = Claim::new(index, base, None);
            in_base.entry(&base.identity).or_default().push(claim);
        }
        if let Some(head) = head {
            let earlier = base.as_ref().filter(|base| base.identity == head.identity);
            let claim = Claim::new(index, head, earlier);
            in_head.entry(&head.identity).or_default().push(claim);
        }
    }
    let mut found = BTreeMap::<usize, Namesakes>::new();
    for mut claims in in_base.into_values() {
        claims.sort();
        for loser in &claims[1..] {
            found.entry(loser.index).or_default().base = Some(claims[0].rank.path.to_owned());
        }
    }
    for mut claims in in_head.into_values() {
        claims.sort();
        for loser in &claims[1..] {
            found.entry(loser.index).or_default().head = Some(claims[0].rank.path.to_owned());
        }
    }
    found
}
