//! Works out what a change did that a unit elsewhere may depend on.

use std::collections::BTreeSet;

use super::{agent, skill};
use crate::checks::finder::{IsHome, Touched};
use crate::hosts::skill::is_markdown;
use crate::model::change::Changes;
use crate::model::pair::Pair;
use crate::model::unit::Unit;
use crate::text::paths;

pub(super) fn by<'a>(
    change: &'a dyn Changes,
    pairs: &'a [Pair],
    is_home: IsHome<'a>,
) -> Touched<'a> {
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
    let identities = pairs
        .iter()
        .map(|pair| [&pair.base, &pair.head].map(|unit| unit.as_ref().and_then(Unit::identity)));
    Touched {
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
