//! Which tree, paths and hosts are listed.

use super::{inventory, items, outcomes};
use crate::support::{Repo, Run, skill, text};

fn two_skills(repo: Repo) -> Repo {
    repo.write(".claude/skills/a/SKILL.md", skill("a", ""))
        .write(".claude/skills/b/SKILL.md", skill("b", ""));
    repo
}

#[test]
fn hosts_may_repeat_and_go_by_their_aliases() {
    let repo = two_skills(Repo::without_git());
    let listed = inventory(&repo, &["--host", "gemini", "--host", "claude-code"]);
    let names: Vec<_> = items(&listed["hosts"])
        .iter()
        .map(|host| text(&host["host"]))
        .collect();
    assert_eq!(names, ["claude-code", "gemini-cli"]);
    let run = Run::of(
        repo.skillwire()
            .arg("inventory")
            .env("SKILLWIRE_HOST", "installer,zed"),
    );
    assert!(run.stdout.contains("skills-installer") && !run.stdout.contains("claude-code"));
}

#[test]
fn an_unknown_host_or_an_unfit_format_names_the_valid_ones() {
    let repo = Repo::new();
    let run = repo.run(&["inventory", "--host", "claude"]);
    assert_eq!(run.code, 2);
    assert!(run.stderr.contains("claude-code, codex"), "{}", run.stderr);
    for format in ["sarif", "github", "jsonl"] {
        let run = repo.run(&["inventory", "--format", format]);
        assert_eq!((run.code, run.stdout.as_str()), (2, ""));
        assert!(run.stderr.contains("`text`, `json` or `markdown`"));
    }
}

#[test]
fn paths_and_exclude_narrow_it() {
    let repo = two_skills(Repo::new());
    let only_a = ["loaded .claude/skills/a/SKILL.md"];
    assert_eq!(
        outcomes(&inventory(&repo, &[".claude/skills/a"]), "claude-code"),
        only_a
    );
    repo.write("skillwire.toml", "exclude = [\".claude/skills/b/**\"]\n");
    assert_eq!(outcomes(&inventory(&repo, &[]), "claude-code"), only_a);
}

#[test]
fn a_commit_of_a_bare_repository_is_listed() {
    let repo = two_skills(Repo::new());
    let commit = repo.commit();
    let bare = repo.outside("bare.git");
    let bare = bare.to_str().unwrap();
    repo.git(&["clone", "-q", "--bare", ".", bare]);
    let listed = inventory(&repo, &["-C", bare, "--head", "main"]);
    assert_eq!(listed["head"], commit);
    assert_eq!(outcomes(&listed, "claude-code").len(), 2);
}
