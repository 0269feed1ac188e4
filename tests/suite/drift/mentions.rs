//! A pinned skill that cites no line, and newer tags.

use super::*;

const LIBRARY: &str =
    "def open_kiln(host, timeout=1):\n    pass\n\n\ndef close_kiln():\n    pass\n";
const BODY: &str = "See `docs/firing.md`.\nRead `references/own.md`.\nEnd with `close_kiln()`.\nReally `close_kiln()`.\n\n\
                    ```python\nfrom kiln import open_kiln\nopen_kiln(1, timeout=2)\n```";

/// A skill that a person wrote, which `pin` has tied to a library. It comes with what `pin` printed.
fn pinned(body: &str) -> (Pinned, String) {
    let (repo, source) = (Repo::new(), Repo::new());
    source
        .write("kiln/__init__.py", LIBRARY)
        .write("docs/firing.md", "Fire.\n");
    let pin = source
        .write("references/own.md", "The source's.\n")
        .commit();
    repo.write(SKILL, skill("sdk", body))
        .write("skills/sdk/references/own.md", "Own.\n");
    let printed = repo
        .run(&[
            "pin",
            "sdk",
            "--source",
            &format!("acme/sdk={}", source.root().display()),
        ])
        .stdout;
    (Pinned { repo, source, pin }, printed)
}

#[test]
fn pin_says_what_it_will_watch_or_that_there_is_nothing() {
    let (pinned, printed) = pinned(BODY);
    let watches = "The pin watches 1 path (`docs/firing.md`), 1 symbol (`close_kiln`) and 1 imported module (`kiln`).";
    assert!(printed.contains(watches), "{printed}");
    assert_eq!(
        pinned.run(&["pin", "sdk"]).json()["watches"]["symbols"],
        json!(["close_kiln"])
    );
    assert!(
        self::pinned("Be careful.")
            .1
            .contains("The pin watches nothing yet")
    );
}

#[test]
fn drift_names_what_went_since_the_pin() {
    let (pinned, _) = pinned(BODY);
    assert_eq!(
        drift(&pinned.run(&["drift"]))["mentions"],
        json!({"stale": 0, "holding": 4})
    );
    let source = &pinned.source;
    source
        .rename("docs/firing.md", "guide/firing.md")
        .remove("references")
        .commit();
    source
        .write(
            "kiln/__init__.py",
            "def open_kiln(host, deadline=1):\n    pass\n",
        )
        .commit();
    let finding = pinned.run(&["drift", ALLOW]).only("drift/stale-mention");
    let losses = [
        "`close_kiln` is gone",
        "`docs/firing.md` is now `guide/firing.md`",
        "the keyword `timeout` of `open_kiln`",
    ];
    assert_says(&finding["message"], &losses);
    assert_eq!(finding["data"]["places"].as_array().unwrap().len(), 4);
}

#[test]
fn test_gives_a_verdict_and_one_stale_line_fails_it() {
    let (pinned, _) = pinned(BODY);
    let run = pinned.run(&["test", "sdk"]);
    assert_eq!((run.code, &run.json()["verdict"]), (0, &json!("pass")));
    assert!(
        !run.stdout.contains("_bmad") && !run.stdout.contains("metadata.json"),
        "{}",
        run.stdout
    );

    pinned
        .source
        .edit("kiln/__init__.py", "timeout", "deadline")
        .commit();
    let run = pinned.run(&["test", "sdk", ALLOW]);
    assert_eq!((run.code, &run.json()["score"]), (1, &json!(79.0)));
    assert_eq!(self::pinned("Be careful.").0.run(&["test", "sdk"]).code, 3);
}

#[test]
fn the_pin_does_not_move_past_a_stale_mention_unasked() {
    let (pinned, _) = pinned(BODY);
    pinned
        .source
        .edit("kiln/__init__.py", "close_kiln", "shut_kiln")
        .commit();
    let stopped = pinned.run(&["pin", "sdk"]);
    assert_eq!(stopped.code, 1);
    assert_says(
        &stopped.json()["to_check"][0],
        &["`close_kiln` is now `shut_kiln`"],
    );
    assert!(pinned.repo.read(SKILL).contains(&pinned.pin));

    pinned.repo.write(
        SKILL,
        pinned.repo.read(SKILL).replace("close_kiln", "shut_kiln"),
    );
    assert_eq!(pinned.run(&["pin", "sdk"]).json()["status"], "written");
}

