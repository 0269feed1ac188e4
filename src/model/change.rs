//! The read-only view of a change: which files differ, where they went, and how their lines correspond.

use std::ops::Range;

use super::files::{EntryKind, Files};

/// A path whose content, kind or mode differs. A rename is two of these.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ChangedFile {
    pub(crate) path: String,
    /// `None` if the base has no file, link or submodule there.
    pub(crate) before: Option<EntryKind>,
    pub(crate) after: Option<EntryKind>,
}

impl ChangedFile {
    /// Whether it is deleted, is another kind of entry now, or is a link that leads elsewhere.
    pub(crate) fn is_gone(&self) -> bool {
        self.before.is_some() && (self.after != self.before || self.before == Some(EntryKind::Link))
    }
}

pub(crate) trait Changes: Sync {
    fn base(&self) -> &dyn Files;

    fn head(&self) -> &dyn Files;

    /// Sorted by path.
    fn files(&self) -> &[ChangedFile];

    /// Whether a path that led somewhere in the base can lead nowhere now.
    fn removes_anything(&self) -> bool;

    /// Where a deleted file went. The first call reads every added and deleted file.
    fn renamed_to(&self, path: &str) -> Option<&str>;

    /// How the lines of two texts correspond.
    fn lines(&self, old: &str, new: &str) -> LineMap;

    fn file(&self, path: &str) -> Option<&ChangedFile> {
        let files = self.files();
        files
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .ok()
            .map(|index| &files[index])
    }

    /// Where a file went, or a directory whose files all went to one other.
    fn moved_to(&self, path: &str) -> Option<String> {
        if let Some(new) = self.renamed_to(path) {
            return Some(new.to_owned());
        }
        let mut places = self.below(path).iter().filter_map(|file| {
            let rest = crate::text::paths::below(path, &file.path)?;
            self.renamed_to(&file.path)?
                .strip_suffix(rest)?
                .strip_suffix('/')
        });
        let first = places.next()?;
        places.all(|place| place == first).then(|| first.to_owned())
    }

    /// Whether `path`, or anything below it, changed.
    fn touches(&self, path: &str) -> bool {
        self.file(path).is_some() || !self.below(path).is_empty()
    }

    /// Whether it [touches](Changes::touches) `path`, or a link that stands for a directory above it.
    fn reaches_below(&self, path: &str) -> bool {
        self.touches(path)
            || crate::text::paths::ancestors(path).any(|above| self.file(above).is_some())
    }

    /// Whether what `path` leads to on `side` changed, or any link on the way to it.
    fn alters(&self, side: &dyn Files, path: &str) -> bool {
        let mut is_altered = false;
        // Where the way ends does not matter, only what it passes.
        let _ = side.trace(path, &mut |step| is_altered |= self.file(step).is_some());
        is_altered
    }

    /// The changed files below `dir`.
    fn below(&self, dir: &str) -> &[ChangedFile] {
        let prefix = if dir.is_empty() {
            String::new()
        } else {
            format!("{dir}/")
        };
        let files = self.files();
        let rest = &files[files.partition_point(|file| file.path < prefix)..];
        &rest[..rest.partition_point(|file| file.path.starts_with(&prefix))]
    }
}

/// Lines that one text has in place of another's, numbered from 1. Either range may be empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Hunk {
    pub(crate) old: Range<usize>,
    pub(crate) new: Range<usize>,
}

/// The difference between two texts, with no lines of context.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct LineMap {
    pub(crate) hunks: Vec<Hunk>,
}

impl LineMap {
    /// Where an old line is now; `None` if it was edited or removed.
    pub(crate) fn forward(&self, line: usize) -> Option<usize> {
        let passed = self.hunks.partition_point(|hunk| hunk.old.start <= line);
        let Some(Hunk { old, new }) = self.hunks[..passed].last() else {
            return Some(line);
        };
        line.checked_sub(old.end).map(|after| new.end + after)
    }
}
