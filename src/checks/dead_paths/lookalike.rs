//! The file that a broken path was probably meant for.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::hosts::common::references::Origins;
use crate::model::files::{Entry, Files};
use crate::syntax::mentions::Mention;
use crate::text::paths;

/// The path to write instead.
pub(super) enum Lookalike {
    /// It differs only in case or in Unicode form, so the written one works on macOS.
    Case(String),
    Extension(String),
}

pub(super) fn find(
    files: &dyn Files,
    origins: &Origins<'_>,
    mention: &Mention,
) -> Option<Lookalike> {
    let respelt = |any_extension| {
        let mut origins = origins.for_mention(mention).into_iter().flatten();
        origins.find_map(|origin| follow(files, origin, &mention.path, any_extension))
    };
    respelt(false)
        .map(Lookalike::Case)
        .or_else(|| respelt(true).map(Lookalike::Extension))
}

/// `path` with each segment that does not exist replaced by its only lookalike.
fn follow(files: &dyn Files, origin: &str, path: &str, any_extension: bool) -> Option<String> {
    let mut found = String::new();
    let mut segments = path
        .split('/')
        .filter(|segment| !matches!(*segment, "" | "."))
        .peekable();
    while let Some(segment) = segments.next() {
        let dir = files.resolve(&paths::join(origin, &found)).ok()?.path;
        if segment == ".." || files.kind(&paths::join(&dir, segment)).is_some() {
            found = paths::join(&found, segment);
            continue;
        }
        let entries = files.list(&dir);
        let folded_names = files.memo().of(&dir, || Folded::of(&entries));
        let only = match any_extension && segments.peek().is_none() {
            true => folded_names.stems.get(&folded(stem(segment))),
            false => folded_names.names.get(&folded(segment)),
        };
        found = paths::join(&found, &entries[(*only?)?].name);
    }
    files.exists(&paths::join(origin, &found)).then_some(found)
}

/// The place in a directory of the entry that has each folded name or stem; `None` if several have it.
#[derive(Default)]
struct Folded {
    names: FxHashMap<String, Option<usize>>,
    stems: FxHashMap<String, Option<usize>>,
}

impl Folded {
    fn of(entries: &[Entry]) -> Self {
        let mut all = Self::default();
        for (at, entry) in entries.iter().enumerate() {
            for (places, key) in [
                (&mut all.names, &*entry.name),
                (&mut all.stems, stem(&entry.name)),
            ] {
                places
                    .entry(folded(key))
                    .and_modify(|only| *only = None)
                    .or_insert(Some(at));
            }
        }
        all
    }
}

fn stem(name: &str) -> &str {
    paths::stem_and_extension(name).0
}

fn folded(name: &str) -> String {
    name.nfc().flat_map(char::to_lowercase).collect()
}
