//! The workspace guard, row by row.

use super::*;

const MISMATCH: &str = "drift/workspace-mismatch";

fn guard(run: &Run) -> String {
    let drift = drift(run);
    format!(
        "{}: {}",
        text(&drift["guard"]),
        text(&drift["guard_detail"])
    )
}

#[test]
fn no_pinned_commit_is_skipped() {
    let pinned = Pinned::new("");
    for commit in [json!(null), json!(""), json!("local"), json!(" LOCAL ")] {
        let run = pinned
            .metadata(json!({"source_commit": commit}))
            .run(&["check"]);
        assert_eq!(
            (run.code, guard(&run).as_str()),
            (0, "skipped: skipped (no pinned commit)")
        );
    }
}

#[test]
fn a_checkout_at_the_pin_or_its_prefix_passes_even_with_uncommitted_edits() {
    let pinned = Pinned::new("[SRC:src/api.py:L2]");
    pinned.source.write(API, "");
    for length in [40, 8, 7] {
        let run = pinned
            .metadata(json!({"source_commit": pinned.pin[..length]}))
            .run(&["check", ALLOW]);
        assert_eq!(
            (guard(&run), counts(&run)),
            (format!("ok: ok ({})", &pinned.pin[..7]), [1, 0, 0, 0])
        );
        assert_eq!(run.new_findings(), NONE);
    }
    let run = pinned
        .metadata(json!({"source_commit": pinned.pin[..6]}))
        .run(&["check"]);
    assert_eq!(drift(&run)["guard"], "halted-for-workspace-drift");
    assert_says(&run.only("drift/invalid-pin")["message"], &["fewer than 7"]);
}

#[test]
fn an_archive_and_a_bare_repository_are_no_working_tree() {
    let pinned = Pinned::new("[SRC:src/api.py:L2]");
    pinned.source.edit(API, "call2", "other").commit();
    pinned.source.git(&[
        "clone",
        "-q",
        "--bare",
        ".",
        pinned.repo.outside("bare").to_str().unwrap(),
    ]);
    pinned.repo.write("unpacked/src/api.py", api()).commit();
    let [bare, archive] =
        ["acme/sdk=../bare", "acme/sdk=unpacked"].map(|dir| pinned.repo.check(&["--source", dir]));
    for run in [&bare, &archive] {
        assert_eq!(
            (run.code, guard(run).as_str()),
            (0, "skipped: skipped (not a git working tree)")
        );
    }
    assert_eq!(counts(&bare), [0, 0, 1, 0]);
    assert_eq!(gap_kinds(&archive), ["source-unavailable"]);
}

#[test]
fn a_mismatch_halts_that_skill_with_two_remedies_and_the_others_are_checked() {
    let pinned = Pinned::new("");
    pinned.source.git(&["tag", "v1"]);
    let head = pinned.source.commit();
    pinned
        .repo
        .write("skills/other/SKILL.md", "No frontmatter.\n");
    let run = pinned.run(&["check"]);
    assert_eq!(
        (run.code, guard(&run)),
        (
            1,
            format!(
                "halted-for-workspace-drift: mismatch (pinned={}, head={head})",
                pinned.pin
            )
        )
    );
    let halt = run.only(MISMATCH);
    assert_eq!(
        (text(&halt["level"]), text(&halt["path"]), &halt["line"]),
        ("error", METADATA, &json!(3))
    );
    assert_says(
        &halt["message"],
        &[
            &pinned.pin,
            &head,
            "unset",
            pinned.source.root().to_str().unwrap(),
        ],
    );
    assert_says(&halt["help"], &[&format!("checkout {}", pinned.pin), ALLOW]);
    run.only("skill/missing-frontmatter");

    // A ref is the remedy only if it leads back to the pin.
    for (name, remedy) in [("v1", "v1"), ("main", &pinned.pin)] {
        let halt = pinned
            .metadata(json!({"source_ref": name}))
            .run(&["check"])
            .only(MISMATCH);
        assert_says(&halt["help"], &[&format!("checkout {remedy}")]);
    }
}

