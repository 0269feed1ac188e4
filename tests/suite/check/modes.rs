use super::{COLON, PDF};
use crate::support::{Repo, Run, skill};

const FOUND: [&str; 1] = ["error skill/unquoted-colon skills/pdf/SKILL.md:3"];

fn sound() -> Repo {
    let repo = Repo::new();
    repo.write(PDF, skill("pdf", "Body.")).commit();
    repo
}

#[test]
fn a_directory_without_git_is_scanned_in_full() {
    let run = super::scan(&[(PDF, COLON)]);
    assert_eq!(
        (run.code, run.new_findings()),
        (1, FOUND.map(String::from).to_vec())
    );
    assert_eq!(
        run.json()["scope"],
        serde_json::json!({"mode": "full", "base": null, "head": null})
    );
}

#[test]
fn the_working_tree_has_untracked_and_tracked_files_but_no_ignored_ones() {
    let repo = sound();
    repo.write(".gitignore", "build/\n");
    for dir in ["build/ignored", "build/forced", "skills/untracked"] {
        repo.write(&format!("{dir}/SKILL.md"), "No frontmatter.\n");
    }
    repo.git(&["add", "-f", "build/forced"]);
    let expected = [
        "scanned build/forced/SKILL.md",
        "scanned skills/pdf/SKILL.md",
        "scanned skills/untracked/SKILL.md",
    ];
    assert_eq!(repo.check(&[]).units(), expected);
    assert_eq!(
        repo.check(&["--base", "HEAD"]).units(),
        [
            "changed build/forced/SKILL.md",
            "changed skills/untracked/SKILL.md"
        ]
    );
}

#[test]
fn head_scans_a_commit_with_its_own_configuration_even_in_a_bare_clone() {
    let repo = sound();
    let commit = repo.write(PDF, COLON).commit();
    repo.write(PDF, skill("pdf", ""))
        .write("skillwire.toml", "exclude = ['skills']\n");
    let bare = repo.outside("bare.git");
    repo.git(&["clone", "-q", "--bare", ".", bare.to_str().unwrap()]);
    for place in [".", bare.to_str().unwrap()] {
        let run = repo.check(&["-C", place, "--head", "main"]);
        assert_eq!(run.new_findings(), FOUND);
        assert_eq!(run.json()["scope"]["head"], commit);
    }
}

#[test]
fn base_compares_with_the_merge_base_so_that_later_commits_there_are_not_blamed() {
    let repo = Repo::new();
    let fork = repo.write(PDF, COLON).commit();
    repo.write(PDF, skill("pdf", "Mended on main.")).commit();
    repo.git(&["checkout", "-q", "-b", "topic", &fork]);
    repo.edit(PDF, "Body.", "Another body.");
    let run = repo.check(&["--base", "main"]);
    assert_eq!((run.code, run.findings("existing").len()), (0, 1));
    assert_eq!(
        run.json()["scope"],
        serde_json::json!({"mode": "diff", "base": fork, "head": null})
    );
}

#[test]
fn staged_reads_the_index_and_not_the_disk() {
    let repo = sound();
    repo.write(PDF, COLON);
    assert_eq!(repo.check(&["--staged"]).units(), [""; 0]);
    repo.git(&["add", "-A"]);
    repo.write(PDF, skill("pdf", "Body."));
    assert_eq!(repo.check(&["--staged"]).new_findings(), FOUND);
}

#[test]
fn staged_works_before_the_first_commit() {
    let repo = Repo::new();
    repo.write(PDF, COLON).git(&["add", "-A"]);
    assert_eq!(repo.check(&["--staged"]).new_findings(), FOUND);
}

#[test]
fn staged_in_a_hook_sees_what_commit_all_is_about_to_commit() {
    let repo = sound();
    repo.program(
        ".git/hooks/pre-commit",
        &format!(
            "#!/bin/sh\nexec '{}' check --staged\n",
            env!("CARGO_BIN_EXE_skillwire")
        ),
    );
    let commit = Run::of(
        repo.write(PDF, COLON)
            .isolated("git")
            .args(["commit", "-am", "Break"]),
    );
    assert!(
        commit.code != 0 && commit.stderr.contains("skill/unquoted-colon"),
        "{commit:?}"
    );
}

#[test]
fn files_that_a_sparse_checkout_leaves_out_are_not_deleted() {
    let repo = Repo::new();
    repo.write(PDF, skill("pdf", "See [the tool](../../tools/run.sh)."))
        .write("tools/run.sh", "true\n")
        .commit();
    repo.git(&["sparse-checkout", "set", "skills"]);
    assert!(!repo.root().join("tools").exists());
    assert_eq!(
        repo.check(&[]).new_findings(),
        ["note install/outside-path skills/pdf/SKILL.md:5"]
    );
    assert_eq!(repo.check(&["--base", "HEAD"]).units(), [""; 0]);
}

#[test]
fn paths_and_the_current_directory_narrow_the_scope_but_paths_stay_relative_to_the_root() {
    let repo = sound();
    repo.write("skills/pdf/notes.md", "")
        .write("other/skills/a/SKILL.md", skill("a", ""));
    for arguments in [
        &["skills"][..],
        &["skills/pdf/notes.md"],
        &["-C", "skills"],
        &["-C", "other", "../skills/pdf/"],
    ] {
        assert_eq!(
            repo.check(arguments).units(),
            ["scanned skills/pdf/SKILL.md"],
            "{arguments:?}"
        );
    }
}

#[test]
fn fail_on_moves_the_threshold_and_a_variable_stands_for_its_flag() {
    let repo = Repo::without_git();
    repo.write(PDF, skill("forms", ""));
    let code = |value| {
        Run::of(
            repo.skillwire()
                .arg("check")
                .env("SKILLWIRE_FAIL_ON", value)
                .env("SKILLWIRE_FIX", "false"),
        )
        .code
    };
    assert_eq!(
        ["", "error", "warning", "note", "never"].map(code),
        [0, 0, 1, 1, 0]
    );
    assert_eq!(
        repo.write(PDF, COLON).check(&["--fail-on", "never"]).json()["verdict"],
        "pass"
    );
}

#[test]
fn a_bare_repository_that_is_committed_is_content_and_one_that_is_not_is_a_repository() {
    let repo = sound();
    repo.git(&["clone", "-q", "--bare", ".", "sub"]);
    let earlier = repo.git(&["rev-parse", "HEAD"]);
    repo.write("sub/skills/pdf/SKILL.md", COLON).git(&[
        "commit",
        "-q",
        "--allow-empty",
        "-m",
        "Later",
    ]);
    assert_eq!(
        repo.check(&["-C", "sub", "--head", "HEAD"]).json()["scope"]["head"],
        earlier.trim()
    );
    repo.commit();
    for place in ["sub", "sub/skills"] {
        for mode in [&[][..], &["--head", "HEAD"], &["--base", "HEAD~1"]] {
            let found = repo.check(&[&["-C", place], mode].concat()).new_findings();
            assert!(
                found
                    .iter()
                    .any(|found| found.ends_with("colon sub/skills/pdf/SKILL.md:3")),
                "{found:?}"
            );
        }
    }
}
