//! Pinned sources: the guard, and what became of each citation.

mod copies;
mod fetch;
mod follow;
mod lines;
mod mentions;
mod search;
mod source;
mod tags;
mod unused;

use std::sync::OnceLock;

pub(crate) use self::copies::stale as stale_copies;
pub(crate) use self::follow::{content_id, follow};
pub(crate) use self::mentions::PinnedSkill;
pub(crate) use self::source::OpenedSource;
use super::formats::pin::{Citation, Pin, Repository, same_commit};
use super::pinned::{Drift, Fate, Followed, Guard, Origin, Pinning};
use crate::checks::lookup::{Gathered, Lookup};
use crate::checks::stale::StaleMention;
use crate::model::gap::{Gap, Provenance};
use crate::model::memo::Memo;
use crate::model::pair::Pair;
use crate::model::unit::Unit;
use crate::repo::Snapshot;
use crate::system::log;
use crate::text::phrase::count;

/// What the skills of one run share.
#[derive(Default)]
pub(crate) struct Shared {
    fetches: fetch::Fetches,
    home_names: OnceLock<Vec<Repository>>,
    named: unused::Named,
    changes: Memo,
}

/// One skill, held against its sources.
pub(crate) struct Examined {
    pub(crate) drift: Drift,
    pub(crate) gaps: Vec<Gap>,
    opened: Vec<OpenedSource>,
}

impl Examined {
    pub(crate) fn provenance(&self) -> impl Iterator<Item = Provenance> {
        self.opened
            .iter()
            .filter_map(|source| source.provenance.clone())
    }
}

pub(crate) fn gather(lookup: &Lookup<'_>, pair: &Pair, gathered: &mut Gathered) {
    let examine = |unit: &Option<Unit>, side: &Snapshot| {
        let unit = unit.as_ref()?;
        Some(lookup.examine(unit, Pinning::of(side, unit.skill()?)?, side))
    };
    if pair.head.is_none() {
        return;
    }
    let mut head = examine(&pair.head, lookup.head);
    let base = lookup
        .change
        .and_then(|change| examine(&pair.base, &change.base));
    if let Some((base, head)) = base.as_ref().zip(head.as_mut()) {
        head.drift.across_move = across_move(base, head);
        head.drift.left_behind = pair
            .head
            .iter()
            .flat_map(|unit| left_behind(lookup, unit, base, head))
            .collect();
    }
    if let Some(head) = head {
        log::detail(format!(
            "{}: workspace_drift_check: {}",
            head.drift.pinning.skill,
            head.drift.guard_line()
        ));
        gathered.sources.extend(head.provenance());
        gathered.gaps.extend(head.gaps);
        gathered.head.drift = Some(Box::new(head.drift));
    }
    gathered.base.drift = base.map(|base| Box::new(base.drift));
}

impl Lookup<'_> {
    pub(crate) fn examine(&self, unit: &Unit, pinning: Pinning, side: &Snapshot) -> Examined {
        self.note_pins(&pinning, side);
        let mut opened: Vec<_> = pinning
            .pins
            .iter()
            .map(|pin| self.open_source(&pinning, pin, side))
            .collect();
        // An old version describes old code on purpose, so it is held against its own pin.
        for source in opened.iter_mut().filter(|_| pinning.is_superseded) {
            source.now = source.then.clone();
            source.compared.head = source
                .then
                .as_ref()
                .and_then(Snapshot::commit)
                .map(str::to_owned);
            source.compared.newer_tag = None;
            source.compared.is_at_pin = Err("another version is the active one");
        }
        let followed = follow(&pinning, &opened);
        let stale_copies = copies::stale(&pinning, &opened, side);
        let guarded = pinning
            .pins
            .iter()
            .zip(&opened)
            .filter(|(pin, _)| !pin.in_map);
        let guard = Guard::over(
            guarded.map(|(_, source)| &source.compared),
            self.settings.allow_workspace_drift,
        );
        let mut gaps = gaps(&pinning, &opened, &followed);
        let mentions = self.mentions(
            PinnedSkill {
                unit,
                side,
                pinning: &pinning,
            },
            &opened,
            &mut gaps,
        );
        let sources = opened
            .iter()
            .map(|source| source.compared.clone())
            .collect();
        let drift = Drift {
            pinning,
            guard,
            sources,
            followed,
            stale_copies,
            across_move: Vec::new(),
            left_behind: Vec::new(),
            mentions,
        };
        Examined {
            drift,
            gaps,
            opened,
        }
    }
}

