//! What a change hears about its dependencies.

use serde_json::{Value, json};

use super::{database, npm_lock, pretty, record, serious};
use crate::support::{Repo, Run, text};

fn write(repo: &Repo, declared: &Value, locked: &[(&str, Value)]) {
    repo.write("package.json", pretty(&json!({"dependencies": declared})))
        .write("package-lock.json", npm_lock(locked));
}

/// Checks the working tree against the last commit, where three packages have an advisory below 2.0.0.
fn change(repo: &Repo, format: &str) -> Run {
    let records = ["old", "new", "deep"]
        .map(|name| record(&format!("GHSA-{name}"), "npm", name, "2.0.0", "HIGH"));
    repo.run(&[
        "check",
        "--base",
        "HEAD",
        "--format",
        format,
        "--advisory-db",
        &database(repo, &records),
    ])
}

fn with_an_old_flaw() -> Repo {
    let repo = Repo::new();
    write(&repo, &json!({"old": "*"}), &[("old@1.0.0", json!({}))]);
    repo.commit();
    repo
}

#[test]
fn a_change_hears_of_what_it_adds_on_the_line_that_adds_it() {
    let repo = with_an_old_flaw();
    write(
        &repo,
        &json!({"new": "1.0.0", "old": "*"}),
        &[
            ("deep@1.0.0", json!({})),
            ("middle@1.0.0", json!({"dependencies": {"deep": "1"}})),
            ("new@1.0.0", json!({"dependencies": {"middle": "1"}})),
            ("old@1.0.0", json!({})),
        ],
    );
    let run = change(&repo, "json");
    assert_eq!(
        serious(&run),
        [
            "error deps/advisory package-lock.json:6",
            "error deps/advisory package.json:3"
        ]
    );
    let transitive = &run.findings("new")[0];
    assert!(
        text(&transitive["message"]).ends_with("It comes in through `new` > `middle`."),
        "{transitive}"
    );
    assert_eq!(
        transitive["data"]["command"],
        "npm pkg set 'overrides[deep]=2.0.0' && npm install"
    );
}

#[test]
fn the_summary_lists_what_moved_and_credits_what_is_fixed() {
    let repo = with_an_old_flaw();
    write(
        &repo,
        &json!({"old": "*"}),
        &[
            ("old@2.0.0", json!({})),
            ("extra@1.0.0", json!({"license": "MIT"})),
        ],
    );
    let summary = change(&repo, "markdown").stdout;
    for expected in [
        "Dependencies: 1 added and 1 changed",
        "| changed | `old` | `1.0.0` → `2.0.0` | production, direct |",
        "| added | `extra` | `1.0.0` | production, transitive | `MIT` |",
        "`GHSA-old` (high) in `old@1.0.0`",
    ] {
        assert!(summary.contains(expected), "{expected} in {summary}");
    }
    repo.remove("package.json").remove("package-lock.json");
    assert!(
        change(&repo, "markdown")
            .stdout
            .contains("| removed | `old` | `1.0.0` |")
    );
}

#[test]
fn a_move_that_keeps_an_advisory_or_a_renamed_directory_is_not_new() {
    let repo = with_an_old_flaw();
    write(&repo, &json!({"old": "*"}), &[("old@1.5.0", json!({}))]);
    repo.rename("package.json", "app/package.json")
        .rename("package-lock.json", "app/package-lock.json");
    let run = change(&repo, "json");
    assert_eq!(
        (run.new_findings(), run.findings("fixed")),
        (vec![], vec![])
    );
    assert!(
        run.findings("existing")
            .iter()
            .any(|found| found["rule"] == "deps/advisory")
    );
}

