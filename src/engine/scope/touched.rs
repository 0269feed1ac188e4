//! Works out what a change did that a unit elsewhere may depend on.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::checks::finder::{IsHome, Touched};
use crate::hosts::common::skill::is_markdown;
use crate::model::change::Changes;
use crate::model::pair::Pair;
use crate::model::unit::{Kind, Unit};
use crate::syntax::Source;
use crate::text::paths;

pub(super) fn by<'a>(
    change: &'a dyn Changes,
    pairs: &'a [Pair],
    is_home: IsHome<'a>,
) -> Touched<'a> {
    let mut gone = BTreeSet::new();
    for file in change.files().iter().filter(|file| file.is_gone()) {
        gone.insert(file.path.as_str());
        gone.extend(
            paths::ancestors(&file.path).take_while(|dir| change.head().kind(dir).is_none()),
        );
    }

    let old_texts = prompt_texts(pairs.iter().filter_map(|pair| pair.base.as_ref()));
    let new_texts = prompt_texts(pairs.iter().filter_map(|pair| pair.head.as_ref()));
    let is_skill_text = |path: &str| match (old_texts.get(path), new_texts.get(path)) {
        (Some(old), Some(new)) => !changes_commands(old, new),
        (None, Some(new)) => new.signs().commands.is_empty(),
        (old, None) => old.is_some(),
    };
    let changed = change.files().iter().map(|file| file.path.as_str());

    let mut names = BTreeSet::new();
    for pair in pairs {
        let [old, new] =
            [&pair.base, &pair.head].map(|unit| unit.as_ref().and_then(Unit::identity));
        if old != new {
            names.extend(old.into_iter().chain(new));
        }
    }
    let beyond_skill_text = changed.filter(|path| !is_skill_text(path)).collect();
    Touched {
        change,
        pairs,
        is_home,
        gone,
        beyond_skill_text,
        names,
    }
}

/// The Markdown of the skills, agents and commands among `units`, by path.
fn prompt_texts<'a>(units: impl Iterator<Item = &'a Unit>) -> FxHashMap<&'a str, &'a Source> {
    let prompts =
        units.filter(|unit| matches!(unit.id.kind, Kind::Skill | Kind::Agent | Kind::Command));
    let own = prompts.flat_map(|unit| {
        let bundled = unit.skill().map_or(&[][..], |skill| &skill.bundled);
        unit.sources.first().into_iter().chain(bundled)
    });
    let texts = own.filter(|source| is_markdown(&source.path));
    texts
        .map(|source| (source.path.as_str(), &**source))
        .collect()
}

/// Whether the lines that download or decode differ. They are errors if another unit runs the file.
pub(super) fn changes_commands(old: &Source, new: &Source) -> bool {
    fn lines(source: &Source) -> impl Iterator<Item = &str> {
        source
            .signs()
            .commands
            .iter()
            .map(|line| source.slice(*line))
    }
    !lines(old).eq(lines(new))
}
