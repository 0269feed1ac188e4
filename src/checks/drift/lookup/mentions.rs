//! A skill that cites no line is held against its source by what its text names.

use super::OpenedSource;
use crate::checks::drift::pinned::{self, Mentions, Origin, Pinning};
use crate::checks::lookup::Lookup;
use crate::checks::stale::{self, StaleMention};
use crate::model::gap::Gap;
use crate::model::unit::Unit;
use crate::repo::{Change, Snapshot};

/// A skill, and the tree that it lies in.
#[derive(Clone, Copy)]
pub(crate) struct PinnedSkill<'a> {
    pub(crate) unit: &'a Unit,
    pub(crate) side: &'a Snapshot,
    pub(crate) pinning: &'a Pinning,
}

impl Lookup<'_> {
    /// `None` if the skill has citations, or no source is at hand.
    pub(crate) fn mentions(
        &self,
        skill: PinnedSkill<'_>,
        opened: &[OpenedSource],
        gaps: &mut Vec<Gap>,
    ) -> Option<Mentions> {
        let mut found: Option<Mentions> = None;
        for (index, (pin, source)) in skill.pinning.pins.iter().zip(opened).enumerate() {
            // In a diff, the `stale/` rules say on the changed line what goes from this repository.
            let is_left_to_others = self.change.is_some() && source.compared.origin == Origin::Own;
            let is_wanted = skill.pinning.cites_no_line() && !pin.in_map && !is_left_to_others;
            let Some((then, now)) = source
                .then
                .as_ref()
                .zip(source.now.as_ref())
                .filter(|_| is_wanted)
            else {
                continue;
            };
            let mentions = found.get_or_insert_default();
            let stale = self.lost_between(skill, then, now, gaps);
            mentions
                .stale
                .extend(stale.into_iter().map(|mention| (index, mention)));
            if self.settings.surveys_sources {
                mentions
                    .watched
                    .get_or_insert_default()
                    .extend(self.watched(skill, then));
            }
        }
        found
    }

    /// What the skill names of the tree `pinned`, which is what it would lose if all of that went.
    pub(crate) fn watched(&self, skill: PinnedSkill<'_>, pinned: &Snapshot) -> Vec<StaleMention> {
        let change = Change::between(pinned.clone(), Snapshot::empty());
        stale::in_source(skill.side, skill.unit, &change, &root(skill.pinning)).0
    }

    pub(crate) fn lost_between(
        &self,
        skill: PinnedSkill<'_>,
        then: &Snapshot,
        now: &Snapshot,
        gaps: &mut Vec<Gap>,
    ) -> Vec<StaleMention> {
        // Many skills may describe one source at one commit.
        let key = format!("{:?}..{:?}", then.commit(), now.commit());
        let change = self
            .drift
            .changes
            .of(&key, || Change::by_content(then.clone(), now.clone()));
        let (stale, gap) = stale::in_source(skill.side, skill.unit, &*change, &root(skill.pinning));
        gaps.extend(gap.map(|gap| gap.at(&skill.pinning.skill)));
        stale
    }
}

fn root(pinning: &Pinning) -> String {
    pinning.roots().find_map(pinned::inside).unwrap_or_default()
}
