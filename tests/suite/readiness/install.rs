//! `skill install`, into a private home.

use std::fs;

use serde_json::json;

use crate::support::{Repo, Run};

const SKILL: &str = include_str!("../../../skills/skillwire/SKILL.md");

/// Installs with the scratch directory itself as the home.
fn install(home: &Repo, args: &[&str]) -> Run {
    Run::of(
        home.skillwire()
            .env("HOME", home.root())
            .args(["skill", "install", "--format", "json"])
            .args(args),
    )
}

#[test]
fn each_host_gets_the_skill_in_its_own_directory() {
    let home = Repo::without_git();
    let hosts = [
        ("claude-code", ".claude"),
        ("codex", ".codex"),
        ("cursor", ".cursor"),
        ("factory", ".factory"),
        ("kiro", ".kiro"),
        ("opencode", ".config/opencode"),
    ];
    for (host, directory) in hosts {
        let destination = home.root().join(directory).join("skills/skillwire");
        let expected = json!({"action": "skill-install", "host": host, "mode": "install", "command": format!("skillwire skill install {host}"),
                              "destination": destination, "destination_status": "absent", "status": "success", "exit_code": 0});
        assert_eq!(install(&home, &[host]).json(), expected);
        assert_eq!(
            fs::read_to_string(destination.join("SKILL.md")).unwrap(),
            SKILL
        );
    }
}

#[test]
fn a_dry_run_writes_nothing_and_foresees_a_refusal() {
    let home = Repo::without_git();
    assert_eq!(
        install(&home, &["codex", "--dry-run"]).json()["would_succeed"],
        true
    );
    assert!(!home.root().join(".codex").exists());
    home.write(".codex/skills/skillwire/notes.md", "mine");
    assert_eq!(
        install(&home, &["codex", "--dry-run"]).json()["would_succeed"],
        false
    );
}

#[test]
fn a_destination_that_holds_anything_is_refused_even_through_a_link() {
    let home = Repo::without_git();
    home.write("mine/SKILL.md", "mine")
        .link(".codex/skills/skillwire", "../../mine");
    home.write(".cursor/skills/skillwire", "a file")
        .link(".kiro/skills/skillwire", "nowhere");
    for (host, reason) in [
        ("codex", "destination-not-empty"),
        ("cursor", "destination-is-file"),
        ("kiro", "destination-is-file"),
    ] {
        let run = install(&home, &[host]);
        assert_eq!(
            (run.code, &run.json()["status"], &run.json()["reason"]),
            (2, &json!("error"), &json!(reason))
        );
        assert!(run.stderr.contains("Move or remove it"));
    }
    assert_eq!(home.read("mine/SKILL.md"), "mine");
}

#[test]
fn an_empty_directory_is_filled() {
    let home = Repo::without_git();
    fs::create_dir_all(home.root().join(".claude/skills/skillwire")).unwrap();
    assert_eq!(
        install(&home, &["claude_code"]).json()["destination_status"],
        "empty-dir"
    );
    assert_eq!(home.read(".claude/skills/skillwire/SKILL.md"), SKILL);
}

#[test]
fn without_a_home_there_is_nowhere_to_install() {
    let repo = Repo::without_git();
    let run = Run::of(
        repo.skillwire()
            .env_remove("HOME")
            .args(["skill", "install", "codex", "--format", "json"]),
    );
    assert_eq!(
        (run.code, &run.json()["reason"]),
        (2, &json!("home-not-set"))
    );
}

#[test]
fn the_installed_skill_has_no_finding() {
    let home = Repo::without_git();
    install(&home, &["claude-code"]);
    let run = home.check(&[]);
    assert_eq!((run.units().len(), run.new_findings()), (1, Vec::new()));
}