#[test]
fn the_override_goes_on_and_leaves_the_pin() {
    let pinned = Pinned::new("");
    let (head, before) = (pinned.source.commit(), pinned.repo.read(METADATA));
    let run = pinned.run(&["check", ALLOW]);
    assert_eq!(
        (run.code, guard(&run)),
        (
            0,
            format!(
                "overridden: overridden (pinned={}, head={head})",
                pinned.pin
            )
        )
    );
    assert_eq!(pinned.repo.read(METADATA), before);
}

#[test]
fn a_stack_checks_every_repository_and_lists_every_mismatch() {
    let (pinned, ui) = (
        Pinned::new("[SRC:src/api.py:L1] [SRC:ui.ts:L1]"),
        Repo::new(),
    );
    let ui_pin = ui.write("ui.ts", "export const button = 1\n").commit();
    pinned.metadata(
        json!({"source_repo": null, "source_commit": {"acme/sdk": pinned.pin, "ui": ui_pin}}),
    );
    let check = || {
        pinned.run(&[
            "check",
            "--source",
            &format!("acme/ui={}", ui.root().display()),
        ])
    };
    assert_eq!(
        (guard(&check()).as_str(), counts(&check())),
        ("ok: ok (stack, 2 repos verified)", [2, 0, 0, 0])
    );
    let heads = [pinned.source.commit(), ui.commit()];
    assert_says(&check().only(MISMATCH)["message"], &[&heads[0], &heads[1]]);
}

#[test]
fn a_mismatch_is_new_only_when_the_change_touches_the_pin_or_the_citations() {
    let pinned = Pinned::new("Call it [SRC:src/api.py:L1].");
    let middle = pinned.source.commit();
    pinned.source.commit();
    pinned.repo.commit();
    let diff = || pinned.run(&["check", "--base", "HEAD"]);
    pinned.repo.edit(SKILL, "Call it", "Call this");
    assert_eq!(
        (diff().code, &diff().findings("existing")[0]["rule"]),
        (0, &json!(MISMATCH))
    );
    pinned.repo.edit(SKILL, "L1", "L2");
    diff().only(MISMATCH);
    pinned
        .repo
        .edit(SKILL, "L2", "L1")
        .edit(METADATA, &pinned.pin, &middle);
    diff().only(MISMATCH);
    pinned.repo.edit(METADATA, "acme/sdk", "acme/other");
    assert_eq!(diff().only("drift/moved-pin")["level"], "error");
    pinned.repo.remove(METADATA);
    assert_eq!(
        diff().new_findings(),
        [format!("error drift/removed-pin {SKILL}:1")]
    );
}

#[test]
fn moving_a_submodule_affects_the_skill_that_pins_it() {
    let pinned = Pinned::new("[SRC:src/api.py:L2]");
    let (repo, next) = (
        &pinned.repo,
        pinned.source.edit(API, "call2", "other").commit(),
    );
    repo.write(
        ".gitmodules",
        "[submodule \"x\"]\n\tpath = deps/sdk\n\turl = git@github.com:acme/sdk.git\n",
    );
    repo.submodule("deps/sdk", &pinned.pin).commit();
    assert_eq!(
        (
            text(&drift(&repo.check(&[]))["guard"]),
            gap_kinds(&repo.check(&[]))
        ),
        ("ok", vec!["source-unavailable".to_owned()])
    );

    repo.git(&[
        "clone",
        "-q",
        pinned.source.root().to_str().unwrap(),
        "deps/sdk",
    ]);
    let run = repo.submodule("deps/sdk", &next).check_change();
    assert!(run.units().contains(&format!("affected {SKILL}")));
    assert_says(&run.only(MISMATCH)["message"], &["submodule `deps/sdk`"]);
    assert_eq!(counts(&run), [0, 0, 1, 0]);
}

