//! Line-by-line differences.

use git2::{DiffOptions, Patch};

use crate::model::change::{Hunk, LineMap};

/// Both are read as text whatever they hold, so neither a NUL byte nor a `.gitattributes` hides a hunk.
pub(crate) fn line_map(old: &[u8], new: &[u8]) -> LineMap {
    let everything = || {
        let lines = |text: &[u8]| 1..2 + memchr::memchr_iter(b'\n', text).count();
        vec![Hunk {
            old: lines(old),
            new: lines(new),
        }]
    };
    LineMap {
        hunks: if old == new {
            Vec::new()
        } else {
            hunks(old, new).unwrap_or_else(|_| everything())
        },
    }
}

fn hunks(old: &[u8], new: &[u8]) -> Result<Vec<Hunk>, git2::Error> {
    let mut options = DiffOptions::new();
    options
        .force_text(true)
        .context_lines(0)
        .indent_heuristic(true);
    let patch = Patch::from_buffers(old, None, new, None, Some(&mut options))?;
    // Git gives an empty range the number of the line before it.
    let range = |start: u32, count: u32| {
        let start = (start + u32::from(count == 0)) as usize;
        start..start + count as usize
    };
    (0..patch.num_hunks())
        .map(|index| {
            let (hunk, _) = patch.hunk(index)?;
            Ok(Hunk {
                old: range(hunk.old_start(), hunk.old_lines()),
                new: range(hunk.new_start(), hunk.new_lines()),
            })
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_followed_past_insertions_edits_and_deletions() {
        let map = line_map(b"a\nb\nc\nd\0\ne\nf\n", b"new\na\nB\nc\nd\0\nf\n");
        assert_eq!(
            [1, 2, 3, 4, 5, 6].map(|line| map.forward(line)),
            [Some(2), None, Some(4), Some(5), None, Some(6)]
        );
    }
}
