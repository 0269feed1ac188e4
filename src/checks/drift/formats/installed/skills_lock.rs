//! `skills-lock.json`, which the `skills` installer writes.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{Install, Installer, LineEnds, origin};
use crate::model::unit::Location;
use crate::syntax::{Source, SyntaxError, json};
use crate::text::digest::sha256;
use crate::text::paths;

/// ASCII in the order of Unicode's collation, which JavaScript's `localeCompare` follows.
const RANKING: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";

pub(super) fn parse(source: &Arc<Source>, root: &str) -> Result<Vec<Install>, SyntaxError> {
    let tree = json::parse(source)?;
    let Some(skills) = tree.get("skills").filter(|skills| skills.is_map()) else {
        let span = tree.get("skills").unwrap_or(&tree).span;
        return Err(SyntaxError::new(
            span,
            "it has no `skills` map, so the installer reads it as empty",
        ));
    };
    let installs = skills.fields().iter().map(|field| {
        let entry = &field.value;
        let location = Location::Text(Arc::clone(source), field.key_span);
        let mut install =
            Install::new(Installer::SkillsLock, &field.key, location).pinned_by(source, entry);
        let from = entry.text("source").unwrap_or_default();
        install.origin = Some(match entry.text("sourceType") {
            Some("local" | "node_modules") => from.to_owned(),
            _ => origin(from),
        });
        if entry.text("sourceType") == Some("local") {
            install.local_source = paths::normalise(root, from);
        }
        install
    });
    Ok(installs.collect())
}

/// The directory that the installer gives the skill `name`.
pub(crate) fn directory(name: &str) -> String {
    let lower = name.to_lowercase();
    let words = lower.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | '_'));
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
        .trim_matches(['.', '-'])
        .to_owned()
}

/// The `computedHash` of a folder's files, each with its path in the folder.
pub(crate) fn computed_hash<'a>(
    files: impl Iterator<Item = &'a (String, Vec<u8>)>,
    ends: LineEnds,
) -> String {
    let mut files: Vec<_> = files.collect();
    files.sort_by_cached_key(|(path, _)| collation_key(path));
    sha256(
        files
            .into_iter()
            .flat_map(|(path, bytes)| [path.as_bytes().into(), ends.applied(bytes)]),
    )
}

/// Letters decide, then accents, then case with lower case first. Other scripts follow ASCII by code point.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CollationKey {
    letters: Vec<usize>,
    accents: Vec<char>,
    is_upper_case: Vec<bool>,
}

fn collation_key(path: &str) -> CollationKey {
    let rank = |c: char| RANKING.find(c).unwrap_or(RANKING.len() + c as usize);
    let letters = || path.nfd().filter(|&c| !is_combining_mark(c));
    CollationKey {
        letters: letters().flat_map(char::to_lowercase).map(rank).collect(),
        accents: path
            .nfd()
            .map(|c| if is_combining_mark(c) { c } else { '\0' })
            .collect(),
        is_upper_case: letters().map(char::is_uppercase).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_equals_the_installers() {
        let files = [
            ("SKILL.md".to_owned(), b"s\n".to_vec()),
            ("references/a.md".to_owned(), b"a\n".to_vec()),
        ];
        assert_eq!(
            computed_hash(files.iter(), LineEnds::AsStored),
            "18827dc00b1d31760fe6e2ee2c8fd60c2819a9004a56a4a0571eb4db51c123e9"
        );
    }

    #[test]
    fn paths_sort_as_javascript_sorts_them() {
        let sorted = [
            "_a", "a", "A", "a_b", "a-b", "a.b", "a/b", "a1", "ab", "aB", "Ab", "e", "é", "éa",
            "eb", "Z",
        ];
        assert!(sorted.is_sorted_by_key(|path| collation_key(path)));
    }

    #[test]
    fn a_name_becomes_a_directory_that_stays_in_place() {
        assert_eq!(directory("../PDF  Tools & v1.2!"), "pdf-tools-v1.2");
    }
}
