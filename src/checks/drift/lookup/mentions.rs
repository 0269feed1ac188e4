//! A skill that cites no line is held against its source by what its text names.

use super::OpenedSource;
use crate::checks::drift::pinned::{Mentions, Origin, Pinning, STALE_MENTION};
use crate::checks::lookup::Lookup;
use crate::checks::stale::{self, Comments, StaleMention};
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

/// What a skill names, and one commit has that a later one lacks.
#[derive(Default)]
pub(crate) struct Losses {
    pub(crate) stale: Vec<StaleMention>,
    /// As in [`Mentions`].
    pub(crate) silenced: Vec<(usize, StaleMention)>,
}

impl Lookup<'_> {
    /// `None` if the skill has citations, or no source is at hand.
    pub(crate) fn mentions(
        &self,
        skill: PinnedSkill<'_>,
        opened: &[OpenedSource],
        gaps: &mut Vec<Gap>,
    ) -> Option<Mentions> {
        let (mut found, mut is_partial) = (None::<Mentions>, false);
        for (index, (pin, source)) in skill.pinning.pins.iter().zip(opened).enumerate() {
            // In a diff, the `stale/` rules say on the changed line what goes from this repository.
            let is_left_to_others = self.change.is_some() && source.compared.origin == Origin::Own;
            if !skill.pinning.cites_no_line() || pin.in_map || is_left_to_others {
                continue;
            }
            let Some((then, now)) = source.then.as_ref().zip(source.now.as_ref()) else {
                is_partial = true;
                continue;
            };
            let mentions = found.get_or_insert_default();
            let Losses { stale, silenced } = self.lost_between(skill, then, now, gaps);
            mentions
                .stale
                .extend(stale.into_iter().map(|mention| (index, mention)));
            mentions.silenced.extend(silenced);
            if self.settings.surveys_sources {
                mentions
                    .watched
                    .get_or_insert_default()
                    .extend(self.watched(skill, then));
            }
        }
        found.map(|mentions| Mentions {
            is_partial,
            ..mentions
        })
    }

    /// What the skill names of the tree `pinned`, which is what it would lose if all of that went.
    pub(crate) fn watched(&self, skill: PinnedSkill<'_>, pinned: &Snapshot) -> Vec<StaleMention> {
        let change = Change::between(pinned.clone(), Snapshot::empty());
        stale::in_source(skill.side, skill.unit, &change, &skill.pinning.root()).0
    }

    pub(crate) fn lost_between(
        &self,
        skill: PinnedSkill<'_>,
        then: &Snapshot,
        now: &Snapshot,
        gaps: &mut Vec<Gap>,
    ) -> Losses {
        // Many skills may describe one source at one commit.
        let key = format!("{:?}..{:?}", then.commit(), now.commit());
        let change = self
            .drift
            .changes
            .of(&key, || Change::by_content(then.clone(), now.clone()));
        let (stale, gap) =
            stale::in_source(skill.side, skill.unit, &*change, &skill.pinning.root());
        gaps.extend(gap.map(|gap| gap.at(&skill.pinning.skill)));
        let (mut comments, mut losses) = (Comments::default(), Losses::default());
        for mention in stale {
            match comments.silenced_at(STALE_MENTION, &mention) {
                Some(at) => losses.silenced.push((at, mention)),
                None => losses.stale.push(mention),
            }
        }
        losses
    }
}
