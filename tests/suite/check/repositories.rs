//! Repositories in git's less usual formats, and a run from inside git's own directory.

use super::{COLON, PDF};
use crate::support::{Repo, Run, skill};

const IGNORED: &str = ".claude/skills/pdf/SKILL.md";

/// One commit with a faulty skill in plain view, another that is tracked though it is ignored, and some documents.
fn committed(options: &[&str]) -> Repo {
    let repo = Repo::without_git();
    repo.git(&[&["init", "-q", "-b", "main"], options].concat());
    repo.write(PDF, COLON)
        .write(IGNORED, COLON)
        .write(".gitignore", ".claude\n");
    for number in 0..200 {
        repo.write(&format!("docs/{number}.md"), "Text.\n");
    }
    repo.git(&["add", "-f", IGNORED]);
    repo.commit();
    repo
}

fn units(run: &Run) -> Vec<String> {
    assert!(run.code < 2, "{run:#?}");
    run.units()
}

fn both() -> [String; 2] {
    [IGNORED, PDF].map(|path| format!("scanned {path}"))
}

#[test]
fn a_sparse_or_split_index_is_read_in_every_mode() {
    let sparse: &[&str] = &["sparse-checkout", "set", "--sparse-index", "docs"];
    let narrow: &[&str] = &["sparse-checkout", "set", "docs"];
    let split: &[&str] = &["update-index", "--split-index"];
    let compressed: &[&str] = &["update-index", "--index-version", "4"];
    for steps in [
        &[sparse][..],
        &[compressed, sparse],
        &[split],
        &[narrow, split],
        &[compressed, narrow, split],
    ] {
        let repo = committed(&[]);
        repo.git(&["config", "splitIndex.maxPercentChange", "100"]);
        for step in steps {
            repo.git(step);
        }
        assert_eq!(units(&repo.check(&[])), both(), "{steps:?}");
        assert_eq!(
            units(&repo.check(&["--base", "HEAD"])),
            [""; 0],
            "{steps:?}"
        );

        repo.write("docs/new/SKILL.md", skill("new", ""));
        repo.git(&["add", "docs"]);
        for mode in [&["--staged"][..], &["--base", "HEAD"]] {
            assert_eq!(
                units(&repo.check(mode)),
                ["changed docs/new/SKILL.md"],
                "{steps:?} {mode:?}"
            );
        }
    }
}

#[test]
fn what_a_split_index_replaces_and_deletes_is_staged() {
    let repo = committed(&[]);
    repo.git(&["config", "splitIndex.maxPercentChange", "100"]);
    repo.git(&["update-index", "--split-index"]);
    repo.write(PDF, skill("pdf", "[Gone](gone.md)"));
    repo.git(&["add", PDF]);
    repo.git(&["rm", "-qr", "--cached", IGNORED, "docs"]);
    let run = repo.check(&["--staged"]);
    assert_eq!(
        units(&run),
        [IGNORED, PDF].map(|path| format!("changed {path}"))
    );
    assert_eq!(run.list("units")[0]["deleted"], true);
    assert_eq!(run.only("skill/broken-reference")["path"], PDF);
}

#[test]
fn a_sha256_or_reftable_repository_is_scanned_whole_or_refused_by_name() {
    for (option, name) in [
        ("--object-format=sha256", "SHA-256"),
        ("--ref-format=reftable", "reftable"),
    ] {
        // Git has had reftables since 2.45.
        if Run::of(Repo::without_git().isolated("git").args(["init", option])).code != 0 {
            assert_eq!(name, "reftable");
            continue;
        }
        let repo = committed(&[option]);
        let refuses = |args: &[&str], remedy: &str| {
            let run = repo.run(args);
            assert!(
                run.code == 3 && run.stderr.contains(name) && run.stderr.contains(remedy),
                "{run:#?}"
            );
        };
        assert_eq!(units(&repo.check(&[])), both());
        assert_eq!(units(&repo.check(&["-C", ".git"])), both());
        repo.git(&["worktree", "add", "-q", "../linked"]);
        assert_eq!(units(&repo.check(&["-C", "../linked"])), both());
        refuses(&["check", "--base", "HEAD"], "without --base");

        repo.git(&[
            "clone",
            "-q",
            "--bare",
            option.strip_prefix("--object").map_or(option, |_| "-q"),
            ".",
            "../bare",
        ]);
        refuses(&["check", "-C", "../bare"], "check its files out");
        for index in ["--no-sparse-index", "--sparse-index"] {
            repo.git(&["sparse-checkout", "set", index, "docs"]);
            refuses(&["check"], "git sparse-checkout disable");
        }
    }
}

#[test]
fn a_damaged_index_is_refused_with_a_remedy_that_works() {
    let repo = committed(&[]);
    let index = std::fs::read(repo.root().join(".git/index")).unwrap();
    let run = repo
        .write(".git/index", &index[..index.len() / 2])
        .run(&["check"]);
    assert!(
        run.code == 3 && run.stderr.contains("Delete it and run `git reset`"),
        "{run:#?}"
    );
    repo.remove(".git/index").git(&["reset", "-q"]);
    assert_eq!(units(&repo.check(&[])), both());
}

#[test]
fn a_run_inside_gits_own_directory_is_about_the_whole_tree() {
    let repo = committed(&[]);
    repo.write(PDF, skill("pdf", ""));
    for dir in [".git", ".git/refs/heads"] {
        assert_eq!(units(&repo.check(&["-C", dir])), both());
        assert_eq!(units(&repo.check(&["-C", dir, "--head", "HEAD"])), both());
        assert_eq!(
            units(&repo.check(&["-C", dir, "--base", "HEAD"])),
            [format!("changed {PDF}")]
        );
    }
}