/// Whether `citation` is unchecked because its file was first cited after the blob ids were recorded, and the commit
/// is gone. No fetch brings back a commit that a squash merge dropped, but pinning again records the file.
pub(crate) fn is_unrecorded(
    pinning: &Pinning,
    opened: &[OpenedSource],
    citation: &Citation,
    one: &Followed,
) -> bool {
    matches!(one.fate, Fate::Unchecked)
        && !pinning.blobs.is_empty()
        && opened
            .get(one.pin)
            .is_some_and(|source| source.compared.origin == Origin::Own && source.then.is_none())
        && !pinning
            .readings(&citation.path)
            .iter()
            .any(|path| pinning.blobs.contains_key(path))
}

/// What hid something of the skill's source.
pub(crate) fn gaps(pinning: &Pinning, opened: &[OpenedSource], followed: &[Followed]) -> Vec<Gap> {
    let all = pinning.citations.iter().zip(followed);
    let unrecorded = all
        .filter(|(citation, one)| is_unrecorded(pinning, opened, citation, one))
        .count();
    let unchecked = followed
        .iter()
        .filter(|one| matches!(one.fate, Fate::Unchecked))
        .count()
        - unrecorded;
    let unpinned = |reason: String| {
        Gap::lasting("unpinned-citations", reason)
            .command(format!("skillwire pin {}", pinning.argument()))
    };
    // Recorded blob ids stand in for a commit that a squash merge dropped.
    let matters = |source: &&OpenedSource| {
        unchecked > 0 || pinning.blobs.is_empty() || source.compared.origin != Origin::Own
    };
    let mut gaps: Vec<_> = opened
        .iter()
        .filter(matters)
        .filter_map(|source| source.gap.clone())
        .collect();
    let left = count(unchecked, "citation");
    let unexplained = match opened {
        _ if unchecked == 0 || !gaps.is_empty() => None,
        [] => Some(unpinned(format!(
            "the skill pins no commit, so its {left} cannot be checked"
        ))),
        _ if !opened.iter().all(OpenedSource::is_intact) => Some(
            Gap::lasting(
                "source-incomplete",
                format!(
                    "git objects of the source are missing or damaged, so {left} went unchecked"
                ),
            )
            .command("git fetch --refetch --no-filter"),
        ),
        _ => Some(Gap::lasting(
            "unread-source",
            format!(
                "{left} went unchecked: a cited file is over 8 MiB, is in a submodule, or has a recorded blob that this clone lacks"
            ),
        )),
    };
    gaps.extend(unexplained.map(|gap| gap.at(&pinning.skill)));
    if unrecorded > 0 {
        let left = count(unrecorded, "citation");
        let reason =
            format!("`source_blobs` does not list every cited file, so {left} went unchecked");
        gaps.push(unpinned(reason).at(&pinning.skill));
    }
    gaps.dedup();
    gaps
}

/// The base's citations, followed from its pins to the head's. Empty unless a pin moves.
fn across_move(base: &Examined, head: &Examined) -> Vec<Followed> {
    let (old, new) = (&base.drift.pinning, &head.drift.pinning);
    let successor = |key: String| {
        new.pins
            .iter()
            .zip(&head.opened)
            .find(|(pin, _)| pin.key() == key)
    };
    let is_moved = old.blobs != new.blobs
        || old.pins.iter().any(|pin| {
            successor(pin.key()).is_some_and(|(next, _)| !same_commit(&pin.commit, &next.commit))
        });
    if !is_moved {
        return Vec::new();
    }
    let retarget = |(pin, source): (&Pin, &OpenedSource)| {
        let at_new_pin = |(_, next): (_, &OpenedSource)| match next.compared.origin {
            Origin::Own if !new.blobs.is_empty() => next.now.clone(),
            _ => next.then.clone(),
        };
        OpenedSource {
            now: successor(pin.key()).and_then(at_new_pin),
            ..source.clone()
        }
    };
    follow(
        old,
        &old.pins
            .iter()
            .zip(&base.opened)
            .map(retarget)
            .collect::<Vec<_>>(),
    )
}

/// What the head's skill still names of the commits that the base pinned, and its own pins lack.
fn left_behind(
    lookup: &Lookup<'_>,
    unit: &Unit,
    base: &Examined,
    head: &Examined,
) -> Vec<StaleMention> {
    let pinning = &head.drift.pinning;
    let skill = PinnedSkill {
        unit,
        side: lookup.head,
        pinning,
    };
    let mut stale = Vec::new();
    for (pin, source) in pinning
        .pins
        .iter()
        .zip(&head.opened)
        .filter(|_| pinning.cites_no_line())
    {
        let mut before = base.drift.pinning.pins.iter().zip(&base.opened);
        let old = before
            .find(|(old, _)| old.key() == pin.key())
            .and_then(|(_, it)| it.then.as_ref());
        if let Some((old, new)) = old
            .zip(source.then.as_ref())
            .filter(|(old, new)| old.commit() != new.commit())
        {
            stale.extend(lookup.lost_between(skill, old, new, &mut Vec::new()).stale);
        }
    }
    stale
}
