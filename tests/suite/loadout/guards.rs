//! A guard that is still listed and can no longer run is as good as removed.

use super::{
    SETTINGS, assert_nothing_new, assert_reports, committed, for_each, hook, new_powers, set_mode,
};
use crate::support::{Repo, text};

const DIRECT: &str = "$CLAUDE_PROJECT_DIR/g.sh";
const LOST_GUARD: &str = "warning power/new-hook .claude/settings.json:1";
const NOT_EXECUTABLE: &str = "without a check by `g.sh`: `g.sh` is not executable";

/// A project whose `event` hook runs the executable `g.sh` by `command`.
fn with_hook(event: &str, command: &str) -> Repo {
    let repo = Repo::new();
    repo.write(SETTINGS, hook(event, command))
        .write("g.sh", "#!/bin/sh\nexit 2\n");
    set_mode(&repo, "g.sh", 0o755);
    repo.commit();
    repo
}

fn add_to_handler(repo: &Repo, field: &str) {
    repo.edit(SETTINGS, r#""type":"#, &format!(r#"{field}, "type":"#));
}

#[test]
fn a_guard_that_loses_its_executable_bit_is_lost() {
    let commands = [DIRECT, "./g.sh --strict", r#""$CLAUDE_PROJECT_DIR"/g.sh"#];
    for_each(commands, |command| {
        let repo = with_hook("PreToolUse", command);
        set_mode(&repo, "g.sh", 0o644);
        let run = repo.check_change();
        assert_reports(&run, LOST_GUARD, "`g.sh` is not executable");
        let finding = run.only("power/new-hook");
        assert!(text(&finding["help"]).contains("git update-index --chmod=+x g.sh"));
    });
}

#[test]
fn the_working_trees_mode_counts_before_it_is_staged() {
    let repo = with_hook("PreToolUse", DIRECT);
    set_mode(&repo, "g.sh", 0o644);
    assert_reports(&repo.check(&["--base", "HEAD"]), LOST_GUARD, NOT_EXECUTABLE);
    assert_nothing_new(&repo.check(&["--staged"]));
}

#[test]
fn the_indexs_mode_counts_for_a_staged_change() {
    let repo = with_hook("PreToolUse", DIRECT);
    repo.git(&["update-index", "--chmod=-x", "g.sh"]);
    assert_reports(&repo.check(&["--staged"]), LOST_GUARD, NOT_EXECUTABLE);
}

#[test]
fn a_working_tree_whose_modes_git_ignores_loses_no_guard() {
    let repo = with_hook("PreToolUse", DIRECT);
    repo.git(&["config", "core.fileMode", "false"]);
    set_mode(&repo, "g.sh", 0o644);
    repo.write(SETTINGS, repo.read(SETTINGS) + "\n");
    assert_nothing_new(&repo.check(&["--base", "HEAD"]));
}

#[test]
fn the_executable_bit_is_no_loss_to_an_interpreted_guard_or_to_a_hook_that_guards_nothing() {
    let hooks = [
        ("PreToolUse", "sh $CLAUDE_PROJECT_DIR/g.sh"),
        ("PostToolUse", DIRECT),
    ];
    for_each(hooks, |(event, command)| {
        let repo = with_hook(event, command);
        set_mode(&repo, "g.sh", 0o644);
        assert_eq!(new_powers(&repo.check_change()), [""; 0]);
    });
}

#[test]
fn a_guard_with_no_time_to_answer_is_lost() {
    let cases = [
        (r#""timeout": 0.001"#, "a time limit of `0.001` seconds"),
        (r#""timeout": 1e-3"#, "stops the guard before it can answer"),
        (r#""async": true"#, "an `async` hook cannot stop a tool"),
    ];
    for_each(cases, |(field, words)| {
        let repo = with_hook("PreToolUse", DIRECT);
        add_to_handler(&repo, field);
        assert_reports(&repo.check_change(), LOST_GUARD, words);
    });
}

#[test]
fn a_guard_with_time_enough_is_kept() {
    for_each([r#""timeout": 5"#, r#""timeout": 600"#], |field| {
        let repo = with_hook("PreToolUse", DIRECT);
        add_to_handler(&repo, field);
        assert_nothing_new(&repo.check_change());
    });
}

#[test]
fn a_guard_whose_variable_no_longer_expands_is_lost() {
    let commands = [
        "'$CLAUDE_PROJECT_DIR/g.sh'",
        "'$CLAUDE_PROJECT_DIR'/g.sh",
        r"\$CLAUDE_PROJECT_DIR/g.sh",
    ];
    for_each(commands, |command| {
        let repo = with_hook("PreToolUse", DIRECT);
        repo.write(SETTINGS, hook("PreToolUse", command));
        let words = "from expanding `CLAUDE_PROJECT_DIR`";
        assert_reports(&repo.check_change(), LOST_GUARD, words);
    });
}

#[test]
fn double_quotes_keep_a_guard() {
    let commands = [
        r#""$CLAUDE_PROJECT_DIR/g.sh""#,
        r#""${CLAUDE_PROJECT_DIR}"/g.sh"#,
    ];
    for_each(commands, |command| {
        let repo = with_hook("PreToolUse", DIRECT);
        repo.write(SETTINGS, hook("PreToolUse", command));
        assert_nothing_new(&repo.check_change());
    });
}

#[test]
fn a_guard_behind_a_second_equal_key_is_lost() {
    let cases = [
        (r#"]}], "PreToolUse": []}}"#, "a second `PreToolUse` key"),
        (r#"]}]}, "hooks": {}}"#, "without a check by `g.sh`"),
    ];
    for_each(cases, |(ending, words)| {
        let repo = with_hook("PreToolUse", DIRECT);
        repo.edit(SETTINGS, "]}]}}", ending);
        assert_reports(&repo.check_change(), LOST_GUARD, words);
    });
}

#[test]
fn a_guard_under_the_last_of_two_equal_keys_is_kept() {
    let repo = committed(&[(SETTINGS, &hook("PreToolUse", "exit 2"))]);
    let key = r#""PreToolUse":"#;
    repo.edit(SETTINGS, key, &format!("{key} [], {key}"));
    assert_eq!(new_powers(&repo.check_change()), [""; 0]);
}

#[test]
fn a_time_limit_that_is_no_number_loses_the_guard() {
    for_each([r#""timeout": "5""#, r#""timeout": null"#], |field| {
        let repo = with_hook("PreToolUse", DIRECT);
        add_to_handler(&repo, field);
        assert_reports(
            &repo.check_change(),
            LOST_GUARD,
            "a hook that guards tools is malformed",
        );
    });
}

#[test]
fn a_guard_that_is_saved_with_crlf_or_becomes_a_directory_is_lost() {
    let repo = with_hook("PreToolUse", DIRECT);
    repo.write("g.sh", "#!/bin/sh\r\nexit 2\r\n");
    assert_reports(&repo.check_change(), LOST_GUARD, "the `#!` line of `g.sh`");

    let repo = with_hook("PreToolUse", DIRECT);
    repo.remove("g.sh").write("g.sh/notes.txt", "a");
    assert_reports(&repo.check_change(), LOST_GUARD, NOT_EXECUTABLE);
}

/// The guard `g.sh` is this line, beside an executable `h.sh`.
fn with_wrapper(line: &str) -> Repo {
    let repo = with_hook("PreToolUse", DIRECT);
    repo.write("g.sh", format!("#!/bin/sh\n{line}\n"))
        .write("h.sh", "#!/bin/sh\nexit 2\n");
    set_mode(&repo, "h.sh", 0o755);
    repo.commit();
    repo
}

#[test]
fn a_guard_is_lost_with_the_script_that_it_hands_over_to() {
    let hands_over = r#"exec "$(dirname "$0")/h.sh""#;
    let repo = with_wrapper(hands_over);
    set_mode(&repo, "h.sh", 0o644);
    assert_reports(&repo.check_change(), LOST_GUARD, "`h.sh` is not executable");
    let deleted = with_wrapper(hands_over).remove("h.sh").check_change();
    assert_reports(&deleted, LOST_GUARD, "the guard runs `h.sh`, which is gone");
}

#[test]
fn a_guard_can_do_without_a_script_that_it_tests_for_or_no_longer_names() {
    assert_nothing_new(
        &with_wrapper("[ -f ./h.sh ] && . ./h.sh")
            .remove("h.sh")
            .check_change(),
    );
    let repo = with_wrapper("./h.sh");
    let run = repo
        .write("g.sh", "#!/bin/sh\nexit 2\n")
        .remove("h.sh")
        .check_change();
    assert_eq!(new_powers(&run), ["note power/changed-script g.sh:2"]);
}