#[test]
fn a_path_in_a_skill_opens_a_clone_in_the_workspace_and_nothing_outside() {
    let pinned = Pinned::new("[SRC:src/api.py:L2]");
    let (repo, outside) = (&pinned.repo, pinned.source.root().to_str().unwrap());
    repo.link("escape", outside)
        .write("src/api.py", "")
        .commit();
    for root in [outside, "escape", "../../repo", "src"] {
        pinned.metadata(json!({"source_root": root, "source_path": root, "source_repo": outside}));
        let run = repo.check(&[]);
        assert_eq!(
            (text(&drift(&run)["guard"]), counts(&run)),
            ("skipped", [0; 4]),
            "{root}"
        );
    }
    repo.git(&["clone", "-q", outside, "clone"]);
    repo.git(&[
        "-C",
        "clone",
        "remote",
        "set-url",
        "origin",
        "https://github.com/acme/sdk",
    ]);
    pinned.metadata(json!({"source_root": "clone"}));
    assert_eq!(drift(&repo.check(&[]))["guard"], "ok");
}

#[test]
fn an_unknown_commit_and_an_ambiguous_prefix_are_named() {
    let pinned = Pinned::new("[SRC:src/api.py:L2]");
    let gap = |commit: &str| {
        pinned
            .metadata(json!({"source_commit": commit}))
            .run(&["check", ALLOW])
            .list("gaps")
            .remove(0)
    };
    let unknown = gap(&"ab".repeat(20));
    assert_says(&unknown["reason"], &["abab", "is not in"]);
    assert_says(&unknown["command"], &["fetch origin abab"]);

    let tree = pinned.source.git(&["rev-parse", "HEAD^{tree}"]);
    let commit =
        |n: u32| format!("tree {tree}\nauthor A <a@b> 0 +0000\ncommitter A <a@b> 0 +0000\n\n{n}\n");
    let prefix = |n| {
        git2::Oid::hash_object(git2::ObjectType::Commit, commit(n).as_bytes())
            .unwrap()
            .to_string()[..7]
            .to_owned()
    };
    let mut seen = std::collections::HashMap::new();
    let twins = (0..)
        .find_map(|n| seen.insert(prefix(n), n).map(|earlier| [earlier, n]))
        .unwrap();
    for twin in twins {
        pinned.source.write("twin", commit(twin)).git(&[
            "hash-object",
            "-t",
            "commit",
            "-w",
            "twin",
        ]);
    }
    assert_says(&gap(&prefix(twins[0]))["reason"], &["ambiguous"]);
}

#[test]
fn malformed_pins_and_maps_are_named() {
    let pinned = Pinned::new("");
    let fault = || pinned.run(&["check"]).only("drift/invalid-pin")["message"].clone();
    pinned.metadata(json!({"source_commit": {"acme/sdk": ["x"]}}));
    assert_says(&fault(), &["`acme/sdk` is a list"]);
    pinned
        .metadata(json!({}))
        .repo
        .write(MAP, "{\"entries\": [");
    assert_says(&fault(), &["`provenance-map.json` cannot be read"]);
    pinned.repo.write(MAP, "{\"entries\": {}}");
    assert_says(&fault(), &["`entries` is a map"]);
    pinned.repo.remove(MAP).edit(METADATA, "}", "");
    assert_says(&fault(), &["`metadata.json` cannot be read"]);
}

#[test]
fn another_kind_of_metadata_is_no_pin() {
    let repo = Repo::new();
    repo.write(SKILL, skill("sdk", "[SRC:a.py:L1]"))
        .write(METADATA, "{\"version\": 1,}");
    let run = repo.check(&[]);
    assert_eq!(
        (&run.list("units")[0]["drift"], run.list("findings").len()),
        (&Value::Null, 0)
    );
}
