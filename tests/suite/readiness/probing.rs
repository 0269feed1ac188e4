//! What a probed program is given, and that no program can stall or outlast `score`.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::{result, score, status, tool, write_tool};
use crate::support::{Repo, Run, text};

/// A shell command that starts a lasting child and records its id beside the program.
const LEAVE_CHILD: &str = r#"sleep 120 & echo $! >"$0.tmp"; mv "$0.tmp" "$0.child""#;

fn eventually(holds: impl Fn() -> bool) -> bool {
    (0..400).any(|_| {
        std::thread::sleep(Duration::from_millis(25));
        holds()
    })
}

fn child_is_gone(repo: &Repo) -> bool {
    let pid = repo.read("tool.child");
    // An orphan stays a zombie where nothing reaps it, as in many containers.
    let is_zombie = || {
        fs::read_to_string(format!("/proc/{}/stat", pid.trim()))
            .is_ok_and(|stat| stat.contains(") Z "))
    };
    eventually(|| {
        is_zombie() || Run::of(repo.isolated("sh").args(["-c", "kill -0 $0", pid.trim()])).code != 0
    })
}

#[test]
fn a_program_that_hangs_is_ended_with_its_children() {
    let repo = tool(&format!("*) {LEAVE_CHILD}; wait ;;"));
    let started = Instant::now();
    let run = score(&repo, &["--binary", "tool", "--probe-timeout", "1"]);
    assert!(started.elapsed() < Duration::from_secs(60));
    assert_eq!(
        (run.code, &*status(&run, "p1-non-interactive")),
        (1, "warn")
    );
    assert_eq!(
        result(&run, "p3-help")["evidence"],
        "with `--help` it is still running after 1 s"
    );
    assert!(child_is_gone(&repo));
}

#[test]
fn a_child_left_behind_is_ended_and_does_not_count_as_a_hang() {
    let repo = tool(&format!("--version) {LEAVE_CHILD}; echo 1.0 ;;"));
    assert_eq!(
        status(&score(&repo, &["--binary", "tool"]), "p3-version"),
        "pass"
    );
    assert!(child_is_gone(&repo));
}

#[test]
fn a_flood_is_cut_off_and_a_long_page_is_not_held_against_the_program() {
    let repo =
        tool("--version) yes ;;\n--help) echo Usage: tool; yes | head -c 3000000; echo --quiet ;;");
    let run = score(&repo, &["--binary", "tool", "--probe-timeout", "2"]);
    assert_eq!(
        [
            status(&run, "p3-version"),
            status(&run, "p3-help"),
            status(&run, "p7-quiet")
        ],
        ["fail", "pass", "warn"]
    );
    assert!(run.stdout.len() < 10_000);
}

#[test]
fn a_program_that_always_crashes_gets_a_scorecard() {
    let run = score(
        &tool(r"*) printf '\377\376'; kill -KILL $$ ;;"),
        &["--binary", "tool"],
    );
    assert_eq!(
        result(&run, "p3-help")["evidence"],
        "with `--help` it is killed by signal 9"
    );
    assert_eq!(run.code, 1);
}

#[test]
fn a_program_that_cannot_start_is_an_error_and_earns_no_badge() {
    let repo = tool("");
    repo.edit("tool", "/bin/sh", "/no/such/interpreter");
    let run = score(&repo, &["--binary", "tool"]);
    assert_eq!((run.code, &*status(&run, "p3-help")), (3, "error"));
    assert_eq!(run.json()["badge"]["eligible"], false);
    assert_eq!(run.json()["audience_reason"], "insufficient_signal");
    let said = repo.run(&["score", "--binary", "tool"]).stdout;
    assert!(
        said.contains("its interpreter is missing") && said.contains("could not be scored"),
        "{said}"
    );
}

#[test]
fn subcommands_run_only_with_help_or_version_and_each_call_is_made_once() {
    let repo = tool(
        r#"--help) printf 'Commands:\n  wipe  Deletes all\n' ;; "wipe --help") echo '  --output KIND' ;;"#,
    );
    repo.edit("tool", "case", "echo \"[$*]\" >>\"$0.log\"\ncase");
    score(&repo, &["--binary", "tool"]);
    let expected = [
        "[]",
        "[--help]",
        "[wipe --help]",
        "[wipe --help --output json]",
        "[wipe --version --output json]",
        "[--version]",
        "[--no-such-flag-skillwire]",
        // Into a closed pipe.
        "[--help]",
    ];
    assert_eq!(repo.read("tool.log").lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_probe_has_no_input_no_token_and_a_directory_of_its_own() {
    let repo =
        tool(r#"--version) touch litter; echo "[$(cat)][$GITHUB_TOKEN][$SKILLWIRE_FORMAT]" ;;"#);
    let mut command = repo.skillwire();
    command
        .args(["score", "--binary", "tool"])
        .env("GITHUB_TOKEN", "made-up")
        .env("SKILLWIRE_FORMAT", "json");
    let run = Run::of(command.stdin(fs::File::open(repo.root().join("tool")).unwrap()));
    assert_eq!(run.json()["tool"]["version"], "[][][]");
    assert!(!repo.root().join("litter").exists());
}

#[test]
fn a_program_is_started_without_a_shell() {
    let repo = Repo::without_git();
    write_tool(&repo, "my tool; $(x)", "");
    assert_eq!(
        score(&repo, &["--binary", "my tool; $(x)"]).json()["badge"]["score_pct"],
        100
    );
}

#[test]
fn ending_score_ends_the_probe() {
    let repo = tool(&format!("*) {LEAVE_CHILD}; wait ;;"));
    let mut command = repo.skillwire();
    let mut scorer = command
        .args(["score", "--binary", "tool", "--probe-timeout", "60"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    assert!(eventually(|| repo.root().join("tool.child").exists()));
    Run::of(
        repo.isolated("sh")
            .args(["-c", "kill -TERM $0", &scorer.id().to_string()]),
    );
    assert!(!scorer.wait().unwrap().success());
    assert!(child_is_gone(&repo));
}

#[test]
fn the_whole_runs_time_limit_ends_the_probe_too() {
    let repo = tool(&format!("*) {LEAVE_CHILD}; wait ;;"));
    let run = score(&repo, &["--binary", "tool", "--timeout", "2"]);
    assert_eq!(run.code, 3);
    assert!(text(&result(&run, "p3-help")["evidence"]).contains("--timeout"));
    assert!(child_is_gone(&repo));
}
