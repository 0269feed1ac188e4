//! Which texts are edited copies of each other.

use git2::{Delta, DiffFindOptions, DiffOptions, Odb, Repository};
use rustc_hash::FxHashMap;

/// Git compares every text with every other. Past this many comparisons, the plain cases are settled first.
const FEW_COMPARISONS: usize = 10_000;

/// The indexes of the contents that git would call a rename. Empty contents pair with nothing.
pub(crate) fn pair_similar<B: AsRef<[u8]>>(old: &[B], new: &[B]) -> Vec<(usize, usize)> {
    let [mut old, mut new] =
        [old, new].map(|side| side.iter().map(AsRef::as_ref).collect::<Vec<_>>());
    let mut pairs = if old.len() * new.len() > FEW_COMPARISONS {
        by_own_lines(&old, &new)
    } else {
        Vec::new()
    };
    for &(from, to) in &pairs {
        (old[from], new[to]) = (&[], &[]);
    }
    if [&old, &new]
        .iter()
        .all(|side| side.iter().any(|content| !content.is_empty()))
    {
        // A text with no partner counts as new, which reports more and hides nothing.
        pairs.extend(ask_git(&old, &new).unwrap_or_default());
    }
    pairs
}

/// In linear time: a new text's only candidate is the old one that alone has most of its lines.
fn by_own_lines(old: &[&[u8]], new: &[&[u8]]) -> Vec<(usize, usize)> {
    let mut owners: FxHashMap<&[u8], Option<usize>> = FxHashMap::default();
    for (index, text) in old.iter().enumerate() {
        for line in lines(text) {
            owners
                .entry(line)
                .and_modify(|owner| *owner = owner.filter(|&owner| owner == index))
                .or_insert(Some(index));
        }
    }
    let mut candidates = Vec::new();
    for (to, text) in new.iter().enumerate() {
        let mut votes: FxHashMap<usize, usize> = FxHashMap::default();
        for (line, owner) in lines(text).filter_map(|line| Some((line, (*owners.get(line)?)?))) {
            *votes.entry(owner).or_default() += line.len();
        }
        candidates.extend(
            votes
                .into_iter()
                .map(|(from, bytes)| (bytes, from, to))
                .max(),
        );
    }
    candidates.sort_by(|a, b| b.cmp(a));
    let mut is_taken = vec![false; old.len()];
    let mut pairs = Vec::new();
    for (_, from, to) in candidates {
        if !is_taken[from] && share_half(old[from], new[to]) {
            is_taken[from] = true;
            pairs.push((from, to));
        }
    }
    pairs
}

/// Git's threshold: the lines in common make up half of the longer text.
fn share_half(old: &[u8], new: &[u8]) -> bool {
    let mut left: FxHashMap<&[u8], usize> = FxHashMap::default();
    for line in lines(old) {
        *left.entry(line).or_default() += 1;
    }
    let mut shared_bytes = 0;
    for line in lines(new) {
        if let Some(count @ 1..) = left.get_mut(line) {
            *count -= 1;
            shared_bytes += line.len();
        }
    }
    2 * shared_bytes >= old.len().max(new.len())
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

/// Diffs two trees that exist only in memory, so that the working tree needs no objects written.
fn ask_git(old: &[&[u8]], new: &[&[u8]]) -> Result<Vec<(usize, usize)>, git2::Error> {
    let odb = Odb::new()?;
    odb.add_new_mempack_backend(1)?;
    let scratch = Repository::from_odb(odb)?;
    let tree = |side: char, contents: &[&[u8]]| {
        let mut builder = scratch.treebuilder(None)?;
        for (index, content) in contents
            .iter()
            .enumerate()
            .filter(|(_, content)| !content.is_empty())
        {
            builder.insert(
                format!("{side}{index:09}"),
                scratch.blob(content)?,
                0o100644,
            )?;
        }
        scratch.find_tree(builder.write()?)
    };
    let (old, new) = (tree('a', old)?, tree('b', new)?);
    let mut diff = scratch.diff_tree_to_tree(
        Some(&old),
        Some(&new),
        Some(DiffOptions::new().force_text(true)),
    )?;
    diff.find_similar(Some(DiffFindOptions::new().renames(true)))?;
    let index = |file: git2::DiffFile<'_>| {
        str::from_utf8(file.path_bytes()?.get(1..)?)
            .ok()?
            .parse()
            .ok()
    };
    let renamed = diff
        .deltas()
        .filter(|delta| delta.status() == Delta::Renamed);
    Ok(renamed
        .filter_map(|delta| index(delta.old_file()).zip(index(delta.new_file())))
        .collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_copy_pairs_and_an_unrelated_text_does_not() {
        let text = |word: &str| {
            (0..20)
                .map(|n| format!("{word} line {n}\n"))
                .collect::<String>()
        };
        let (old, new) = (
            [text("one"), text("two")],
            [text("three"), text("one") + "more\n"],
        );
        assert_eq!(pair_similar(&old, &new), [(0, 1)]);
    }

    #[test]
    fn thousands_of_edited_copies_all_find_their_originals() {
        let text = |n: usize| format!("Shared heading\nFirst line of {n}\nSecond line of {n}\n");
        let old: Vec<_> = (0..3000).map(text).collect();
        let new: Vec<_> = (0..3000).rev().map(|n| text(n) + "More\n").collect();
        let pairs = pair_similar(&old, &new);
        assert!(pairs.len() == 3000 && pairs.iter().all(|(from, to)| from + to == 2999));
    }
}
