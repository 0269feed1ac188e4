//! What the commands say when they have less to do than the user expects.

use super::*;

#[test]
fn drift_among_unpinned_skills_ends_with_how_to_pin_one() {
    let run = Repo::new().write(SKILL, skill("sdk", "Call it.")).run(&["drift"]);
    assert_eq!(
        run.stdout.trim(),
        "pass: no findings. No skill here is pinned; `skillwire pin SKILL` pins one."
    );
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
}
