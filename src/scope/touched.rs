//! What a change did that a unit elsewhere may depend on.

use std::collections::BTreeSet;

use super::{Pair, agent, skill};
use crate::change::Changes;
use crate::files::{EntryKind, Files};
use crate::formats::pin::Repository;
use crate::formats::skill::is_markdown;
use crate::formats::unit::{Identity, Unit};
use crate::paths;

/// Tells the repository that is being checked from the others that a skill may pin.
pub(crate) type IsHome<'a> = &'a (dyn Fn(&Repository) -> bool + Sync);

pub(crate) struct Touched<'a> {
    pub(crate) change: &'a dyn Changes,
    /// The units whose own files changed.
    pub(crate) pairs: &'a [Pair],
    /// Files, links and directories that the base has and the head lacks, and links that lead elsewhere now.
    pub(crate) gone: BTreeSet<&'a str>,
    /// The changed paths other than the Markdown of skills, agents and commands. With none, an edit reads no other unit.
    pub(crate) beyond_skill_text: Vec<&'a str>,
    /// The identities that some unit gained or lost.
    pub(crate) names: BTreeSet<Identity>,
    pub(crate) is_home: IsHome<'a>,
}

impl<'a> Touched<'a> {
    pub(super) fn new(change: &'a dyn Changes, pairs: &'a [Pair], is_home: IsHome<'a>) -> Self {
        let mut gone = BTreeSet::new();
        for file in change.files().iter().filter(|file| file.is_gone()) {
            let emptied =
                paths::ancestors(&file.path).take_while(|dir| change.head().kind(dir).is_none());
            gone.extend(emptied.chain([file.path.as_str()]));
        }
        let is_skill_text = |path: &str| {
            let in_skill = |files| {
                skill::package_of(files, path).is_some() || agent::usual_seat(files, path).is_some()
            };
            is_markdown(path) && (in_skill(change.head()) || in_skill(change.base()))
        };
        let paths = change.files().iter().map(|file| file.path.as_str());
        let identities = pairs.iter().map(|pair| {
            [&pair.base, &pair.head].map(|unit| unit.as_ref().and_then(Unit::identity))
        });
        Self {
            change,
            pairs,
            is_home,
            gone,
            beyond_skill_text: paths.filter(|path| !is_skill_text(path)).collect(),
            names: identities
                .filter(|[old, new]| old != new)
                .flatten()
                .flatten()
                .collect(),
        }
    }

    /// Whether a directory may have become a plugin, or a host's directory a link.
    pub(super) fn changes_plugins(&self) -> bool {
        self.change.files().iter().any(|file| {
            paths::name(paths::parent(&file.path)) == ".claude-plugin"
                || file.after == Some(EntryKind::Link)
        })
    }

    /// Whether what `path` leads to changed, or any link on the way to it.
    pub(crate) fn reaches(&self, path: &str) -> bool {
        let on_side = |files: &dyn Files| {
            let mut changed = false;
            let _ = files.trace(path, &mut |step| {
                changed |= self.gone.contains(step) || self.change.file(step).is_some()
            });
            changed
        };
        on_side(self.change.base()) || on_side(self.change.head())
    }
}