#[test]
fn a_flawed_tool_that_moves_into_production_is_new() {
    let repo = Repo::new();
    repo.write("package.json", r#"{"devDependencies": {"old": "1.0.0"}}"#)
        .write(
            "package-lock.json",
            npm_lock(&[("old@1.0.0", json!({"dev": true}))]),
        );
    repo.commit();
    repo.edit("package.json", "devD", "d");
    assert_eq!(
        serious(&change(&repo, "json")),
        ["error deps/advisory package.json:1"]
    );
}

#[test]
fn a_hash_that_changes_under_one_version_is_tampering_and_a_stronger_one_is_not() {
    let repo = Repo::new();
    repo.write(
        "package-lock.json",
        npm_lock(&[
            ("a@1.0.0", json!({"integrity": "sha512-A"})),
            ("b@1.0.0", json!({"integrity": "sha1-B"})),
        ]),
    );
    repo.commit();
    repo.edit("package-lock.json", "sha512-A", "sha512-X").edit(
        "package-lock.json",
        "sha1-B",
        "sha512-B",
    );
    assert_eq!(
        serious(&change(&repo, "json")),
        ["error deps/lock-tampering package-lock.json:8"]
    );
}

#[test]
fn a_host_that_the_base_did_not_use_is_foreign_even_if_every_entry_moves_there() {
    let repo = with_an_old_flaw();
    repo.edit(
        "package-lock.json",
        "npm.registry.example",
        "elsewhere.example",
    );
    assert_eq!(
        serious(&change(&repo, "json")),
        ["warning deps/non-registry-source package-lock.json:7"]
    );
}

#[test]
fn a_second_index_is_a_new_source_once() {
    let repo = Repo::new();
    repo.write("requirements.txt", "a==1\n").commit();
    repo.write(
        "requirements.txt",
        "--extra-index-url https://me:pw@wheels.example/simple\na==1\n",
    );
    let run = change(&repo, "json");
    assert_eq!(
        serious(&run),
        ["warning deps/non-registry-source requirements.txt:1"]
    );
    assert!(!run.stdout.contains("me:pw"), "{}", run.stdout);
    repo.commit();
    assert_eq!(
        serious(&change(
            repo.edit("requirements.txt", "a==1", "a==2"),
            "json"
        )),
        [""; 0]
    );
}

#[test]
fn a_new_commit_of_a_known_repository_is_no_new_source() {
    let repo = Repo::new();
    repo.write(
        "requirements.txt",
        "a @ git+https://forge.example/o/r.git@v1\n",
    )
    .commit();
    assert_eq!(
        serious(&change(repo.edit("requirements.txt", "v1", "v2"), "json")),
        [""; 0]
    );
    assert_eq!(
        serious(&change(
            repo.edit("requirements.txt", "/o/", "/fork/"),
            "json"
        ))
        .len(),
        1
    );
}

#[test]
fn an_edit_to_a_constraint_or_a_parent_affects_the_manifests_that_read_it() {
    let repo = Repo::new();
    let child = "<project><parent><artifactId>p</artifactId></parent><dependencies><dependency>\
        <groupId>g</groupId><artifactId>a</artifactId><version>${v}</version></dependency></dependencies></project>";
    repo.write(
        "pom.xml",
        "<project><artifactId>p</artifactId><properties><v>1</v></properties></project>",
    )
    .write("child/pom.xml", child);
    repo.write("app/requirements.txt", "-c ../pins.txt\na\n")
        .write("pins.txt", "a==1\n")
        .write("other/requirements.txt", "b\n")
        .commit();
    let run = repo
        .write("pins.txt", "")
        .edit("pom.xml", ">1<", ">[1,)<")
        .check_change();
    assert_eq!(
        run.units(),
        [
            "affected app/requirements.txt",
            "affected child/pom.xml",
            "changed pom.xml"
        ]
    );
    assert_eq!(
        serious(&run),
        [
            "warning deps/wide-range app/requirements.txt:2",
            "warning deps/wide-range child/pom.xml:1"
        ]
    );
}

#[test]
fn a_change_cannot_silence_the_advisory_that_it_adds() {
    let repo = Repo::new();
    repo.commit();
    repo.write(
        "requirements.txt",
        "# skillwire: ignore[deps/advisory] fine\na==1\n# skillwire: ignore[deps/wide-range] fine\nb\n",
    );
    let dir = database(&repo, &[record("A", "PyPI", "a", "2", "HIGH")]);
    assert_eq!(
        serious(&repo.check(&["--base", "HEAD", "--advisory-db", &dir])),
        ["error deps/advisory requirements.txt:2"]
    );
}

#[test]
fn an_advisory_that_can_no_longer_be_seen_is_not_fixed() {
    let repo = with_an_old_flaw();
    let credits = |run: Run| {
        run.findings("fixed")
            .iter()
            .any(|found| found["rule"] == "deps/advisory")
    };
    assert!(!credits(change(
        repo.write("package-lock.json", ""),
        "json"
    )));
    assert!(!credits(change(repo.remove("package-lock.json"), "json")));
    assert!(credits(change(repo.write("package.json", "{}"), "json")));
}

#[test]
fn emptying_a_lock_fixes_nothing() {
    let repo = with_an_old_flaw();
    repo.write("package-lock.json", "");
    let run = change(&repo, "json");
    assert!(
        run.findings("fixed")
            .iter()
            .all(|finding| finding["rule"] != "deps/advisory"),
        "{run:#?}"
    );
}

#[test]
fn moving_to_another_manifest_beside_the_old_one_neither_adds_nor_fixes_a_flaw() {
    let repo = Repo::new();
    repo.write("requirements.txt", "old==1\nopen\n").commit();
    repo.write("requirements.txt", "")
        .write(
            "pyproject.toml",
            "[project]\ndependencies = [\n'old==1',\n'open',\n'new==1']\n",
        )
        .write("other/requirements.txt", "old==1\n");
    let dir = database(
        &repo,
        &["old", "new"].map(|name| record(name, "PyPI", name, "2", "HIGH")),
    );
    let run = repo.run(&[
        "check",
        "--base",
        "HEAD",
        "--format",
        "json",
        "--advisory-db",
        &dir,
    ]);
    assert_eq!(
        serious(&run),
        [
            "error deps/advisory other/requirements.txt:1",
            "error deps/advisory pyproject.toml:5"
        ]
    );
    assert_eq!(run.findings("fixed").len(), 0);
    let help = run.findings("new")[0]["help"].clone();
    assert!(
        text(&help).starts_with("Change `==1` here to allow `2`"),
        "{help}"
    );
}
