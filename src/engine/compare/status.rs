//! Pairing the base's findings with the head's: by rule and subject, and by count where there are several.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::suppress::Suppressions;
use crate::checks::Diagnostic;
use crate::model::finding::Status;
use crate::model::unit::Location;
use crate::syntax::Span;
use crate::text::paths;

/// How much of a finding's surroundings tells it from a twin, in bytes on each side.
const REACH: usize = 200;

/// The head's findings in order, then those of the base that are fixed.
pub(super) fn assign(
    old: Vec<Diagnostic>,
    mut new: Vec<Diagnostic>,
    suppressions: &mut Suppressions<'_>,
) -> Vec<(Diagnostic, Status)> {
    new.sort_by(|a, b| position(a).cmp(&position(b)));
    let mut partners = vec![None; new.len()];
    let mut taken = vec![false; old.len()];
    // Of several alike, those on an unchanged line pair first, so that `new` lands on the one that was added.
    pair(&old, &new, &mut partners, &mut taken, |found| {
        (
            key(found),
            paths::name(found.location.path()),
            surroundings(found),
        )
    });
    pair(&old, &new, &mut partners, &mut taken, key);

    let mut judged = Vec::with_capacity(new.len());
    for (found, partner) in new.into_iter().zip(partners) {
        let mut stood_before = |before: &Diagnostic| {
            found.level <= before.level && !suppressions.silenced_in_base(before)
        };
        let is_old =
            !found.always_new && partner.is_some_and(|index: usize| stood_before(&old[index]));
        let status = match (suppressions.silence(&found), is_old) {
            (true, _) => Status::Suppressed,
            (false, true) => Status::Existing,
            (false, false) => Status::New,
        };
        judged.push((found, status));
    }
    let gone = old
        .into_iter()
        .zip(taken)
        .filter(|(found, taken)| !taken && !suppressions.silenced_in_base(found));
    judged.extend(gone.map(|(found, _)| (found, Status::Fixed)));
    judged
}

fn pair<'a, K: Eq + Hash>(
    old: &'a [Diagnostic],
    new: &'a [Diagnostic],
    partners: &mut [Option<usize>],
    taken: &mut [bool],
    key: impl Fn(&'a Diagnostic) -> K,
) {
    let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
    for (index, found) in old.iter().enumerate().filter(|(index, _)| !taken[*index]) {
        waiting.entry(key(found)).or_default().push_back(index);
    }
    if waiting.is_empty() {
        return;
    }
    for (found, partner) in new
        .iter()
        .zip(partners)
        .filter(|(_, partner)| partner.is_none())
    {
        *partner = waiting.get_mut(&key(found)).and_then(VecDeque::pop_front);
        if let Some(index) = *partner {
            taken[index] = true;
        }
    }
}

fn key(found: &Diagnostic) -> (&str, &str) {
    (found.rule.id, &found.subject)
}

fn position(found: &Diagnostic) -> (&str, Span) {
    match &found.location {
        Location::Text(source, span) => (&source.path, *span),
        Location::File(path) => (path, Span::default()),
    }
}

fn surroundings(found: &Diagnostic) -> &[u8] {
    let Location::Text(source, span) = &found.location else {
        return &[];
    };
    let line = source.line_at(span.start);
    let near = line.start.max(span.start.saturating_sub(REACH))..line.end.min(span.start + REACH);
    source
        .text
        .as_bytes()
        .get(near)
        .unwrap_or_default()
        .trim_ascii()
}
