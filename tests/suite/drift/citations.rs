//! Following citations from the pin to a checkout.

use super::*;

#[test]
fn each_citation_is_same_moved_changed_or_invalid_and_each_fate_is_one_finding() {
    let pinned = Pinned::new(
        "[AST:src/api.py:L1] [:L5] [SRC:src/api.py:L6-L8]\n[AST:src/api.py:L9-11] [SRC:src/api.py]",
    );
    let link = format!("https://github.com/acme/sdk/blob/{}/src/api.py", pinned.pin);
    let other = format!(
        "https://github.com/acme/sdk/blob/{}/src/api.py#L10",
        "1".repeat(40)
    );
    pinned.repo.write(
        "skills/sdk/references/a.md",
        format!("[x]({link}#L10) {other}\n[SRC:no.py:L1] [SRC:src/api.py:L21]"),
    );
    pinned.repo.write(
        MAP,
        json!({"entries": [{"source_file": API, "source_line": 20}]}).to_string(),
    );
    pinned
        .source
        .edit(API, "def call3", "import os\ndef call3")
        .edit(API, "call10(host)", "call10(url)")
        .commit();

    let run = pinned.run(&["drift", ALLOW]);
    assert_eq!(counts(&run), [1, 3, 3, 2]);
    assert_eq!(
        run.new_findings(),
        [
            "note drift/moved-citation skills/sdk/SKILL.md:5",
            "warning drift/changed-citation skills/sdk/SKILL.md:6",
            "warning drift/invalid-citation skills/sdk/references/a.md:2"
        ]
    );
    let changed = run.only("drift/changed-citation");
    assert_says(
        &changed["message"],
        &[
            "3 of 9 cited lines changed in `acme/sdk`",
            "; 3 only moved",
            "was `def call10(host): pass` and is now `def call10(url): pass`",
        ],
    );
    assert_eq!(
        changed["data"]["citations"][0]["new_lines"],
        json!({"first": 10, "last": 12})
    );
    assert_says(
        &run.only("drift/invalid-citation")["message"],
        &["no such file", "only 20 lines"],
    );
}

#[test]
fn renames_and_pasted_blocks_are_moves_and_a_deleted_file_is_a_change() {
    let mut pinned = Pinned::new("[SRC:src/api.py:L1-L2] [SRC:src/api.py:L9] [SRC:gone.py:L1]");
    pinned.pin = pinned.source.write("gone.py", "x = 1\n").commit();
    let top = "def call1(host): pass\ndef call2(host): pass\n";
    pinned
        .source
        .remove(API)
        .remove("gone.py")
        .write("lib/client.py", api().replace(top, "") + top)
        .commit();
    let run = pinned.metadata(json!({})).run(&["drift", ALLOW]);
    assert_eq!(counts(&run), [0, 2, 1, 0]);
    assert_says(
        &run.only("drift/moved-citation")["message"],
        &["`lib/client.py:19-20`", "`lib/client.py:7`"],
    );
}

#[test]
fn line_ends_change_no_line() {
    let pinned = Pinned::new("[SRC:src/api.py:L20] [SRC:src/api.py]");
    pinned
        .source
        .write(API, api().trim_end().replace('\n', "\r\n"))
        .commit();
    assert_eq!(counts(&pinned.run(&["drift", ALLOW])), [2, 0, 0, 0]);
}

#[test]
fn a_citation_that_leaves_the_repository_is_named_even_with_no_source() {
    let run = Pinned::new("[SRC:../secret.txt:L1] [SRC:/etc/passwd:L1] [SRC:src/api.py:L1]")
        .repo
        .check(&[]);
    assert_says(
        &run.only("drift/invalid-citation")["message"],
        &["2 of 3", "leaves the repository"],
    );
    assert_eq!(drift(&run)["unchecked"], 1);
    assert_says(
        &run.list("gaps")[0]["command"],
        &[
            "git clone https://github.com/acme/sdk",
            "--source acme/sdk=../sdk",
        ],
    );
}

#[test]
fn a_missing_object_in_the_source_is_a_gap_for_that_skill() {
    let pinned = Pinned::new("[SRC:src/api.py:L1]");
    let blob = pinned.source.git(&["rev-parse", "HEAD:src/api.py"]);
    pinned
        .source
        .remove(&format!(".git/objects/{}/{}", &blob[..2], &blob[2..]));
    let run = pinned.run(&["check"]);
    assert_eq!(
        (run.code, counts(&run), gap_kinds(&run)),
        (0, [0; 4], vec!["source-incomplete".to_owned()])
    );
}

#[test]
fn copied_files_are_hashed_again() {
    let mut pinned = Pinned::new("");
    pinned.pin = pinned.source.write("run.sh", "a\n").commit();
    let hash = "sha256:87428fc522803d31065e7bce3cf03fe475096631e5e07bbd7a0fde60c4cf25c7";
    let entries = json!([{"file_name": "assets/run.txt", "source_file": "run.sh", "content_hash": hash}, {"source_file": "x", "content_hash": "manual"}]);
    pinned
        .metadata(json!({}))
        .repo
        .write(MAP, json!({"file_entries": entries}).to_string())
        .write("skills/sdk/assets/run.txt", "a\r\n");
    assert_eq!(pinned.run(&["drift"]).new_findings(), NONE);
    pinned.source.write("run.sh", "b\n").commit();
    assert_says(
        &pinned.run(&["drift", ALLOW]).only("drift/changed-copy")["message"],
        &["`run.sh` changed in the source"],
    );
}

#[test]
fn a_pin_that_is_moved_by_hand_shows_the_cited_code_between_its_commits() {
    let pinned = Pinned::new("[SRC:src/api.py:L1] [SRC:src/api.py:L9]");
    pinned.repo.commit();
    let next = pinned
        .source
        .edit(API, "call1(host): pass", "call1():\n    pass")
        .commit();
    pinned.repo.edit(METADATA, &pinned.pin, &next);
    let moved = pinned
        .run(&["check", "--base", "HEAD"])
        .only("drift/moved-pin");
    assert_eq!(moved["level"], "warning");
    assert_says(
        &moved["message"],
        &[
            "1 of 2 cited lines changed",
            "is now `def call1():`",
            "`src/api.py:9` is now `src/api.py:10`",
        ],
    );

    pinned.repo.edit(
        SKILL,
        "[SRC:src/api.py:L9]",
        "It takes no host. [SRC:src/api.py:L10]",
    );
    assert_eq!(
        pinned.run(&["check", "--base", "HEAD"]).new_findings(),
        [format!("note drift/moved-pin {METADATA}:3")]
    );
}

#[test]
fn drift_reports_on_pinned_skills_alone() {
    let pinned = Pinned::new("[SRC:src/api.py:L1]");
    pinned
        .repo
        .write("skills/other/SKILL.md", "No frontmatter.\n");
    let run = pinned.run(&["drift"]);
    assert_eq!(
        (run.code, run.units()),
        (0, vec![format!("scanned {SKILL}")])
    );
    assert!(
        pinned
            .repo
            .run(&["drift"])
            .stdout
            .contains("citations: 1 not checked")
    );
}
