//! `skillwire test`.

use std::fs::{self, File};

use super::*;

const SIDECAR: &str = "_bmad/_memory/forger-sidecar";

/// Of 20 functions and 10 types, the skill names all but `unnamed` types; `invalid` of 30 entries cite nothing.
fn forged(unnamed: usize, invalid: usize) -> Pinned {
    let names: Vec<_> = (0..30).map(|n| format!("name{n}")).collect();
    let pinned = Pinned::new(&names[..30 - unnamed].join(" "));
    let entry = |(n, name): (usize, &String)| {
        let (kind, line) = (
            if n < 20 { "function" } else { "interface" },
            if n < invalid { 99 } else { 1 },
        );
        json!({"export_name": name, "export_type": kind, "source_file": API, "source_line": line})
    };
    pinned.repo.write(
        MAP,
        json!({"entries": names.iter().enumerate().map(entry).collect::<Value>()}).to_string(),
    );
    pinned.metadata(json!({"skill_type": "single", "confidence_tier": "Forge", "exports": names}));
    pinned
}

/// The exit code, the verdict, the score and the weights that remain.
fn scored(run: &Run) -> Value {
    let weights: Value = run
        .list("categories")
        .iter()
        .map(|one| one["weight"].clone())
        .filter(|weight| !weight.is_null())
        .collect();
    json!([
        run.code,
        run.json()["verdict"],
        run.json()["score"],
        weights
    ])
}

