//! Laws of the engine, on seeded random repositories.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::support::{Repo, Run, text};

const SEEDS: std::ops::Range<u64> = 0..25;
const NAMES: [&str; 4] = ["a", "b", "c", "d"];

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    // The first choice is the sound one, and comes half of the time.
    if rng.bool() {
        choices[0]
    } else {
        choices[rng.usize(..choices.len())]
    }
}

fn random_skill(rng: &mut Rng, name: &str) -> String {
    let mut text = pick(
        rng,
        &[
            "---\n",
            "\u{feff}---\n",
            "\n---\n",
            "--- \n",
            "<!-- x -->\n---\n",
        ],
    )
    .to_owned();
    text += &pick(
        rng,
        &[
            "name: NAME\n",
            "",
            "Name: NAME\n",
            "name: NAME_\n",
            "name: NAME-x\n",
        ],
    )
    .replace("NAME", name);
    text += pick(
        rng,
        &[
            "description: Works.\n",
            "",
            "description: When: é\n",
            "description: No #1\n",
            "description: [a] b\n",
            " x: [\n",
        ],
    );
    text += pick(rng, &["", "argument_hint: x\n", "paths: *.md\n"]);
    text += "---\n";
    for _ in 0..rng.usize(..4) {
        text += pick(
            rng,
            &[
                "Text.\n",
                "[a](refs/a.md)\n",
                "[a](refs/A.md)\n",
                "[b](gone.md)\n",
                "`refs/a.txt`\n",
            ],
        );
    }
    if rng.bool() {
        text.replace('\n', "\r\n")
    } else {
        text
    }
}

fn write_some(repo: &Repo, rng: &mut Rng) {
    for name in NAMES {
        if rng.bool() {
            repo.write(&format!("skills/{name}/SKILL.md"), random_skill(rng, name))
                .write(&format!("skills/{name}/refs/a.md"), "");
        }
    }
}

/// How many new findings there are of each rule and subject in each unit.
fn tally(run: &Run) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    // What only a change can do has no twin in a full scan.
    for finding in run
        .findings("new")
        .into_iter()
        .filter(|finding| !text(&finding["rule"]).starts_with("power/"))
    {
        let subject = finding["data"]["reference"]
            .as_str()
            .map(str::to_owned)
            .or_else(|| {
                let is_about_a_key = ["skill/misspelled-key", "skill/invalid-yaml"]
                    .contains(&text(&finding["rule"]));
                is_about_a_key.then(|| text(&finding["fingerprint"]).to_owned())
            });
        *counts
            .entry(format!(
                "{} {} {subject:?}",
                finding["unit"], finding["rule"]
            ))
            .or_default() += 1;
    }
    counts
}

#[test]
fn a_diff_reports_as_new_exactly_what_the_head_has_beyond_the_base() {
    for seed in SEEDS {
        let (repo, mut rng) = (Repo::new(), Rng::with_seed(seed));
        write_some(&repo, &mut rng);
        repo.commit();
        let before = tally(&repo.check(&[]));
        write_some(&repo, &mut rng);
        let mut beyond = tally(&repo.check(&[]));
        beyond.retain(|key, count| {
            *count = count.saturating_sub(before.get(key).copied().unwrap_or(0));
            *count > 0
        });
        assert_eq!(
            tally(&repo.check(&["--base", "HEAD"])),
            beyond,
            "seed {seed}"
        );
        assert_eq!(tally(&repo.check_change()), beyond, "seed {seed}");
        assert_eq!(
            repo.check(&["--base", "HEAD", "--head", "HEAD"])
                .list("findings")
                .len(),
            0,
            "seed {seed}"
        );
    }
}

#[test]
fn fixes_settle_in_one_run_and_add_nothing() {
    for seed in SEEDS {
        let (repo, mut rng) = (Repo::new(), Rng::with_seed(seed));
        write_some(&repo, &mut rng);
        let before = tally(&repo.check(&[]));
        let fixed = repo.check(&["--fix"]);
        assert!(
            tally(&fixed)
                .iter()
                .all(|(key, count)| before.get(key) >= Some(count)),
            "seed {seed}"
        );
        assert!(
            fixed
                .findings("new")
                .iter()
                .all(|finding| finding["fix"]["safe"] != true),
            "seed {seed}: {}",
            fixed.stderr
        );
        repo.commit();
        assert_eq!(repo.check(&["--fix"]).stdout, fixed.stdout, "seed {seed}");
        assert_eq!(repo.git(&["status", "--porcelain"]), "", "seed {seed}");
    }
}

#[test]
fn the_report_is_the_same_on_any_number_of_threads() {
    let (repo, mut rng) = (Repo::without_git(), Rng::with_seed(7));
    for index in 0..200 {
        let name = NAMES[index % 4];
        repo.write(
            &format!("skills/{index}/{name}/SKILL.md"),
            random_skill(&mut rng, name),
        );
    }
    let on = |threads| {
        Run::of(
            repo.skillwire()
                .args(["check", "--format", "json"])
                .env("RAYON_NUM_THREADS", threads),
        )
    };
    let one = on("1");
    assert!(one.findings("new").len() > 200);
    assert_eq!(
        [on("2").stdout, on("7").stdout],
        [one.stdout.clone(), one.stdout]
    );
}
