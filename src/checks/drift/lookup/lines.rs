//! Following cited lines from one text of a file to another.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::checks::content::Mask;
use crate::checks::drift::formats::pin::Lines;
use crate::checks::drift::pinned::{Destination, Edited, Fate};
use crate::model::change::{Hunk, LineMap};
use crate::model::unit::Location;
use crate::repo::line_map;
use crate::syntax::{Source, Span};
use crate::text::phrase::count;

/// How much of the old and the new text a finding keeps.
const SHOWN_LINES: usize = 20;
const SHOWN_BYTES: usize = 400;
/// The most lines that are sought elsewhere in the file, or weighed as a line's successor.
const SOUGHT_LINES: usize = 200;
/// A line with fewer letters and digits, such as `}` or `else`, turns up elsewhere by chance.
const TELLING_CHARS: usize = 8;

/// A file at the pin, and what it became.
pub(super) struct Texts {
    old: Arc<Source>,
    /// `None` if the file is gone.
    new: Option<Arc<Source>>,
    is_renamed: bool,
    map: LineMap,
    /// For each text that is on exactly one line before and after, that line now.
    unique: OnceLock<FxHashMap<String, usize>>,
}

impl Texts {
    pub(super) fn new(old: Arc<Source>, new: Option<Arc<Source>>, is_renamed: bool) -> Self {
        let differs = new.as_ref().filter(|new| new.text != old.text);
        let map =
            differs.map(|new| line_map(comparable(&old).as_bytes(), comparable(new).as_bytes()));
        Self {
            old,
            new,
            is_renamed,
            map: map.unwrap_or_default(),
            unique: OnceLock::new(),
        }
    }

    pub(super) fn follow(&self, cited: Option<Lines>) -> Fate {
        let length = length(&self.old);
        match cited {
            Some(Lines { first: 0, .. }) => return Fate::Invalid("lines count from 1".into()),
            Some(lines) if lines.last < lines.first => {
                return Fate::Invalid("the range runs backwards".into());
            }
            Some(lines) if lines.last > length => {
                return Fate::Invalid(format!("the file has only {}", count(length, "line")));
            }
            _ => {}
        }
        let Some(new) = &self.new else {
            let old = cited
                .map(|lines| shown(&self.old, lines.first..lines.last + 1))
                .unwrap_or_default();
            let difference = [
                old.lines().next().unwrap_or_default().to_owned(),
                String::new(),
            ];
            return Fate::Changed(Box::new(Edited {
                old,
                difference,
                ..Edited::default()
            }));
        };
        let intact = |lines: Option<Lines>| match lines == cited && !self.is_renamed {
            true => Fate::Same,
            false => Fate::Moved(Destination {
                path: new.path.clone(),
                lines,
            }),
        };
        let Some(lines) = cited else {
            return match self.map.hunks.first() {
                Some(hunk) => self.edited(new, hunk, hunk.old.clone(), hunk.new.clone(), true),
                None => intact(None),
            };
        };
        let ahead = self
            .map
            .hunks
            .partition_point(|hunk| hunk.old.end <= lines.first);
        let from = |first: usize| {
            Some(Lines {
                first,
                last: first + (lines.last - lines.first),
            })
        };
        let Some(hunk) = self
            .map
            .hunks
            .get(ahead)
            .filter(|hunk| hunk.old.start <= lines.last)
        else {
            return intact(self.map.forward(lines.first).and_then(from));
        };
        match self.pasted(new, lines) {
            Some(first) => intact(from(first)),
            None => self.edited(
                new,
                hunk,
                lines.first..lines.last + 1,
                self.successor(new, lines),
                false,
            ),
        }
    }

    fn edited(
        &self,
        new: &Arc<Source>,
        hunk: &Hunk,
        was: Range<usize>,
        is: Range<usize>,
        is_whole: bool,
    ) -> Fate {
        let lines = (!is.is_empty()).then(|| Lines {
            first: is.start,
            last: is.end - 1,
        });
        let now = (is_whole || lines.is_some()).then(|| Destination {
            path: new.path.clone(),
            lines: lines.filter(|_| !is_whole),
        });
        let starts = [hunk.old.start.max(was.start), hunk.new.start.max(is.start)];
        let first_of = |file, start: usize, end: usize| shown(file, start..end.min(start + 1));
        let difference = [
            first_of(&self.old, starts[0], hunk.old.end),
            first_of(new, starts[1], hunk.new.end),
        ];
        let location = Some(Location::Text(
            Arc::clone(new),
            new.line(starts[1].min(length(new)).max(1)),
        ));
        Fate::Changed(Box::new(Edited {
            now,
            old: shown(&self.old, was),
            new: shown(new, is),
            difference,
            location,
        }))
    }

