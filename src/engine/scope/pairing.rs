//! Which unit of the base became which unit of the head.
//!
//! This decides which findings are old. Whether a unit's *grants* are old also depends on its loadouts, which
//! the power family looks at.

use std::collections::{BTreeSet, VecDeque};
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::hosts::loadout::LoadoutEntry;
use crate::model::pair::Pair;
use crate::model::report::Why;
use crate::model::unit::{Kind, Unit, UnitId};
use crate::repo::pair_similar;
use crate::text::paths;

/// A unit of one side, with the ways by which hosts come to it.
pub(super) struct Candidate {
    pub(super) unit: Unit,
    pub(super) entries: Vec<LoadoutEntry>,
}

impl Candidate {
    fn kind(&self) -> Kind {
        self.unit.id.kind
    }

    /// The path at which a host sees it. A link that leads nowhere stands for no unit that was there before.
    fn place(&self) -> Option<(Kind, String)> {
        let entry = self
            .entries
            .iter()
            .find(|entry| !entry.readers.all.is_empty())?;
        (!self.unit.sources.is_empty()).then(|| (self.kind(), entry.place.seen.clone()))
    }

    /// Its path in its root, with the name of that root's directory.
    fn place_in_root(&self) -> Option<(Kind, String, String)> {
        let entry = self
            .entries
            .first()
            .filter(|_| self.kind() != Kind::Skill)?;
        let relative = paths::below(&entry.root.path, &entry.place.seen)?;
        Some((
            self.kind(),
            paths::name(&entry.root.path).to_owned(),
            relative.to_owned(),
        ))
    }

    fn name_if(&self, kind: Kind) -> Option<String> {
        if self.kind() == kind {
            self.unit.name.clone()
        } else {
            None
        }
    }
}

/// Pairs by path, then by identity, then by git's similarity of the entry file, then of all the files.
/// `edited` are the units that have a changed file.
pub(super) fn pair(
    base: Vec<Candidate>,
    head: Vec<Candidate>,
    edited: &BTreeSet<UnitId>,
) -> Vec<Pair> {
    let mut pool = Pool {
        base: base.into_iter().map(Some).collect(),
        head: head.into_iter().map(Some).collect(),
        pairs: Vec::new(),
        edited,
    };
    // A skill is one unit for all its places, and any other file is a unit for each.
    pool.by_key(|candidate| candidate.place().filter(|(kind, _)| *kind != Kind::Skill));
    pool.by_key(|candidate| Some(candidate.unit.id.clone()));
    pool.by_key(Candidate::place);
    pool.by_key(|candidate| Some((candidate.kind(), candidate.unit.root.clone())));
    pool.by_key(|candidate| candidate.unit.identity());
    pool.by_key(Candidate::place_in_root);
    let kinds: BTreeSet<Kind> = pool.base.iter().flatten().map(Candidate::kind).collect();
    for kind in kinds {
        pool.by_similarity(kind, 1);
        pool.by_similarity(kind, usize::MAX);
    }
    // One file has too little else to be known by once it is both moved and rewritten.
    for kind in [Kind::Agent, Kind::Command, Kind::Program] {
        pool.by_key(|candidate| candidate.name_if(kind));
    }
    // A skill takes the place of the command of its name.
    pool.by_keys(
        |old| old.name_if(Kind::Command),
        |new| new.name_if(Kind::Skill),
    );

    for old in std::mem::take(&mut pool.base).into_iter().flatten() {
        pool.add(Some(old), None);
    }
    for new in std::mem::take(&mut pool.head).into_iter().flatten() {
        pool.add(None, Some(new));
    }
    pool.pairs
}

/// A unit leaves its side when it is paired.
struct Pool<'a> {
    base: Vec<Option<Candidate>>,
    head: Vec<Option<Candidate>>,
    pairs: Vec<Pair>,
    edited: &'a BTreeSet<UnitId>,
}

impl Pool<'_> {
    fn add(&mut self, old: Option<Candidate>, new: Option<Candidate>) {
        let is_edited = old
            .iter()
            .chain(&new)
            .any(|side| self.edited.contains(&side.unit.id));
        let why = if is_edited {
            Why::Changed
        } else {
            Why::Affected
        };
        self.pairs.push(Pair::new(
            old.map(|old| old.unit),
            new.map(|new| new.unit),
            Some(why),
        ));
    }

    fn join(&mut self, old: usize, new: usize) {
        let (old, new) = (self.base[old].take(), self.head[new].take());
        self.add(old, new);
    }

    fn by_key<K: Eq + Hash>(&mut self, key: impl Fn(&Candidate) -> Option<K>) {
        self.by_keys(&key, &key);
    }

    fn by_keys<K: Eq + Hash>(
        &mut self,
        old_key: impl Fn(&Candidate) -> Option<K>,
        new_key: impl Fn(&Candidate) -> Option<K>,
    ) {
        let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        for (old, candidate) in self.base.iter().enumerate() {
            if let Some(key) = candidate.as_ref().and_then(&old_key) {
                waiting.entry(key).or_default().push_back(old);
            }
        }
        for new in 0..self.head.len() {
            let key = self.head[new].as_ref().and_then(&new_key);
            if let Some(old) = key.and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                self.join(old, new);
            }
        }
    }

    /// By the text of each unit's first `files`.
    fn by_similarity(&mut self, kind: Kind, files: usize) {
        let texts = |side: &[Option<Candidate>]| -> (Vec<usize>, Vec<String>) {
            let (mut indexes, mut texts) = (Vec::new(), Vec::new());
            for (index, candidate) in side.iter().enumerate() {
                if let Some(candidate) = candidate
                    .as_ref()
                    .filter(|candidate| candidate.kind() == kind)
                {
                    let sources = candidate.unit.sources.iter().take(files);
                    indexes.push(index);
                    texts.push(sources.map(|source| source.text.as_str()).collect());
                }
            }
            (indexes, texts)
        };
        let ((old, old_texts), (new, new_texts)) = (texts(&self.base), texts(&self.head));
        for (from, to) in pair_similar(&old_texts, &new_texts) {
            self.join(old[from], new[to]);
        }
    }
}