fn reports(repo: &Repo) -> Vec<String> {
    let names = fs::read_dir(repo.root().join("forge-data/sdk"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    names
        .map(|name| name.into_string().unwrap())
        .filter(|name| name.starts_with("test-report"))
        .collect()
}

#[test]
fn a_naive_skill_at_90_80_70_passes_with_82_77() {
    let pinned = forged(3, 6);
    let run = pinned.run(&["test", "sdk"]);
    assert_eq!(
        scored(&run),
        json!([0, "pass", 82.77, [50.0, 27.78, 22.22]])
    );
    assert_says(&run.list("categories")[4]["detail"], &["outside validator"]);
    assert_eq!(run.json()["brain_first"]["reason"], "exempt_no_external");
    assert!(
        run.stdout
            .contains("falls back to the one in `metadata.json`, Forge")
    );
    assert_eq!(pinned.run(&["test", "sdk", "--threshold", "83"]).code, 1);
}

#[test]
fn a_stack_at_90_and_55_fails_with_78_33() {
    let pinned = forged(3, 0);
    let links: String = (0..20)
        .map(|n| format!("[guide](references/{n}.md)\n"))
        .collect();
    pinned
        .repo
        .edit(METADATA, "single", "stack")
        .write(SKILL, pinned.repo.read(SKILL) + &links);
    (0..11).for_each(|n| {
        _ = pinned
            .repo
            .write(&format!("skills/sdk/references/{n}.md"), "")
    });
    assert_eq!(
        scored(&pinned.run(&["test", "sdk"])),
        json!([1, "fail", 78.33, [66.67, 33.33]])
    );

    // With nothing but outside documentation cited, even full marks stay below the threshold.
    pinned.repo.remove(MAP).write(
        SKILL,
        pinned
            .repo
            .read(SKILL)
            .replace(&links, "[guide](references/0.md) [EXT:host/p]"),
    );
    assert_eq!(
        scored(&pinned.run(&["test", "sdk"])),
        json!([1, "fail", 79.0, [66.67, 33.33]])
    );
}

#[test]
fn coverage_alone_is_inconclusive() {
    let pinned = forged(0, 0);
    let test = || pinned.repo.run(&["test", "sdk", "--format", "json"]);
    assert_eq!(scored(&test()), json!([3, "inconclusive", 100.0, [100.0]]));
    assert_eq!(
        [
            &test().json()["analysis_confidence"],
            &test().json()["next_workflow"]
        ],
        ["provenance-map", "manual-review"]
    );
    pinned.metadata(json!({"exports": ["name1"]}));
    assert_eq!(test().json()["score"], 90.0);
}

#[test]
fn drift_halts_and_writes_nothing_unless_it_is_allowed() {
    let pinned = forged(0, 0);
    assert_eq!(
        pinned.run(&["test", "sdk", ALLOW]).json()["verdict"],
        "pass"
    );
    pinned.source.commit();
    let halted = pinned.run(&["test", "sdk", "--report"]);
    assert_eq!(
        (
            halted.code,
            text(&halted.json()["status"]),
            reports(&pinned.repo).len()
        ),
        (1, "halted-for-workspace-drift", 0)
    );

    let run = pinned.run(&["test", "sdk", "--report", ALLOW]);
    assert_eq!(
        (run.code, text(&run.json()["verdict"])),
        (0, "pass-with-drift")
    );
    let [name] = &reports(&pinned.repo)[..] else {
        panic!("one report")
    };
    let id = &regex::Regex::new(r"^test-report-sdk-(\d{8}T\d{6}Z-\d+-[0-9a-f]{4})\.md$")
        .unwrap()
        .captures(name)
        .unwrap()[1];
    let lines = [
        &format!("runId: '{id}'"),
        "testResult: 'pass-with-drift'",
        "score: '100%'",
        "workspaceDrift: 'overridden'",
        "nextWorkflow: 'update-skill'",
    ];
    assert_says(
        &json!(pinned.repo.read(&format!("forge-data/sdk/{name}"))),
        &lines,
    );
}

#[test]
fn a_held_lock_halts_a_second_run_and_a_link_is_not_written_through() {
    let pinned = forged(0, 0);
    let lock = File::create(pinned.repo.root().join("forge-data/sdk/.test-skill.lock")).unwrap();
    lock.lock().unwrap();
    let run = pinned.run(&["test", "sdk", "--report"]);
    assert_eq!(
        (
            run.code,
            text(&run.json()["status"]),
            reports(&pinned.repo).len()
        ),
        (1, "halted-for-lock", 0)
    );
    pinned
        .repo
        .remove("forge-data")
        .link("forge-data", pinned.source.root().to_str().unwrap());
    assert!(
        pinned
            .run(&["test", "sdk", "--report"])
            .stderr
            .contains("is a link")
    );
}

#[test]
fn the_override_wins_over_the_tier_file_even_when_git_ignores_both() {
    let pinned = forged(0, 0);
    pinned
        .repo
        .write(".gitignore", "_bmad\n")
        .write(&format!("{SIDECAR}/forge-tier.yaml"), "tier: Deep\n");
    for (written, tier, code) in [
        ("~", "Deep", 0),
        ("deep-ish", "Deep", 0),
        ("Quick", "Quick", 3),
    ] {
        pinned.repo.write(
            &format!("{SIDECAR}/preferences.yaml"),
            format!("tier_override: {written}\n"),
        );
        let run = pinned.run(&["test", "sdk"]);
        assert_eq!((text(&run.json()["tier"]), run.code), (tier, code));
    }
}

#[test]
fn frontmatter_fails_on_a_high_issue_and_warns_on_the_rest() {
    let pinned = forged(0, 0);
    let sound = pinned.repo.read(SKILL);
    let cases = [
        ("name: sdk", "name: old\nname: sdk", "pass"),
        ("name: sdk", "name: sdk\ndate: 2026-01-01", "warn"),
        ("name: sdk", "name: sdk\ncompatibility: [a]", "warn"),
        ("name: sdk", "name: Sdk", "fail"),
        ("Does the", "Does: the", "fail"),
        ("---", "\u{feff}---", "fail"),
    ];
    for (from, to, status) in cases {
        pinned.repo.write(SKILL, sound.replacen(from, to, 1));
        let run = pinned.run(&["test", "sdk"]);
        assert_eq!(
            (text(&run.json()["frontmatter"]["status"]), run.code),
            (status, (status == "fail").into()),
            "{to}"
        );
    }
}

#[test]
fn no_exports_halt_and_a_plain_skill_is_inconclusive() {
    let pinned = Pinned::new("[SRC:src/api.py:L1]");
    assert_eq!(
        pinned.run(&["test", "sdk"]).json()["status"],
        "halted-for-no-exports"
    );
    assert_eq!(pinned.repo.remove(METADATA).run(&["test", "sdk"]).code, 3);
}

#[test]
fn a_ragged_table_is_one_finding() {
    let (repo, table) = (Repo::new(), "| a | b |\n|---|---|\n| 1 |\n| 2 |\n\n");
    let run = repo
        .write(SKILL, skill("sdk", &table.repeat(2)))
        .run(&["test", "sdk"]);
    assert_eq!(run.stdout.matches("as many cells").count(), 2, "{run:#?}");
}
