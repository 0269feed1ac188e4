//! Random edits and renames of a source, with the text of each citation as the oracle.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::*;

type Tree = BTreeMap<String, Vec<String>>;
type Cited = (String, usize, usize);

/// Lines repeat, as they do in code, so that a diff has wrong ways to align them.
fn line(rng: &mut Rng) -> String {
    match rng.u8(..4) {
        0 => ["}", "", "    return None"][rng.usize(..3)].to_owned(),
        _ => format!("let value_{} = compute({});", rng.u8(..60), rng.u8(..4)),
    }
}

fn mutate(tree: &mut Tree, rng: &mut Rng) {
    let path = rng.choice(tree.keys()).unwrap().clone();
    let is_last = tree.len() == 1;
    let lines = tree.get_mut(&path).unwrap();
    let start = rng.usize(..=lines.len());
    let range = start..lines.len().min(start + rng.usize(1..4));
    match rng.u8(..20) {
        0..6 => lines.insert(start, line(rng)),
        6..10 => drop(lines.splice(range, [line(rng)])),
        10..13 => drop(lines.drain(range)),
        13..16 => {
            let block: Vec<_> = lines.drain(range).collect();
            let at = rng.usize(..=lines.len());
            lines.splice(at..at, block);
        }
        19 if !is_last => drop(tree.remove(&path)),
        _ => {
            let lines = tree.remove(&path).unwrap();
            tree.insert(
                format!("src/dir {}/f{}.rs", rng.u8(..3), rng.u32(..)),
                lines,
            );
        }
    }
}

fn commit(source: &Repo, tree: &Tree) -> String {
    source.remove("src");
    for (path, lines) in tree {
        source.write(
            path,
            lines
                .iter()
                .map(|line| format!("{line}\n"))
                .collect::<String>(),
        );
    }
    source.commit()
}

fn lines_of<'a>(tree: &'a Tree, (path, first, last): &Cited) -> Option<&'a [String]> {
    tree.get(path)?.get(first - 1..*last)
}

fn read_back(repo: &Repo) -> Vec<Cited> {
    let cited = |line: &str| {
        let (path, range) = line
            .strip_prefix("[SRC:")?
            .strip_suffix(']')?
            .split_once(":L")?;
        let (first, last) = range.split_once("-L")?;
        Some((path.to_owned(), first.parse().ok()?, last.parse().ok()?))
    };
    repo.read(SKILL).lines().filter_map(cited).collect()
}

#[test]
fn a_citation_that_holds_keeps_its_text_before_and_after_pin() {
    let mut met = BTreeMap::<String, usize>::new();
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let old: Tree = (0..4)
            .map(|n| {
                (
                    format!("src/f{n}.rs"),
                    (0..40).map(|_| line(&mut rng)).collect(),
                )
            })
            .collect();
        let cite = |_| {
            let first = rng.usize(1..38);
            format!(
                "[SRC:src/f{}.rs:L{first}-L{}]\n",
                rng.u8(..4),
                first + rng.usize(..3)
            )
        };
        let mut pinned = Pinned::new(&(0..40).map(cite).collect::<String>());
        pinned.pin = commit(&pinned.source, &old);
        let (before, mut new) = (read_back(&pinned.metadata(json!({})).repo), old.clone());
        for _ in 0..2 {
            (0..rng.u8(1..10)).for_each(|_| mutate(&mut new, &mut rng));
            commit(&pinned.source, &new);
        }

        let found = pinned.run(&["drift", ALLOW]).list("findings");
        let listed = found
            .iter()
            .flat_map(|finding| finding["data"]["citations"].as_array().unwrap());
        let fates: BTreeMap<_, _> = listed
            .map(|one| (one["cited_on_line"].as_u64().unwrap() as usize - 5, one))
            .collect();
        assert_eq!(
            pinned.run(&["pin", "sdk", "--accept-changed"]).code,
            0,
            "seed {seed}"
        );
        let after = read_back(&pinned.repo);
        let again = pinned.run(&["drift"]);
        assert_eq!(counts(&again)[1..3], [0, 0], "seed {seed}");

        for (index, cited) in before.iter().enumerate() {
            let fate = fates.get(&index).map_or("same", |one| text(&one["status"]));
            *met.entry(fate.to_owned()).or_default() += 1;
            let now = match fates.get(&index) {
                None => cited.clone(),
                Some(one) if fate == "moved" => {
                    let [first, last] = ["first", "last"]
                        .map(|end| one["new_lines"][end].as_u64().unwrap() as usize);
                    (text(&one["new_path"]).to_owned(), first, last)
                }
                Some(_) => continue,
            };
            assert_eq!(
                lines_of(&new, &now),
                lines_of(&old, cited),
                "seed {seed}: {fate} {cited:?}"
            );
            assert_eq!(after[index], now, "seed {seed}");
        }
    }
    assert!(
        ["same", "moved", "changed"]
            .iter()
            .all(|fate| met[*fate] > 100)
            && met.len() == 3,
        "{met:?}"
    );
}
