//! Skills that describe the repository which holds them.

use super::*;
use crate::ci::hub::Hub;

const CHANGED: &str = "drift/changed-citation";

fn pin(repo: &Repo, more: &[&str]) {
    let run = repo.run(&[&["pin", "sdk"], more].concat());
    assert_eq!(run.code, 0, "{run:#?}");
}

fn seed(repo: &Repo) {
    repo.write(API, api())
        .write(SKILL, skill("sdk", "Call it [SRC:src/api.py:L5]."))
        .commit();
    pin(repo, &[]);
    repo.commit();
}

fn project() -> Repo {
    let repo = Repo::new();
    seed(&repo);
    repo
}

#[test]
fn editing_a_cited_line_affects_the_skill_and_is_reported_on_that_line() {
    let repo = project();
    let run = repo
        .edit(API, "def call1", "import os\ndef call1")
        .edit(API, "call5(host)", "call5()")
        .check_change();
    assert_eq!(run.units(), [format!("affected {SKILL}")]);
    assert_eq!(run.new_findings(), [format!("warning {CHANGED} {API}:6")]);
    assert_eq!(drift(&run)["guard"], "skipped");

    let later = repo.edit(API, "call9", "other").check_change();
    assert_eq!(
        (later.new_findings().len(), later.findings("existing").len()),
        (0, 1)
    );
}

#[test]
fn an_edit_to_uncited_lines_says_nothing() {
    let repo = project();
    let run = repo
        .edit(API, "def call1", "import os\ndef call1")
        .edit(API, "call9", "other")
        .check_change();
    assert_eq!(
        (run.list("findings").len(), counts(&run)),
        (0, [0, 1, 0, 0])
    );
    assert_eq!(repo.write("src/other.py", "").check_change().units(), NONE);
}

#[test]
fn a_file_here_does_not_affect_a_skill_that_cites_its_namesake_elsewhere() {
    let pinned = Pinned::new("[SRC:src/api.py:L5]");
    let repo = &pinned.repo;
    let own = repo.write(API, api()).commit();
    assert_eq!(
        repo.edit(API, "call5", "other").check_change().units(),
        NONE
    );

    repo.git(&["remote", "add", "origin", "git@github.com:acme/sdk.git"]);
    pinned.metadata(json!({"source_commit": own}));
    assert_eq!(counts(&repo.check(&[])), [0, 0, 1, 0]);
}

#[test]
fn source_paths_watch_files_that_no_line_is_cited_in() {
    let repo = Repo::new();
    let base = repo
        .write(API, api())
        .write("docs/a.txt", "a\n")
        .write("cli/main.rs", "a\n")
        .commit();
    let metadata = format!(
        "metadata:\n  source_commit: \"{base}\"\n  source_paths: src, docs/ cli/*.rs\n---\n["
    );
    repo.write(
        SKILL,
        skill("sdk", "[SRC:src/api.py:L5]").replace("---\n[", &metadata),
    )
    .commit();
    assert_eq!(
        repo.edit(API, "call9", "other")
            .write("cli/notes.txt", "")
            .check_change()
            .new_findings(),
        NONE
    );
    assert_eq!(
        repo.write("docs/a.txt", "a\nb\n")
            .check_change()
            .new_findings(),
        [format!("warning {CHANGED} docs/a.txt:2")]
    );
    assert_eq!(
        counts(&repo.write("cli/more.rs", "x\n").check_change()),
        [1, 0, 2, 0]
    );
}

#[test]
fn a_pin_prefers_the_merge_base_when_the_cited_files_are_the_same_there() {
    let repo = project();
    let fork = repo.git(&["rev-parse", "HEAD"]);
    repo.git(&["checkout", "-qb", "topic"]);
    repo.write("src/other.py", "").commit();
    pin(&repo, &[]);
    assert!(
        repo.read(SKILL)
            .contains(&format!("metadata:\n  source_commit: \"{fork}\"\n---"))
    );
}

#[test]
fn a_pin_survives_a_squash_merge() {
    let repo = project();
    repo.git(&["checkout", "-qb", "topic"]);
    let dropped = repo.edit(API, "def call1", "import os\ndef call1").commit();
    pin(&repo, &[]);
    assert!(
        [&dropped, "source_blobs", "api.py:L6"]
            .iter()
            .all(|part| repo.read(SKILL).contains(part))
    );
    repo.commit();
    for command in [
        "checkout -q main",
        "merge -q --squash topic",
        "commit -qm Squash",
        "branch -qD topic",
        "reflog expire --expire=now --all",
        "gc -q --prune=now",
    ] {
        repo.git(&command.split(' ').collect::<Vec<_>>());
    }
    assert_ne!(
        Run::of(repo.isolated("git").args(["cat-file", "-e", &dropped])).code,
        0
    );

    let run = repo.check(&[]);
    assert_eq!(
        (
            counts(&run),
            run.list("gaps").len(),
            run.list("findings").len()
        ),
        ([1, 0, 0, 0], 0, 0)
    );
    assert_eq!(
        counts(&repo.rename(API, "src/client.py").check_change()),
        [0, 1, 0, 0]
    );
    pin(&repo, &[]);
    assert!(!repo.read(SKILL).contains("source_blobs"));
    repo.commit();
    let run = repo.edit("src/client.py", "call5", "other").check_change();
    assert_eq!(
        run.new_findings(),
        [format!("warning {CHANGED} src/client.py:6")]
    );
}

