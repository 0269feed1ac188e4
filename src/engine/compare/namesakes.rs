//! Which of several units with one name keeps it, so that each of the others gets one finding.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::model::unit::{Identity, Unit};
use crate::text::paths;

/// A unit's claim to a name.
pub(super) struct Holder {
    identity: Identity,
    /// Whether its file or directory is called something else, which is the mark of a copy.
    is_misplaced: bool,
    path: String,
}

impl Holder {
    pub(super) fn of(unit: &Unit) -> Option<Self> {
        let identity = unit.identity()?;
        let is_misplaced = paths::name(&unit.root).split('.').next() != Some(&identity.name);
        Some(Self {
            identity,
            is_misplaced,
            path: unit.id.path.clone(),
        })
    }

    fn rank(&self) -> (bool, &str) {
        (self.is_misplaced, &self.path)
    }
}

/// On each side, the path of the unit with the better claim to this one's name.
#[derive(Default)]
pub(super) struct Namesakes {
    pub(super) base: Option<String>,
    pub(super) head: Option<String>,
}

/// The units that have a namesake, by their place in `units`. In the head, whoever held the name in the base
/// keeps it, so that the finding lands on the newcomer and a move starts no new one.
pub(super) fn find<'a>(
    units: impl Iterator<Item = &'a [Option<Holder>; 2]>,
) -> BTreeMap<usize, Namesakes> {
    let (mut in_base, mut in_head) = (
        FxHashMap::<_, Vec<_>>::default(),
        FxHashMap::<_, Vec<_>>::default(),
    );
    for (index, [base, head]) in units.enumerate() {
        if let Some(base) = base {
            in_base
                .entry(&base.identity)
                .or_default()
                .push((base.rank(), index));
        }
        if let Some(head) = head {
            let earlier = base
                .as_ref()
                .filter(|base| base.identity == head.identity)
                .map(Holder::rank);
            in_head.entry(&head.identity).or_default().push((
                earlier.is_none(),
                earlier,
                head.rank(),
                index,
            ));
        }
    }
    let mut found = BTreeMap::<usize, Namesakes>::new();
    for mut holders in in_base.into_values() {
        holders.sort();
        holders[1..].iter().for_each(|holder| {
            found.entry(holder.1).or_default().base = Some(holders[0].0.1.to_owned())
        });
    }
    for mut holders in in_head.into_values() {
        holders.sort();
        holders[1..].iter().for_each(|holder| {
            found.entry(holder.3).or_default().head = Some(holders[0].2.1.to_owned())
        });
    }
    found
}
