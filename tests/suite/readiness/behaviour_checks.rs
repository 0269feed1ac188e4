//! Each check that runs a program, on one that passes and one that does not.

use super::{score, status, tool};

/// The status of `id` for the model program with `arms` in front.
fn judged(id: &str, arms: &str) -> String {
    status(&score(&tool(arms), &["--binary", "tool"]), id)
}

fn help(page: &str) -> String {
    format!("--help) printf '%b\\n' '{page}' ;;")
}

const CRASHES_BARE: &str = r#""") kill -TERM $$ ;;"#;

#[test]
fn the_model_program_passes_every_check_that_has_something_to_judge() {
    let run = score(&tool(""), &["--binary", "tool"]);
    let not_passed: Vec<_> = run
        .list("results")
        .into_iter()
        .filter(|it| it["status"] != "pass")
        .collect();
    assert_eq!(not_passed.len(), 1, "{not_passed:#?}");
    assert_eq!(status(&run, "p1-flag-existence"), "skip");
    assert_eq!(
        (run.code, run.json()["summary"]["total"].clone()),
        (0, 11.into())
    );
}

#[test]
fn a_program_that_does_not_exit_when_bare_needs_a_flag_against_prompts() {
    for id in ["p1-non-interactive", "p1-flag-existence"] {
        assert_eq!(judged(id, CRASHES_BARE), "warn");
        assert_eq!(
            judged(
                id,
                &format!("{CRASHES_BARE}\n{}", help("Usage: tool --yes"))
            ),
            "pass"
        );
        assert_eq!(
            judged(
                id,
                &format!("{CRASHES_BARE}\n{}", help("Usage: tool --port"))
            ),
            "warn"
        );
    }
}

#[test]
fn a_prompt_that_dies_of_an_empty_stdin_is_still_a_prompt() {
    let ends_with = |error| format!(r#""") echo '{error}' >&2; exit 1 ;;"#);
    for id in ["p1-non-interactive", "p1-flag-existence"] {
        assert_eq!(
            judged(id, &ends_with("EOFError: EOF when reading a line")),
            "warn"
        );
    }
    assert_eq!(
        judged("p1-non-interactive", &ends_with("error: give a file")),
        "pass"
    );
}

#[test]
fn help_with_flags_must_name_a_variable() {
    assert_eq!(
        judged("p1-env-hints", &help("Usage: tool --log LOG_FILE")),
        "warn"
    );
    assert_eq!(judged("p1-env-hints", &help("Usage: tool")), "skip");
}

#[test]
fn a_format_flag_must_give_json() {
    assert_eq!(
        judged("p2-json-output", r#"*"--format json") echo 1.5 ;;"#),
        "warn"
    );
    assert_eq!(
        judged("p2-json-output", &help("Usage: tool --output <FILE>")),
        "skip"
    );
}

#[test]
fn a_format_flag_is_found_on_a_subcommands_page() {
    let arms = format!(
        "{}\n\"list --help\") echo '  --format F' ;;",
        help("Commands:\\n  list  Lists")
    );
    assert_eq!(judged("p2-json-output", &arms), "pass");
}

#[test]
fn help_must_succeed_and_show_usage() {
    assert_eq!(judged("p3-help", "--help) ;;"), "fail");
    assert_eq!(
        judged("p3-help", "--help) echo Usage: tool; exit 1 ;;"),
        "fail"
    );
    assert_eq!(judged("p3-help", &help("A tool.")), "warn");
}

#[test]
fn the_version_must_be_on_stdout() {
    assert_eq!(judged("p3-version", "--version) echo 1.0 >&2 ;;"), "fail");
    assert_eq!(
        judged("p3-version", "--version) echo 1.0; exit 1 ;;"),
        "fail"
    );
}

#[test]
fn an_unknown_flag_may_neither_succeed_nor_crash() {
    for action in [
        "exit 0",
        "kill -TERM $$",
        "echo 'Traceback (most recent call last):' >&2; exit 1",
    ] {
        assert_eq!(
            judged("p4-bad-args", &format!("--no-such*) {action} ;;")),
            "fail",
            "{action}"
        );
    }
}

#[test]
fn a_closed_pipe_is_judged_by_how_the_program_ends() {
    let on_closed = |action| {
        format!("--help) trap '' PIPE; echo Usage: tool 2>/dev/null || {{ {action}; }} ;;")
    };
    assert_eq!(
        judged(
            "p6-sigpipe",
            &on_closed("echo 'thread main panicked at a.rs' >&2; exit 101")
        ),
        "fail"
    );
    assert_eq!(judged("p6-sigpipe", &on_closed("kill -TERM $$")), "fail");
    assert_eq!(
        judged("p6-sigpipe", &on_closed("echo 'cannot write' >&2; exit 1")),
        "warn"
    );
    assert_eq!(judged("p6-sigpipe", &on_closed("exit 0")), "pass");
}

#[test]
fn colour_must_give_way_to_no_color() {
    let coloured = r"printf '\033[1mUsage:\033[0m tool\n'";
    assert_eq!(
        judged("p6-no-color-behavioral", &format!("--help) {coloured} ;;")),
        "fail"
    );
    let polite = format!(r#"--help) [ -n "$NO_COLOR" ] || {coloured}; echo Usage: tool ;;"#);
    assert_eq!(judged("p6-no-color-behavioral", &polite), "pass");
}

#[test]
fn a_pager_needs_a_flag_but_the_word_more_is_no_pager() {
    assert_eq!(
        judged(
            "p6-no-pager-behavioral",
            &help("Long output opens in $PAGER")
        ),
        "warn"
    );
    assert_eq!(
        judged("p6-no-pager-behavioral", &help("See the site for more")),
        "skip"
    );
}

#[test]
fn a_flag_that_only_starts_like_quiet_is_not_it() {
    assert_eq!(judged("p7-quiet", &help("Usage: tool --query Q")), "warn");
}