    /// Where lines that were cut out start now, if they stand whole in one other place.
    fn pasted(&self, new: &Source, lines: Lines) -> Option<usize> {
        let cited = lines.first..lines.last + 1;
        if cited.len() > SOUGHT_LINES {
            return None;
        }
        let unique = self.unique.get_or_init(|| {
            let (before, mut after) = (sole_lines(&self.old), sole_lines(new));
            after.retain(|text, _| before.contains_key(text));
            after
                .into_iter()
                .map(|(text, number)| (text.to_owned(), number))
                .collect()
        });
        let first = cited.clone().find_map(|number| {
            let text = line(&self.old, number);
            if text.len() > 4 * SHOWN_BYTES {
                return None;
            }
            unique
                .get(text)?
                .checked_sub(number - lines.first)
                .filter(|&first| first > 0)
        })?;
        let is_whole = first + cited.len() - 1 <= length(new)
            && cited
                .zip(first..)
                .all(|(was, is)| line(&self.old, was) == line(new, is));
        is_whole.then_some(first)
    }

    /// The lines that stand where edited ones stood.
    fn successor(&self, new: &Source, lines: Lines) -> Range<usize> {
        let of_line = |number: usize| {
            if let Some(kept) = self.map.forward(number) {
                return kept..kept + 1;
            }
            let Hunk { old, new: put } = &self.map.hunks[self
                .map
                .hunks
                .partition_point(|hunk| hunk.old.end <= number)];
            let text = cut(line(&self.old, number));
            let likeness = |other: usize| strsim::sorensen_dice(text, cut(line(new, other)));
            let likest = || {
                let weighed = put
                    .clone()
                    .take(SOUGHT_LINES)
                    .rev()
                    .map(|other| (other, likeness(other)));
                weighed
                    .max_by(|a, b| a.1.total_cmp(&b.1))
                    .map(|(other, _)| other)
            };
            let best = if old.len() == put.len() {
                Some(put.start + (number - old.start))
            } else {
                likest()
            };
            best.map_or(put.clone(), |best| best..best + 1)
        };
        let (first, last) = (of_line(lines.first), of_line(lines.last));
        first.start..last.end.max(first.end)
    }
}

/// A checkout's line ends, space before them, and the break after the last line are no part of what a line says.
pub(super) fn comparable(file: &Source) -> String {
    file.lines()
        .flat_map(|(_, line)| [line.trim_end(), "\n"])
        .collect()
}

fn length(file: &Source) -> usize {
    file.line_of(file.text.len()) - usize::from(file.text.is_empty() || file.text.ends_with('\n'))
}

fn line(file: &Source, number: usize) -> &str {
    file.slice(file.line(number))
}

fn cut(text: &str) -> &str {
    &text[..text.floor_char_boundary(SHOWN_BYTES)]
}

/// Secrets are masked here, since one line of a private key is known for one only within its file.
fn shown(file: &Source, lines: Range<usize>) -> String {
    let masked = |number| {
        let start = file.line(number).start;
        Mask::slice(
            file,
            Span::new(start, start + cut(line(file, number)).len()),
        )
    };
    lines
        .take(SHOWN_LINES)
        .map(masked)
        .collect::<Vec<_>>()
        .join("\n")
}

/// The telling lines that a file has only once, with their numbers.
fn sole_lines(file: &Source) -> FxHashMap<&str, usize> {
    let mut seen = FxHashMap::default();
    for (text, number) in file.lines().map(|(_, text)| text).zip(1..) {
        if text
            .chars()
            .filter(|c| c.is_alphanumeric())
            .nth(TELLING_CHARS - 1)
            .is_some()
        {
            seen.entry(text)
                .and_modify(|first| *first = 0)
                .or_insert(number);
        }
    }
    seen.retain(|_, number| *number > 0);
    seen
}
