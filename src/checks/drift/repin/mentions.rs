//! What a move of the pin does to a skill that cites no line.

use crate::checks::drift::lookup::{OpenedSource, PinnedSkill};
use crate::checks::drift::pinned::wording;
use crate::checks::drift::report::pin::Watched;
use crate::checks::lookup::Lookup;
use crate::model::error::Result;
use crate::repo::Workspace;

/// A sentence for each thing that the skill names and the new `commits` lack, and what they will watch. Once the pin
/// has moved, nothing could tell that the first were ever there.
pub(super) fn across(
    workspace: &Workspace,
    lookup: &Lookup<'_>,
    skill: PinnedSkill<'_>,
    opened: &[OpenedSource],
    commits: &[String],
) -> Result<(Vec<String>, Watched)> {
    let (mut stale, mut watched) = (Vec::new(), Vec::new());
    let sources = skill.pinning.pins.iter().zip(opened).zip(commits);
    for ((pin, source), commit) in sources.filter(|_| skill.pinning.cites_no_line()) {
        let new = match &source.now {
            Some(now) if now.commit().is_some() => now.clone(),
            Some(_) => workspace.commit(commit)?,
            None => continue,
        };
        if let Some(then) = source.then.as_ref().filter(|_| !pin.commit.is_empty()) {
            stale.extend(lookup.lost_between(skill, then, &new, &mut Vec::new()));
        }
        watched.extend(lookup.watched(skill, &new));
    }
    let watches = Watched {
        citations: skill.pinning.citations.len(),
        ..wording::watched(&watched)
    };
    Ok((wording::losses(stale.iter()), watches))
}