#[test]
fn a_pin_of_the_own_repository_sees_the_working_tree() {
    let repo = Repo::new();
    repo.write("kiln/__init__.py", LIBRARY)
        .write(SKILL, skill("sdk", "End with `close_kiln()`."))
        .commit();
    repo.run(&["pin", "sdk"]);
    assert_eq!(repo.run(&["test", "sdk"]).code, 0);
    repo.edit("kiln/__init__.py", "close_kiln", "shut_kiln");
    assert_eq!(repo.run(&["test", "sdk"]).code, 1);
}

#[test]
fn drift_mentions_the_newest_release_after_the_pin() {
    let (pinned, _) = pinned(BODY);
    let source = &pinned.source;
    let newer =
        |command: &str| drift(&pinned.run(&[command, ALLOW]))["pins"][0]["newer_tag"].take();
    source.git(&["tag", "nightly"]);
    assert_eq!(newer("drift"), Value::Null);
    for tag in ["v1.9.0", "v1.10.0", "v2.0.0-rc.1"] {
        source.write("VERSION", tag).commit();
        source.git(&["tag", "-a", "-m", tag, tag]);
    }
    assert_eq!(
        (newer("drift"), newer("check")),
        (json!("v1.10.0"), Value::Null)
    );
    pinned.run(&["pin", "sdk"]);
    assert_eq!(newer("drift"), Value::Null);
}

#[test]
fn the_pin_does_not_move_unasked_if_its_commit_is_missing() {
    let (pinned, _) = pinned(BODY);
    pinned.repo.edit(SKILL, &pinned.pin, &"1".repeat(40));
    assert_eq!(pinned.run(&["pin", "sdk"]).code, 3);
    assert_eq!(pinned.run(&["pin", "sdk", "--accept-changed"]).code, 0);
}

#[test]
fn a_change_that_moves_the_pin_by_hand_is_told_what_it_passes() {
    let (pinned, _) = pinned(BODY);
    pinned.repo.commit();
    let next = pinned
        .source
        .edit("kiln/__init__.py", "close_kiln", "shut_kiln")
        .commit();
    pinned.repo.edit(SKILL, &pinned.pin, &next);
    let finding = pinned
        .run(&["check", "--base", "HEAD"])
        .only("drift/stale-mention");
    assert_says(
        &finding["message"],
        &[
            "moves the pin to a commit that lacks",
            "`close_kiln` is now `shut_kiln`",
        ],
    );
}

#[test]
fn a_comment_silences_its_own_line_alone() {
    for rule in ["drift/stale-mention", "stale/symbol"] {
        let (pinned, _) = pinned(&format!(
            "<!-- skillwire: ignore[{rule}] kept -->\nCall `close_kiln`.\nCall `open_kiln`."
        ));
        pinned
            .source
            .edit("kiln/__init__.py", "close_kiln", "shut_kiln")
            .commit();
        assert_eq!(pinned.run(&["drift", ALLOW]).new_findings(), NONE);
        assert_eq!(pinned.run(&["test", "sdk", ALLOW]).code, 0);
        pinned
            .source
            .edit("kiln/__init__.py", "open_kiln", "light_kiln")
            .commit();
        assert_says(
            &pinned.run(&["drift", ALLOW]).only("drift/stale-mention")["message"],
            &["`open_kiln`"],
        );
    }
}

#[test]
fn on_a_branch_pin_lists_what_the_merge_base_lacks() {
    let repo = Repo::new();
    repo.write("README.md", "A project.\n").commit();
    repo.git(&["switch", "-c", "work"]);
    repo.write("kiln/__init__.py", LIBRARY)
        .write(SKILL, skill("sdk", "End with `close_kiln()`."))
        .commit();
    let printed = repo.run(&["pin", "sdk"]).stdout;
    assert!(
        printed.contains("does not watch `close_kiln` yet") && !printed.contains("names no path"),
        "{printed}"
    );
}

#[test]
fn a_path_may_start_where_the_source_is_checked_out_and_a_wrong_import_is_not_watched() {
    let (pinned, _) = pinned("See `lib/sdk/docs/firing.md`.\n\n`from kiln import never_there`");
    pinned.repo.edit(
        SKILL,
        "  source_commit",
        "  source_root: lib/sdk\n  source_commit",
    );
    let watches = pinned.run(&["pin", "sdk"]).json()["watches"].take();
    assert_eq!(
        [&watches["paths"], &watches["modules"]],
        [&json!(["docs/firing.md"]), &json!([])]
    );
}
