//! What the commands say when they have less to do than the user expects.

use super::*;

#[test]
fn drift_among_unpinned_skills_ends_with_how_to_pin_one() {
    let run = Repo::new()
        .write(SKILL, skill("sdk", "Call it."))
        .run(&["drift"]);
    assert_eq!(
        run.stdout.trim(),
        "pass: no findings. No skill here is pinned; `skillwire pin SKILL` pins one."
    );
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
}

#[test]
fn a_source_that_matches_no_pin_is_named_with_the_nearest() {
    let pinned = Pinned::new("[SRC:src/api.py:L2]");
    let mistyped = format!(
        "https://me:hunter2@github.com/acme/skd={}",
        pinned.source.root().display()
    );
    for command in ["drift", "test", "pin"] {
        let said = pinned
            .repo
            .run(&[command, "sdk", "--source", &mistyped])
            .stderr;
        let warning = "warning: --source `acme/skd` matches no pin, so it is not used. Did you mean `acme/sdk`?";
        assert!(
            said.contains(warning) && !said.contains("hunter2"),
            "{command}: {said}"
        );
        assert_eq!(pinned.run(&[command, "sdk"]).stderr, "", "{command}");
    }
}
