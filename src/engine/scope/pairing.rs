//! Which unit of the base became which unit of the head.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::model::pair::Pair;
use crate::model::report::Why;
use crate::model::unit::{Kind, Unit};
use crate::repo::pair_similar;

/// Pairs by path, then by identity, then by git's similarity of the entry file, then of all the files.
pub(super) fn pair(base: Vec<Unit>, head: Vec<Unit>) -> Vec<Pair> {
    let mut sides = Sides {
        base: base.into_iter().map(Some).collect(),
        head: head.into_iter().map(Some).collect(),
        pairs: Vec::new(),
    };
    sides.by_key(|unit| Some(unit.id.clone()));
    sides.by_key(|unit| Some((unit.id.kind, unit.root.clone())));
    sides.by_key(Unit::identity);
    let mut kinds: Vec<Kind> = sides
        .base
        .iter()
        .flatten()
        .map(|unit| unit.id.kind)
        .collect();
    kinds.sort();
    kinds.dedup();
    for kind in kinds {
        sides.by_similarity(kind, 1);
        sides.by_similarity(kind, usize::MAX);
    }
    // One file has too little else to be known by once it is both moved and rewritten.
    let is_one_file = |unit: &Unit| matches!(unit.id.kind, Kind::Agent | Kind::Command);
    sides.by_key(|unit| is_one_file(unit).then(|| (unit.id.kind, unit.name.clone())));
    // A skill takes the place of the command of its name.
    let name_of = |kind| move |unit: &Unit| unit.name.clone().filter(|_| unit.id.kind == kind);
    sides.by_keys(name_of(Kind::Command), name_of(Kind::Skill));
    let Sides {
        base,
        head,
        mut pairs,
    } = sides;
    pairs.extend(
        base.into_iter()
            .flatten()
            .map(|unit| changed(Some(unit), None)),
    );
    pairs.extend(
        head.into_iter()
            .flatten()
            .map(|unit| changed(None, Some(unit))),
    );
    pairs
}

fn changed(base: Option<Unit>, head: Option<Unit>) -> Pair {
    Pair {
        base,
        head,
        why: Some(Why::Changed),
    }
}

/// A unit leaves its side when it is paired.
struct Sides {
    base: Vec<Option<Unit>>,
    head: Vec<Option<Unit>>,
    pairs: Vec<Pair>,
}

impl Sides {
    fn join(&mut self, old: usize, new: usize) {
        self.pairs
            .push(changed(self.base[old].take(), self.head[new].take()));
    }

    fn by_key<K: Eq + Hash>(&mut self, key: impl Fn(&Unit) -> Option<K>) {
        self.by_keys(&key, &key);
    }

    fn by_keys<K: Eq + Hash>(
        &mut self,
        old_key: impl Fn(&Unit) -> Option<K>,
        new_key: impl Fn(&Unit) -> Option<K>,
    ) {
        let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        for (old, unit) in self.base.iter().enumerate() {
            if let Some(key) = unit.as_ref().and_then(&old_key) {
                waiting.entry(key).or_default().push_back(old);
            }
        }
        for new in 0..self.head.len() {
            if let Some(old) = self.head[new]
                .as_ref()
                .and_then(&new_key)
                .and_then(|key| waiting.get_mut(&key)?.pop_front())
            {
                self.join(old, new);
            }
        }
    }

    fn by_similarity(&mut self, kind: Kind, files: usize) {
        let texts = |side: &[Option<Unit>]| -> (Vec<usize>, Vec<String>) {
            let units = side
                .iter()
                .enumerate()
                .filter_map(|(index, unit)| Some((index, unit.as_ref()?)));
            let text = |unit: &Unit| {
                unit.sources
                    .iter()
                    .take(files)
                    .map(|source| source.text.as_str())
                    .collect::<String>()
            };
            units
                .filter(|(_, unit)| unit.id.kind == kind)
                .map(|(index, unit)| (index, text(unit)))
                .unzip()
        };
        let ((old, old_texts), (new, new_texts)) = (texts(&self.base), texts(&self.head));
        for (from, to) in pair_similar(&old_texts, &new_texts) {
            self.join(old[from], new[to]);
        }
    }
}
