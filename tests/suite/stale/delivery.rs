//! How stale mentions are grouped, silenced and fixed.

use super::*;

/// Twenty files move together, and two pages name each of them five times.
fn large_move() -> Repo {
    let repo = Repo::new();
    let names: String = (0..100)
        .map(|line| format!("- Read `src/api/part{}.ts`.\n", line % 20))
        .collect();
    for part in 0..20 {
        repo.write(
            &format!("src/api/part{part}.ts"),
            format!("export const part = {part};\n"),
        );
    }
    repo.write("src/api/stays.ts", "stay();\n")
        .write("AGENTS.md", &names);
    repo.write(".claude/rules/api.md", names.replace('\n', "\r\n"))
        .commit();
    for part in 0..20 {
        repo.rename(
            &format!("src/api/part{part}.ts"),
            &format!("services/part{part}.ts"),
        );
    }
    repo
}

#[test]
fn one_move_is_one_finding_with_two_hundred_places() {
    let repo = large_move();
    let run = repo.check_change();
    assert_eq!(
        run.only("stale/path")["data"]["places"]
            .as_array()
            .unwrap()
            .len(),
        200
    );
    insta::assert_snapshot!(
        repo.run(&["check", "--base", "HEAD~1"])
            .stdout
            .lines()
            .take(13)
            .collect::<Vec<_>>()
            .join("\n")
    );
    let sarif = repo
        .run(&["check", "--base", "HEAD~1", "--format", "sarif"])
        .json();
    assert_eq!(
        sarif["runs"][0]["results"][0]["relatedLocations"]
            .as_array()
            .unwrap()
            .len(),
        100
    );
    assert!(fixed(&repo, ".claude/rules/api.md").starts_with("- Read `services/part0.ts`.\r\n"));
}

const TWO_PLACES: &str = "Read `docs/old-guide.md`.\n\n```sh\ncat docs/old-guide.md\n```\n";

fn places(page: &str, config: &str) -> (Vec<u64>, usize) {
    let base = [
        ("AGENTS.md", TWO_PLACES),
        ("docs/old-guide.md", "Old.\n"),
        ("skillwire.toml", config),
    ];
    let run = changed(&base, &[("docs/old-guide.md", GONE), ("AGENTS.md", page)]).check_change();
    assert!(
        run.list("added_suppressions")
            .iter()
            .all(|it| it["honoured"] == true)
    );
    let found = run.findings("new");
    let places = found
        .iter()
        .flat_map(|it| it["data"]["places"].as_array().unwrap());
    (
        places.map(|it| it["line"].as_u64().unwrap()).collect(),
        run.findings("suppressed").len(),
    )
}

#[test]
fn a_comment_at_a_place_or_above_its_block_silences_that_place() {
    let comment = "<!-- skillwire: ignore[stale/path] it is on the wiki -->\n";
    assert_eq!(places(TWO_PLACES, ""), (vec![1, 4], 0));
    assert_eq!(places(&format!("{comment}{TWO_PLACES}"), ""), (vec![5], 1));
    assert_eq!(
        places(&TWO_PLACES.replace("```sh", &format!("{comment}```sh")), ""),
        (vec![1], 1)
    );
}

#[test]
fn the_configuration_silences_a_page_or_a_rule() {
    assert_eq!(
        places(
            TWO_PLACES,
            "[[ignore]]\nrule = \"stale/*\"\npath = \"AGENTS.md\"\nreason = \"old\"\n"
        ),
        (vec![], 2)
    );
    assert_eq!(
        places(TWO_PLACES, "exclude = [\"AGENTS.md\"]\n"),
        (vec![], 0)
    );
    assert_eq!(
        places(TWO_PLACES, "[rules]\n\"stale/path\" = \"off\"\n"),
        (vec![], 0)
    );
}

#[test]
fn what_was_stale_before_is_not_this_changes() {
    let base = [
        ("AGENTS.md", "Read `docs/old-guide.md`.\n"),
        ("docs/other.md", "Other.\n"),
    ];
    assert_eq!(said(&base, &[("docs/other.md", GONE)]), NOTHING);
}

#[test]
fn a_fix_that_mends_only_some_places_says_so() {
    let base = [
        ("AGENTS.md", "Read `lib/a.ts`.\nRead `lib/b.ts`.\n"),
        ("lib/a.ts", "first();\n"),
        ("lib/b.ts", "second();\n"),
    ];
    let repo = changed(&base, &[("lib", GONE), ("core/a.ts", "first();\n")]);
    assert!(
        repo.run(&["check", "--base", "HEAD"])
            .stdout
            .contains("mends part of 1 finding.")
    );
    repo.check(&["--base", "HEAD", "--fix"]);
    assert_eq!(
        messages(&repo.check_change()),
        ["This change removes `lib/b.ts`, but `AGENTS.md:2` still names it."]
    );
}

#[test]
fn a_finding_takes_the_gravest_rule_of_its_places() {
    let page = "See `kiln/__init__.py`.\n\n```python\nfrom kiln import fire\n```\n";
    let base = [
        ("AGENTS.md", page),
        ("kiln/__init__.py", "def fire(): pass\n"),
        ("skillwire.toml", "[rules]\n\"stale/import\" = \"error\"\n"),
    ];
    let run = changed(&base, &[("kiln", GONE)]).check_change();
    assert_eq!(
        run.new_findings(),
        ["error stale/import kiln/__init__.py:1"]
    );
}

#[test]
fn the_summary_names_further_places() {
    let repo = large_move();
    let page = repo
        .run(&["check", "--base", "HEAD", "--format", "markdown"])
        .stdout;
    assert!(
        page.contains("`.claude/rules/api.md:13`, and 187 more"),
        "{page}"
    );
}