#[test]
fn a_shallow_clone_without_the_pinned_commit_has_a_gap() {
    let (repo, clone) = (project(), Repo::without_git());
    clone.git(&[
        "clone",
        "-q",
        "--depth=1",
        &format!("file://{}", repo.root().display()),
        ".",
    ]);
    let run = clone.check(&[]);
    assert_eq!(
        (run.code, gap_kinds(&run)),
        (0, vec!["unknown-commit".to_owned()])
    );
}

#[test]
fn ci_fetches_the_pinned_commit_and_comments_on_the_edited_line() {
    let hub = Hub::new();
    seed(&hub.repo);
    hub.repo.edit(API, "call9", "other").commit();
    hub.branch();
    hub.repo.edit(API, "call5(host)", "call5()");
    hub.push();
    let outcome = hub.pull_request().run(&["--comments", "all"]).exits(0);
    let state = hub.state();
    let [comment] = &state.inline[..] else {
        panic!("{:#?}", state.inline)
    };
    assert_eq!(
        (
            comment.path.as_str(),
            comment.line,
            outcome.outputs["gaps"].as_str()
        ),
        (API, Some(5), "0")
    );
}

#[test]
fn a_second_edit_to_a_stale_line_is_reported_too() {
    let repo = project();
    repo.edit(API, "call5(host)", "call5(url)").commit();
    let run = repo.edit(API, "call5(url)", "call5()").check_change();
    assert_eq!(run.new_findings(), [format!("warning {CHANGED} {API}:5")]);
}

#[test]
fn a_citation_counted_in_todays_file_under_an_old_pin_is_a_warning() {
    let repo = project();
    repo.edit(API, "def call1", "import os\ndef call1").commit();
    let run = repo
        .edit(SKILL, "Call it", "See [SRC:src/api.py:L9]. Call it")
        .check_change();
    assert_eq!(
        run.new_findings(),
        [format!("warning drift/moved-citation {SKILL}:7")]
    );
    assert_says(
        &run.findings("new")[0]["message"],
        &["`src/api.py:9` is now `src/api.py:10`"],
    );
    assert_eq!(
        repo.edit(SKILL, "Call it", "Use it")
            .check_change()
            .new_findings(),
        NONE
    );
}

#[test]
fn pinning_again_takes_in_a_file_that_is_newer_than_the_pin() {
    for is_squashed in [false, true] {
        let repo = project();
        if is_squashed {
            let (old, blob) = (
                repo.git(&["rev-parse", "HEAD~1"]),
                repo.git(&["hash-object", API]),
            );
            repo.edit(
                SKILL,
                &old,
                &format!("{}\"\n  source_blobs: \"{API}@{blob}", "ab".repeat(20)),
            );
        }
        repo.write("src/new.py", "pass\n")
            .edit(SKILL, "Call it", "[SRC:src/new.py:L1] Call it")
            .commit();
        let run = repo.check(&[]);
        let (list, key) = if is_squashed {
            ("gaps", "command")
        } else {
            ("findings", "help")
        };
        assert_says(&run.list(list)[0][key], &["skillwire pin skills/sdk"]);

        let pinned = repo.run(&["pin", "sdk", "--format", "json"]);
        assert_eq!(
            (pinned.code, pinned.list("left_as_written").len()),
            (0, 0),
            "{pinned:#?}"
        );
        assert_eq!(counts(&repo.check(&[])), [2, 0, 0, 0]);
    }
}

#[test]
fn accepting_a_deletion_pins_a_commit_that_lacks_the_file() {
    let repo = project();
    repo.git(&["checkout", "-qb", "topic"]);
    let without = repo.remove(API).commit();
    pin(&repo, &["--accept-changed"]);
    assert!(repo.read(SKILL).contains(&without));
}

#[test]
fn outside_git_the_gap_asks_for_a_clone() {
    let copy = Repo::without_git();
    let run = copy
        .write(SKILL, project().read(SKILL))
        .write(API, api())
        .check(&[]);
    assert_says(&run.list("gaps")[0]["command"], &["-C CLONE"]);
}
