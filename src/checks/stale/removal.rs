//! The part of a change that took something away, and what it put in its place.

use std::sync::Arc;

use super::loss::Rewrite;
use super::trees::{Side, Trees};
use crate::model::change::{Hunk, LineMap};
use crate::model::unit::Location;
use crate::syntax::{Source, Span};
use crate::text::paths;

/// How many of a hunk's new lines are tried as the old line's successor.
const MOST_LINES: usize = 200;

#[derive(Debug, Clone)]
pub(super) struct Removal {
    /// What one move has in common, however many things it takes. It is part of a fingerprint.
    pub(super) cause: String,
    /// In the head, unless the file is deleted.
    pub(super) location: Location,
    /// The new name, or the new path from the root.
    pub(super) successor: Option<Rewrite>,
}

/// The head's version of one of the base's files.
struct Edited {
    new: Arc<Source>,
    lines: LineMap,
}

impl Trees<'_> {
    /// For a file or directory that the head lacks.
    pub(super) fn removal_of_path(&self, path: &str) -> Removal {
        let removal = self.memo.of(path, || {
            let (change, successor) = (self.change, self.moved_to(path));
            let above = paths::ancestors(path).take_while(|dir| self.is_gone(dir));
            let cause = match (above.last(), &successor) {
                (Some(top), _) => self.removal_of_path(top).cause,
                (None, Some(new)) => one_move(path, new),
                (None, None) => path.to_owned(),
            };
            let file = change.below(path).first().map_or(path, |file| &file.path);
            Removal {
                cause,
                location: Location::File(change.renamed_to(file).unwrap_or(file).to_owned()),
                successor: successor.map(|text| Rewrite {
                    // A directory that is emptied into another is not that one.
                    is_certain: change.base().kind(&text).is_none(),
                    text,
                }),
            }
        });
        Removal::clone(&removal)
    }

    /// For a name that goes because its file does.
    pub(super) fn removal_with_file(&self, path: &str) -> Removal {
        Removal {
            successor: None,
            ..self.removal_of_path(path)
        }
    }

    /// A directory has moved if most of its files have, all to one place.
    fn moved_to(&self, path: &str) -> Option<String> {
        let files = self.change.below(path);
        let moved = files
            .iter()
            .filter(|file| self.change.renamed_to(&file.path).is_some());
        // One empty `__init__.py` is like any other.
        let is_empty = |file: &str| self.change.base().raw_if_present(file, 0).is_ok();
        let has_moved = match files {
            [] => {
                !is_empty(path)
                    || self.is_gone(paths::parent(path))
                        && self.moved_to(paths::parent(path)).is_some()
            }
            _ => moved.count() * 2 > files.len() && !files.iter().all(|file| is_empty(&file.path)),
        };
        self.change.moved_to(path).filter(|_| has_moved)
    }

    /// For a name that stood at `span` of the base's file `old`.
    pub(super) fn removal_of_name(&self, old: &Source, span: Span) -> Removal {
        let mut removal = self.removal_of_words(old, span);
        let is_a_name = |text: &str| {
            text.chars()
                .all(|c| c.is_alphanumeric() || "_-:./@$".contains(c))
        };
        removal.successor.take_if(|new| !is_a_name(&new.text));
        removal
    }

    pub(super) fn removal_of_words(&self, old: &Source, span: Span) -> Removal {
        let edited = self.memo.of(&old.path, || {
            let new = self.text(Side::Head, self.successor(&old.path)?)?;
            let lines = self.change.lines(&old.text, &new.text);
            Some(Edited { new, lines })
        });
        let Some(Edited { new, lines }) = &*edited else {
            return self.removal_with_file(&old.path);
        };
        let number = old.line_of(span.start);
        let passed = lines.hunks.partition_point(|hunk| hunk.old.end <= number);
        // If the line itself stays, the nearest edit is the best guess at what took its meaning.
        let hunk = lines.hunks.get(passed).or(lines.hunks.last());
        let replacement = hunk
            .filter(|hunk| hunk.old.contains(&number))
            .and_then(|hunk| replacement(old, span, new, hunk));
        let nearest = || {
            let line = hunk.map_or(number, |hunk| line_for(number, hunk));
            let last = new.line_of(new.text.len().saturating_sub(1));
            Span::of(new.slice(new.line(line.min(last))).trim(), &new.text)
        };
        let at = replacement.as_ref().map_or_else(nearest, |(at, _)| *at);
        // All that one stretch of deleted lines takes is one removal.
        let first = hunk.filter(|hunk| replacement.is_none() && hunk.old.contains(&number));
        let what = first.map_or(span, |hunk| old.line(hunk.old.start));
        let what = old.slice(what).trim();
        Removal {
            cause: format!("{}#{}", old.path, &what[..what.floor_char_boundary(200)]),
            location: Location::Text(Arc::clone(new), at),
            successor: replacement.map(|(_, successor)| successor),
        }
    }
}

/// All that goes from one directory to one other is one move, and so is all that keeps its way below them.
fn one_move(old: &str, new: &str) -> String {
    let (mut from, mut to) = (paths::parent(old), paths::parent(new));
    if from == to {
        return old.to_owned();
    }
    while paths::name(from) == paths::name(to) {
        (from, to) = (paths::parent(from), paths::parent(to));
    }
    format!("{from} -> {to}")
}

/// The new line that stands where the old line `number` did. After a plain deletion, that is the line above.
fn line_for(number: usize, Hunk { old, new }: &Hunk) -> usize {
    (new.start + number.saturating_sub(old.start))
        .min(new.end.saturating_sub(1))
        .max(1)
}

/// What the one new line that is otherwise the same has in the place of `span`.
fn replacement(old: &Source, span: Span, new: &Source, hunk: &Hunk) -> Option<(Span, Rewrite)> {
    let line = old.line_at(span.start);
    let before = old.slice(Span::new(line.start, span.start));
    // The last entry of a list has no comma.
    let after = old
        .slice(Span::new(span.end.min(line.end), line.end))
        .trim_end_matches(',');
    let lines = |source: &'_ Source, numbers: std::ops::Range<usize>| -> Vec<Span> {
        numbers
            .take(MOST_LINES)
            .map(|number| source.line(number))
            .collect()
    };
    let (old_lines, new_lines) = (lines(old, hunk.old.clone()), lines(new, hunk.new.clone()));
    let is_new = |text: &str| !old_lines.iter().any(|line| old.slice(*line) == text);
    let middles: Vec<_> = new_lines
        .iter()
        .map(|line| new.slice(*line))
        .filter(|text| is_new(text))
        .filter_map(|text| {
            text.strip_prefix(before)?
                .trim_end_matches(',')
                .strip_suffix(after)
        })
        .filter(|middle| !middle.is_empty() && *middle != old.slice(span))
        .collect();
    let [middle] = middles[..] else { return None };
    // Anything else that changes with it may mean that one thing went and another came.
    let is_only_renamed = |(was, is): (&Span, &Span)| {
        *was == line || old.slice(*was).replace(old.slice(span), middle) == new.slice(*is)
    };
    let is_certain =
        hunk.old.len() == hunk.new.len() && old_lines.iter().zip(&new_lines).all(is_only_renamed);
    let text = middle.to_owned();
    Some((Span::of(middle, &new.text), Rewrite { text, is_certain }))
}
