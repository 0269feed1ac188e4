//! The file that a broken path was probably meant for.

use unicode_normalization::UnicodeNormalization;

use crate::files::Files;
use crate::formats::mentions::Mention;
use crate::paths;
use crate::references::Origins;

/// The path to write instead.
pub(super) enum Lookalike {
    /// It differs only in case or in Unicode form, so the written one works on macOS.
    Case(String),
    Extension(String),
}

pub(super) fn find(files: &dyn Files, origins: &Origins<'_>, mention: &Mention) -> Option<Lookalike> {
    let respelt = |same_file: &dyn Fn(&str, &str) -> bool| {
        origins
            .for_mention(mention)
            .into_iter()
            .flatten()
            .find_map(|origin| follow(files, origin, &mention.path, same_file))
    };
    let same_stem =
        |a: &str, b: &str| folded(paths::stem_and_extension(a).0).eq(folded(paths::stem_and_extension(b).0));
    respelt(&same_letters).map(Lookalike::Case).or_else(|| respelt(&same_stem).map(Lookalike::Extension))
}

/// `path` with each segment that does not exist replaced by its only lookalike.
fn follow(
    files: &dyn Files,
    origin: &str,
    path: &str,
    same_file: &dyn Fn(&str, &str) -> bool,
) -> Option<String> {
    let mut found = String::new();
    let mut segments = path.split('/').filter(|segment| !matches!(*segment, "" | ".")).peekable();
    while let Some(segment) = segments.next() {
        let dir = files.resolve(&paths::join(origin, &found)).ok()?.path;
        if segment == ".." || files.kind(&paths::join(&dir, segment)).is_some() {
            found = paths::join(&found, segment);
            continue;
        }
        let is_alike = if segments.peek().is_some() { &same_letters } else { same_file };
        let entries = files.list(&dir);
        let mut alike = entries.iter().filter(|entry| is_alike(&entry.name, segment));
        found = paths::join(&found, &alike.next().filter(|_| alike.next().is_none())?.name);
    }
    files.exists(&paths::join(origin, &found)).then_some(found)
}

fn same_letters(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.nfc().flat_map(char::to_lowercase)
}
