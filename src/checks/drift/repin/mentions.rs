//! What a move of the pin does to a skill that cites no line.

use std::collections::BTreeSet;

use crate::checks::drift::lookup::{OpenedSource, PinnedSkill};
use crate::checks::drift::pinned::wording;
use crate::checks::drift::report::pin::Watched;
use crate::checks::lookup::Lookup;
use crate::checks::stale::StaleMention;
use crate::model::error::Result;
use crate::repo::Workspace;

/// A sentence for each thing that the skill names and its source has lost, and what the new `commits` will watch. Once
/// the pin has moved, nothing could tell that the first were ever there.
pub(super) fn across(
    workspace: &Workspace,
    lookup: &Lookup<'_>,
    skill: PinnedSkill<'_>,
    opened: &[OpenedSource],
    commits: &[String],
) -> Result<(Vec<String>, Watched)> {
    let (mut stale, mut watched, mut in_working_tree) = (Vec::new(), Vec::new(), Vec::new());
    let sources = skill.pinning.pins.iter().zip(opened).zip(commits);
    for ((pin, source), commit) in sources.filter(|_| skill.pinning.cites_no_line()) {
        let Some(now) = &source.now else { continue };
        if let Some(then) = source.then.as_ref().filter(|_| !pin.commit.is_empty()) {
            stale.extend(lookup.lost_between(skill, then, now, &mut Vec::new()).stale);
        }
        if now.commit().is_some() {
            watched.extend(lookup.watched(skill, now));
        } else {
            watched.extend(lookup.watched(skill, &workspace.commit(commit)?));
            in_working_tree.extend(lookup.watched(skill, now));
        }
    }
    let names = |mentions: Vec<StaleMention>| -> BTreeSet<_> {
        mentions.iter().map(|it| it.loss.name.clone()).collect()
    };
    let watches = wording::watched(&watched);
    let watches = Watched {
        citations: skill.pinning.citations.len(),
        unmerged: &names(in_working_tree) - &names(watched),
        ..watches
    };
    Ok((wording::losses(stale.iter()), watches))
}
