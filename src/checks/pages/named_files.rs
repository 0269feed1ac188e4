//! Which of a skill's files an agent is led to: those that `SKILL.md` names, and those that they name in turn.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::hosts::common::skill::{Skill, is_markdown};
use crate::syntax::Source;
use crate::text::paths;

/// Files that are imported or run by the name of their directory.
const ENTRY_POINTS: [&str; 4] = ["__init__", "__main__", "index", "mod"];

/// Nothing is read before the first question.
pub(crate) struct NamedFiles<'a> {
    skill: &'a Skill,
    paths: OnceCell<FxHashSet<String>>,
}

impl<'a> NamedFiles<'a> {
    pub(crate) fn of(skill: &'a Skill) -> Self {
        Self {
            skill,
            paths: OnceCell::new(),
        }
    }

    pub(crate) fn contains(&self, path: &str) -> bool {
        path == self.skill.entry.path
            || self.paths.get_or_init(|| follow(self.skill)).contains(path)
    }
}

fn follow(skill: &Skill) -> FxHashSet<String> {
    let mut by_name: FxHashMap<&str, Vec<&Source>> = FxHashMap::default();
    let mut by_module: FxHashMap<&str, Vec<&Source>> = FxHashMap::default();
    for source in &skill.bundled {
        let name = words(paths::name(&source.path)).last().unwrap_or_default();
        let module = match paths::stem_and_extension(name).0 {
            stem if ENTRY_POINTS.contains(&stem) => paths::name(paths::parent(&source.path)),
            stem => stem,
        };
        by_name.entry(name).or_default().push(source);
        by_module.entry(module).or_default().push(source);
    }

    let mut named = FxHashSet::default();
    let mut ahead = vec![&*skill.entry];
    while let Some(source) = ahead.pop() {
        let is_prose = is_markdown(&source.path);
        for word in words(&source.text) {
            let mut found = by_name.remove(word).unwrap_or_default();
            // In prose a plain word is no module, though `scripts.fill` and `fill_form` are.
            if !is_prose || word.contains(['.', '-', '_']) {
                let modules = word.split('.').filter_map(|part| by_module.remove(part));
                found.extend(modules.flatten());
            }
            ahead.extend(found.into_iter().filter(|it| named.insert(it.path.clone())));
        }
    }
    named
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c))
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| !word.is_empty())
}
