//! What one rule said of one side of a unit, in bounded memory.
//!
//! A file can hold millions of faults. Each leaves a small [`Mark`], which is enough to pair it across the change
//! and to tell whether it is silenced. Only a few are held whole, and the engine runs the rule again for any other
//! that it wants to list.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, LazyLock};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Diagnostic;
use crate::model::finding::Level;
use crate::model::gap::Gap;
use crate::model::unit::Location;
use crate::syntax::Span;
use crate::text::paths;

/// How much of a finding's surroundings tells it from a twin, in bytes on each side.
const REACH: usize = 200;

/// With a key that is new in each run, no change can be written so that its subject passes for an old one.
static SUBJECTS: LazyLock<RandomState> = LazyLock::new(RandomState::new);

/// Which diagnostics are held whole.
#[derive(Debug)]
pub(crate) enum Hold {
    First(usize),
    /// By their place in the order of reporting.
    These(BTreeSet<usize>),
    /// Those that state what a host loses.
    Losses,
}

/// What the comparison needs of a diagnostic.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Mark {
    /// A digest of its subject.
    pub(crate) subject: u64,
    /// A digest of its file's name and of the text around it.
    pub(crate) surroundings: u32,
    /// An index into [`Reported::files`].
    pub(crate) file: u32,
    pub(crate) start: u32,
    pub(crate) level: Level,
    pub(crate) always_new: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Reported {
    count: usize,
    /// One for each diagnostic, in the order of reporting.
    pub(crate) marks: Vec<Mark>,
    /// By the place of their marks.
    pub(crate) held: BTreeMap<usize, Diagnostic>,
    /// Some location in each file.
    pub(crate) files: Vec<Location>,
    /// A rule may report on both sides' texts of one path, so a text is known by its address too.
    known_files: FxHashMap<(usize, String), u32>,
    pub(crate) gaps: Vec<Gap>,
}

impl Reported {
    pub(super) fn add(&mut self, found: Diagnostic, hold: &Hold) {
        let place = self.count;
        self.count += 1;
        // On a second run the marks are already known.
        if !matches!(hold, Hold::These(_)) {
            self.mark(&found);
        }
        let is_held = match hold {
            Hold::First(count) => place < *count,
            Hold::These(places) => places.contains(&place),
            Hold::Losses => !found.losses.is_empty(),
        };
        if is_held {
            self.held.insert(place, found);
        }
    }

    fn mark(&mut self, found: &Diagnostic) {
        let file = self.file_of(&found.location);
        let name = paths::name(found.location.path());
        self.marks.push(Mark {
            subject: SUBJECTS.hash_one(&found.subject),
            surroundings: FxBuildHasher.hash_one((name, surroundings(&found.location))) as u32,
            file,
            start: match &found.location {
                Location::Text(_, span) => span.start as u32,
                Location::File(_) => 0,
            },
            level: found.level,
            always_new: found.always_new,
        });
    }

    fn file_of(&mut self, location: &Location) -> u32 {
        let address = match location {
            Location::Text(source, _) => Arc::as_ptr(source).addr(),
            Location::File(_) => 0,
        };
        let key = (address, location.path().to_owned());
        *self.known_files.entry(key).or_insert_with(|| {
            self.files.push(location.clone());
            self.files.len() as u32 - 1
        })
    }

    pub(crate) fn path(&self, mark: &Mark) -> &str {
        self.files[mark.file as usize].path()
    }

    /// Where the diagnostic starts.
    pub(crate) fn location(&self, mark: &Mark) -> Location {
        match &self.files[mark.file as usize] {
            Location::Text(source, _) => {
                Location::Text(Arc::clone(source), Span::point(mark.start as usize))
            }
            file => file.clone(),
        }
    }
}

fn surroundings(location: &Location) -> &[u8] {
    let Location::Text(source, span) = location else {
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
