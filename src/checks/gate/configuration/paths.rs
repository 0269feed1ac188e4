//! What `exclude` and `[[ignore]]` newly leave out.
//!
//! A pattern is compared by samples: paths that it matches, with a name that no pattern spells out in the place of
//! each wildcard. What matches those samples matches all that the pattern does.

use rustc_hash::FxHashSet;

use super::Moved;
use crate::checks::settings::{Ignore, Loosening, named, selects};
use crate::syntax::patterns::Patterns;
use crate::text::paths;
use crate::text::phrase::code;

const ANY_NAME: &str = "\u{1}\u{2}\u{3}";

/// A new `[[ignore]]` is held against this many of the base's at most, so that the cost stays linear.
const MOST_IGNORES: usize = 64;

pub(super) fn covers_everything(patterns: &Patterns) -> bool {
    patterns.matches(&format!("{ANY_NAME}/{ANY_NAME}"), false)
}

pub(super) fn excludes(old: &Patterns, new: &Patterns, moved: Moved<'_>) -> Option<Loosening> {
    let added = Earlier::of(vec![old], moved).lacks(new);
    let is_default = |line: &&str| paths::FOREIGN.contains(&folder(line).trim_start_matches("**/"));
    let template = if added.iter().all(is_default) {
        "excludes {} entirely. By default, the files there that a host loads are still checked"
    } else {
        "excludes {}, so what lies there is no longer checked"
    };
    Loosening::listing(&["exclude"], template, &added)
}

/// One loosening for each `wanted` entry of `new` that silences more than `old` did.
pub(super) fn ignores(
    old: &[Ignore],
    new: &[Ignore],
    moved: Moved<'_>,
    wanted: &dyn Fn(&Ignore) -> bool,
) -> Vec<Loosening> {
    fn identity(ignore: &Ignore) -> (&str, Option<&[String]>) {
        (ignore.rule(), ignore.paths().map(Patterns::lines))
    }
    let unchanged: FxHashSet<_> = old.iter().map(identity).collect();
    let kept: FxHashSet<_> = new.iter().map(identity).collect();
    // An entry that is edited is most likely covered by one that is gone.
    let mut candidates: Vec<_> = old.iter().collect();
    candidates.sort_by_key(|ignore| kept.contains(&identity(ignore)));
    candidates.truncate(MOST_IGNORES);

    let mut found = Vec::new();
    for (index, ignore) in new.iter().enumerate() {
        if unchanged.contains(&identity(ignore)) || !wanted(ignore) {
            continue;
        }
        let covers_rule = |earlier: &&&Ignore| {
            earlier.rule() == ignore.rule() || selects(earlier.rule(), ignore.rule())
        };
        let earlier: Option<Vec<_>> = candidates
            .iter()
            .filter(covers_rule)
            .map(|earlier| earlier.paths())
            .collect();
        // One of them names no paths, and so has all.
        let Some(earlier) = earlier else { continue };
        let place = match ignore.paths() {
            None if earlier.iter().copied().any(covers_everything) => continue,
            None => "everywhere".to_owned(),
            Some(paths) => match &Earlier::of(earlier, moved).lacks(paths)[..] {
                [] => continue,
                added => format!("under {}", named(added)),
            },
        };
        let words = format!("ignores the findings of {} {place}", code(ignore.rule()));
        found.push(Loosening::new(
            &["ignore", &index.to_string(), "rule"],
            words,
        ));
    }
    found
}

/// What the base left out.
struct Earlier<'a> {
    lists: Vec<&'a Patterns>,
    moved: Moved<'a>,
}

impl<'a> Earlier<'a> {
    fn of(lists: Vec<&'a Patterns>, moved: Moved<'a>) -> Self {
        Self { lists, moved }
    }

    /// The patterns for what `new` matches and these did not: its own lines, and exceptions that are gone.
    fn lacks(&self, new: &'a Patterns) -> Vec<&'a str> {
        let old_lines = || self.lists.iter().flat_map(|list| list.lines());
        let known: FxHashSet<_> = old_lines().collect();
        let kept: FxHashSet<_> = new.lines().iter().collect();
        let gone = old_lines().filter(|line| !kept.contains(line));
        let followed: FxHashSet<_> = gone.filter_map(|line| (self.moved)(folder(line))).collect();
        let is_new = |sample: &String| {
            // A malformed pattern may give a sample that is no path from the root.
            let path = paths::normalise("", sample.trim_start_matches('/')).unwrap_or_default();
            new.matches(&path, false) && !self.lists.iter().any(|list| list.matches(&path, false))
        };

        let mut added = Vec::new();
        for line in new.lines().iter().filter(|line| !line.starts_with('!')) {
            // A class or an alternative has no one sample.
            let is_unknown = line.contains(['[', '{', '\\']) && !known.contains(line);
            let is_wider = is_unknown
                || samples(line)
                    .map(|path| format!("{path}/{ANY_NAME}"))
                    .any(|path| is_new(&path));
            if is_wider && !followed.contains(folder(line)) {
                added.push(line.as_str());
            }
        }
        for line in old_lines() {
            let Some(exception) = line.strip_prefix('!') else {
                continue;
            };
            let is_unknown =
                line.contains(['[', '{', '\\']) && !kept.contains(line) && !kept.is_empty();
            if is_unknown
                || samples(exception)
                    .any(|path| is_new(&format!("{path}/{ANY_NAME}")) || is_new(&path))
            {
                added.push(exception);
            }
        }
        added
    }
}

/// The file or the folder that a plain pattern names.
fn folder(line: &str) -> &str {
    line.trim_start_matches("./")
        .trim_start_matches('/')
        .trim_end_matches("/**")
        .trim_end_matches('/')
}

/// Paths that `line` names: the shallowest, and a deeper one.
fn samples(line: &str) -> impl Iterator<Item = String> {
    let line = line
        .strip_prefix("./")
        .unwrap_or(line)
        .trim_end()
        .trim_end_matches('/');
    let anchored = if line.contains('/') {
        line.trim_start_matches('/').to_owned()
    } else {
        format!("**/{line}")
    };
    ["", "*/*/"].into_iter().map(move |folders| {
        anchored
            .replace("**/", folders)
            .replace("**", "*")
            .replace('*', ANY_NAME)
            .replace('?', "\u{1}")
    })
}
