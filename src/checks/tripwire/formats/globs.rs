//! A wire's globs, and matching many of them against many paths.

use aho_corasick::AhoCorasick;
use glob::Pattern;
use rustc_hash::FxHashMap;

use super::Wire;
use crate::model::unit::Location;

/// What stands for a value in Turtle that is a list or another blank node.
pub(super) const BLANK_NODE: &str = "[]";

/// A pattern of the `glob` crate for a whole path: `*` crosses `/`, and there are no braces.
#[derive(Debug, Clone)]
pub(crate) struct Glob {
    pub(crate) text: String,
    pub(crate) location: Option<Location>,
    pattern: Result<Pattern, &'static str>,
}

impl Glob {
    pub(crate) fn new(text: String, location: Option<Location>) -> Self {
        let pattern = if text.trim().is_empty() {
            Err("it is empty")
        } else if text.starts_with('/') {
            Err("it starts with `/`")
        } else if text.ends_with('/') && !text.ends_with("**/") {
            Err("it ends with `/`, where a directory's files need `/**`")
        } else if text.split('/').any(|segment| matches!(segment, "." | "..")) {
            Err("it has a `.` or `..` segment")
        } else if text == BLANK_NODE {
            Err("an empty class or an RDF list is no glob; give each glob as a string of its own")
        } else {
            Pattern::new(&text).map_err(|error| match error.msg {
                "invalid range pattern" => {
                    "a `[` opens no valid class; write `[[]` for the character"
                }
                other => other,
            })
        };
        Self {
            text,
            location,
            pattern,
        }
    }

    /// Why it can match no path.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        self.pattern.as_ref().err().copied()
    }

    pub(crate) fn matches(&self, path: &str) -> bool {
        self.pattern
            .as_ref()
            .is_ok_and(|pattern| pattern.matches(path))
    }
}

/// For each wire, the indices of the paths that it spans, in order.
///
/// A path is tried only against the globs whose rarest literal text it holds.
pub(crate) fn spanning(wires: &[&Wire], paths: &[&str]) -> Vec<Vec<usize>> {
    let mut owners: FxHashMap<&str, (&Glob, Vec<usize>)> = FxHashMap::default();
    for (index, wire) in wires.iter().enumerate() {
        for glob in &wire.globs {
            owners
                .entry(&glob.text)
                .or_insert((glob, Vec::new()))
                .1
                .push(index);
        }
    }
    let globs: Vec<_> = owners.into_values().collect();
    let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
    for literal in globs.iter().flat_map(|(glob, _)| literals(&glob.text)) {
        *uses.entry(literal).or_default() += 1;
    }
    let mut by_literal: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, (glob, _)) in globs.iter().enumerate() {
        let rarest =
            literals(&glob.text).min_by_key(|literal| (uses[literal], usize::MAX - literal.len()));
        by_literal
            .entry(rarest.unwrap_or_default())
            .or_default()
            .push(index);
    }
    let mut always = by_literal.remove("").unwrap_or_default();
    let (needles, groups): (Vec<_>, Vec<_>) = by_literal.into_iter().unzip();
    let searcher = AhoCorasick::new(needles)
        .inspect_err(|_| always.extend(groups.concat()))
        .ok();

    let mut spanned = vec![Vec::new(); wires.len()];
    let mut hits = Vec::new();
    for (at, path) in paths.iter().enumerate() {
        hits.clear();
        hits.extend(
            searcher
                .iter()
                .flat_map(|all| all.find_overlapping_iter(path))
                .map(|hit| hit.pattern()),
        );
        hits.sort_unstable();
        hits.dedup();
        let candidates = hits
            .iter()
            .flat_map(|hit| &groups[hit.as_usize()])
            .chain(&always);
        for (_, owners) in candidates
            .map(|&index| &globs[index])
            .filter(|(glob, _)| glob.matches(path))
        {
            for &owner in owners {
                if spanned[owner].last() != Some(&at) {
                    spanned[owner].push(at);
                }
            }
        }
    }
    spanned
}

/// Stretches of text that every path holds which `glob` matches.
fn literals(glob: &str) -> impl Iterator<Item = &str> {
    let outside_classes = match glob.split_once('[') {
        Some((before, rest)) => [before, rest.rsplit_once(']').map_or("", |(_, after)| after)],
        None => [glob, ""],
    };
    // `**/` can match nothing at all, its slash included.
    let stretches = outside_classes
        .into_iter()
        .flat_map(|part| part.split(['*', '?']));
    stretches
        .map(|stretch| stretch.trim_start_matches('/'))
        .filter(|stretch| !stretch.is_empty())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;

    use super::*;
    use crate::checks::tripwire::formats::{Origin, Statements};
    use crate::syntax::{Source, Span};

    proptest! {
        #[test]
        fn the_index_finds_what_trying_every_pair_finds(
            globs in prop::collection::vec(r"(a|b|/|\*|\*\*/|/\*\*|\?|\[!a\]|\[\]b\]|\]){1,5}", 1..12),
            paths in prop::collection::vec(r"[ab\]]{1,2}(/[ab]{1,2}){0,2}", 1..12),
        ) {
            let origin = Origin::File(Arc::new(Source::new("a", "")), Span::default());
            let mut statements = Statements::default();
            for (index, glob) in globs.iter().enumerate() {
                statements.about(&(index / 2).to_string(), &origin).add_glob(glob, None);
            }
            let wires = statements.wires();
            let (wires, paths): (Vec<_>, Vec<_>) = (wires.iter().collect(), paths.iter().map(String::as_str).collect());
            let slowly = |wire: &&Wire| {
                (0..paths.len()).filter(|&at| wire.globs.iter().any(|glob| glob.matches(paths[at]))).collect()
            };
            prop_assert_eq!(spanning(&wires, &paths), wires.iter().map(slowly).collect::<Vec<Vec<_>>>());
        }
    }
}
