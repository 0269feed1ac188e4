//! A pull request's diff as GitHub cut it. Only these lines can take a comment; a local diff may choose others.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use serde::Deserialize;

use super::api::Api;
use super::error::ApiError;

/// Lines are those of the head.
#[derive(Debug, Default)]
pub(super) struct Diff {
    files: HashMap<String, Lines>,
}

#[derive(Debug, Default)]
struct Lines {
    hunks: Vec<RangeInclusive<usize>>,
    added: BTreeSet<usize>,
}

impl Diff {
    /// Reads no further than the last of `paths`.
    pub(super) fn read(api: &Api, number: u64, paths: &BTreeSet<&str>) -> Result<Self, ApiError> {
        #[derive(Deserialize)]
        struct File {
            filename: String,
            /// Absent for a file that is large, reads as binary, or is only renamed.
            patch: Option<String>,
        }
        if paths.is_empty() {
            return Ok(Self::default());
        }
        let wanted = |file: &&File| paths.contains(file.filename.as_str());
        let route = api.route(format!("pulls/{number}/files"));
        let files = api.list_until(&route, |files| {
            files.iter().filter(wanted).count() == paths.len()
        })?;
        Ok(Self::of(files.iter().filter(wanted).map(|file| {
            (&*file.filename, file.patch.as_deref().unwrap_or_default())
        })))
    }

    pub(super) fn of<'a>(patches: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self {
            files: patches
                .into_iter()
                .map(|(path, patch)| (path.to_owned(), Lines::of(patch)))
                .collect(),
        }
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    /// Whether one hunk shows all of `lines`.
    pub(super) fn shows(&self, path: &str, lines: &RangeInclusive<usize>) -> bool {
        self.hunk_from(path, *lines.start())
            .is_some_and(|hunk| hunk.contains(lines.start()) && hunk.contains(lines.end()))
    }

    /// The first of `lines` that the diff shows.
    pub(super) fn first_shown(&self, path: &str, lines: &RangeInclusive<usize>) -> Option<usize> {
        let first = *self
            .hunk_from(path, *lines.start())?
            .start()
            .max(lines.start());
        lines.contains(&first).then_some(first)
    }

    /// The hunk that holds `line`, or else the next one.
    fn hunk_from(&self, path: &str, line: usize) -> Option<&RangeInclusive<usize>> {
        let hunks = &self.files.get(path)?.hunks;
        hunks.get(hunks.partition_point(|hunk| *hunk.end() < line))
    }

    pub(super) fn adds(&self, path: &str, line: usize) -> bool {
        self.files
            .get(path)
            .is_some_and(|file| file.added.contains(&line))
    }
}

impl Lines {
    /// Counts the lines that are there, since a patch can be cut short of what its header promises.
    fn of(patch: &str) -> Self {
        let mut lines = Self::default();
        let (mut first, mut next) = (0, 0_usize);
        for text in patch.split('\n') {
            if let Some(start) = hunk_start(text) {
                (first, next) = (start, start);
            } else if first > 0 && text.starts_with(['+', ' ']) {
                if text.starts_with('+') {
                    lines.added.insert(next);
                }
                if next > first {
                    lines.hunks.pop();
                }
                lines.hunks.push(first..=next);
                next = next.saturating_add(1);
            }
        }
        lines
    }
}

/// The `c` of `@@ -a,b +c,d @@`.
fn hunk_start(line: &str) -> Option<usize> {
    let (_, new) = line.strip_prefix("@@ -")?.split_once(" +")?;
    new.split([',', ' ']).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_must_lie_in_one_hunk() {
        let patch = "@@ -1,2 +1,2 @@\n a\n-b\n+@@ -9 +90 @@\n@@ -3 +3,2 @@ x\n c\n+d\n\\ No newline at end of file";
        let diff = Diff::of([("f", patch)]);
        assert!(diff.shows("f", &(1..=2)) && diff.shows("f", &(3..=4)));
        assert!(
            !diff.shows("f", &(2..=3)) && !diff.shows("f", &(5..=5)) && !diff.shows("g", &(1..=1))
        );
        assert_eq!(
            (1..100)
                .filter(|&line| diff.adds("f", line))
                .collect::<Vec<_>>(),
            [2, 4]
        );
    }

    #[test]
    fn a_long_finding_is_shown_from_where_the_diff_reaches_it() {
        let diff = Diff::of([("f", "@@ -9,2 +9,2 @@\n a\n-b\n+c")]);
        assert_eq!(
            [3..=12, 10..=12, 3..=8, 11..=12].map(|lines| diff.first_shown("f", &lines)),
            [Some(9), Some(10), None, None]
        );
    }
}
