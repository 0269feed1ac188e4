//! `check --config-from`, and the hint that `ci` would judge otherwise.

use super::*;
use crate::support::skill;

const BROKEN: &str = ".claude/skills/a/SKILL.md";
const HINT: &str = "would judge otherwise";

/// A branch that breaks a skill and writes `config`.
fn branch(config: &str) -> Repo {
    let repo = Repo::new();
    repo.write(CONFIG, "")
        .write(BROKEN, skill("a", "Go."))
        .commit();
    repo.git(&["checkout", "-q", "-b", "topic"]);
    repo.write(BROKEN, skill("a", "Run \u{202e}this."))
        .write(CONFIG, config)
        .commit();
    repo
}

#[test]
fn the_base_judges_only_when_asked_and_a_hint_says_so() {
    let repo = branch("exclude = ['.claude']");
    let own = repo.check(&["--base", "main"]);
    assert_eq!(own.code, 0);
    assert!(
        own.stderr.contains(HINT) && own.stderr.contains("fail, with 1 error"),
        "{}",
        own.stderr
    );

    let by_flag = repo.check(&["--base", "main", "--config-from", "base"]);
    assert_eq!((by_flag.code, &*by_flag.stderr), (1, ""));
    let mut command = repo.skillwire();
    command
        .env("SKILLWIRE_CONFIG_FROM", "base")
        .args(["check", "--format", "json"]);
    assert_eq!(Run::of(&mut command).code, 0, "a full scan has no base");
    assert_eq!(
        Run::of(command.args(["--base", "main"])).stdout,
        by_flag.stdout
    );
}

#[test]
fn there_is_no_hint_where_the_two_agree() {
    for config in ["", "# A comment.", "exclude = ['drafts']"] {
        let run = branch(config).check(&["--base", "main"]);
        assert_eq!((run.code, &*run.stderr), (1, ""), "{config}");
    }
}

#[test]
fn the_configuration_is_the_tip_of_the_base_and_not_the_merge_base() {
    let repo = branch("");
    repo.git(&["checkout", "-q", "main"]);
    repo.write(CONFIG, "rules = {'content/*' = 'warning'}")
        .commit();
    repo.git(&["checkout", "-q", "topic"]);
    assert!(repo.check(&["--base", "main"]).stderr.contains(HINT));
    assert_eq!(
        repo.check(&["--base", "main", "--config-from", "base"])
            .code,
        0
    );
}

#[test]
fn the_index_is_judged_by_the_last_commit() {
    let repo = branch("exclude = ['.claude']");
    repo.git(&["reset", "-q", "--soft", "main"]);
    assert_eq!(repo.check(&["--staged"]).code, 0);
    assert_eq!(repo.check(&["--staged", "--config-from", "base"]).code, 1);
}

#[test]
fn an_invalid_head_is_refused_and_an_invalid_base_is_a_gap() {
    let repo = branch("exclud = []");
    assert_eq!(
        repo.check(&["--base", "main", "--config-from", "base"])
            .code,
        2
    );
    let repaired = repo
        .write(CONFIG, "")
        .check(&["--base", "HEAD", "--config-from", "base"]);
    assert_eq!(
        (repaired.code, text(&repaired.list("gaps")[0]["kind"])),
        (0, "base-configuration")
    );
}

#[test]
fn a_named_configuration_comes_from_the_base_unless_it_lies_outside() {
    let repo = Repo::new();
    repo.write("ci.toml", "").commit();
    repo.write(BROKEN, skill("a", "Run \u{202e}this."))
        .write("ci.toml", "exclude = ['.claude']");
    let outside = repo.outside("lax.toml");
    std::fs::write(&outside, "exclude = ['.claude']").unwrap();
    for (file, code) in [("ci.toml", 1), (outside.to_str().unwrap(), 0)] {
        assert_eq!(
            repo.check(&["--base", "HEAD", "--config-from", "base", "--config", file])
                .code,
            code
        );
    }
}
