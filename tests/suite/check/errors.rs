use super::{COLON, PDF};
use crate::support::{Repo, Run, skill};

#[track_caller]
fn assert_refused(run: &Run, code: i32, remedy: &str) {
    assert!(
        run.code == code
            && run.stdout.is_empty()
            && run.stderr.lines().count() == 1
            && run.stderr.contains(remedy),
        "{run:#?}"
    );
}

fn two_commits() -> Repo {
    let repo = Repo::new();
    repo.write(PDF, skill("pdf", "")).commit();
    repo.write(PDF, COLON).commit();
    repo
}

#[test]
fn an_unknown_revision_or_path_is_bad_usage() {
    let repo = two_commits();
    assert_refused(
        &repo.run(&["check", "--base", "origin/mian"]),
        2,
        "git fetch",
    );
    assert_refused(
        &repo.run(&["check", "--head", "HEAD~9"]),
        2,
        "`HEAD~9` names no commit",
    );
    assert_refused(&repo.run(&["check", "skils"]), 2, "spelling");
    assert_refused(&repo.run(&["check", ".."]), 2, "pass it to -C");
    assert_refused(&repo.run(&["check", "-C", "nowhere"]), 2, "Give -C");
    assert_refused(
        &repo.run(&["check", "--config", "none.toml"]),
        2,
        "Give --config",
    );
    assert_refused(
        &repo.run(&["explain", "unquoted-colon"]),
        2,
        "Did you mean `skill/unquoted-colon`?",
    );
}

#[test]
fn a_diff_needs_a_repository() {
    assert_refused(
        &Repo::without_git().run(&["check", "--base", "main"]),
        2,
        "Run this in a clone",
    );
}

#[test]
fn a_missing_object_never_reads_as_an_empty_file() {
    for object in [
        "HEAD:skills/pdf/SKILL.md",
        "HEAD~1:skills/pdf/SKILL.md",
        "HEAD:skills",
        "HEAD^{tree}",
    ] {
        let repo = two_commits();
        let id = repo.git(&["rev-parse", object]);
        repo.remove(&format!(".git/objects/{}/{}", &id[..2], &id[2..]));
        let run = repo.run(&["check", "--base", "HEAD~1", "--head", "HEAD"]);
        assert_refused(&run, 3, "git fsck");
        assert!(run.stderr.contains(&id));
    }
}

#[test]
fn a_shallow_clone_without_the_merge_base_says_how_to_deepen_it() {
    let repo = two_commits();
    repo.git(&["checkout", "-qb", "topic", "HEAD~1"]);
    repo.write("a", "").commit();
    let clone = repo.outside("clone");
    let origin = format!("file://{}", repo.root().display());
    repo.git(&[
        "clone",
        "-q",
        "--depth=1",
        "--no-single-branch",
        &origin,
        clone.to_str().unwrap(),
    ]);
    assert_refused(
        &repo.run(&[
            "-C",
            clone.to_str().unwrap(),
            "check",
            "--base",
            "origin/main",
        ]),
        3,
        "git fetch --unshallow",
    );
}

#[test]
fn unrelated_histories_are_compared_directly() {
    let repo = two_commits();
    let empty = repo.git(&[
        "commit-tree",
        "-m",
        "Empty",
        &repo.git(&["hash-object", "-w", "-t", "tree", "/dev/null"]),
    ]);
    assert_eq!(
        repo.check(&["--base", &empty, "--head", "HEAD"])
            .findings("new")
            .len(),
        1
    );
}

#[test]
fn errors_are_json_in_json_mode() {
    for arguments in [&["--base", "nope"][..], &["--no-such-flag"]] {
        let run = two_commits().check(arguments);
        let error: serde_json::Value = serde_json::from_str(&run.stderr).unwrap();
        assert_eq!(
            (run.code, &error["kind"], run.stdout.as_str()),
            (2, &"usage".into(), "")
        );
    }
}
