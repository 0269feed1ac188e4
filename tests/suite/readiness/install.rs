//! `skill install`, into a private home.

use std::fs;

use serde_json::json;

use crate::support::{Repo, Run};

const SKILL: &str = include_str!("../../../skills/skillwire/SKILL.md");
const RELEASED_SKILL: &str = include_str!("skill-0.1.0.md");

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
    let hosts = [
        ("claude-code", ".claude"),
        ("codex", ".codex"),
        ("cursor", ".cursor"),
        ("factory", ".factory"),
        ("kiro", ".kiro"),
        ("opencode", ".config/opencode"),
        ("copilot", ".copilot"),
        ("gemini-cli", ".gemini"),
        ("openclaw", ".openclaw"),
        ("amp", ".config/agents"),
        ("roo", ".roo"),
        ("windsurf", ".codeium/windsurf"),
        ("cline", ".agents"),
        ("zed", ".agents"),
        ("skills-installer", ".agents"),
    ];
    for (host, directory) in hosts {
        let home = Repo::without_git();
        let destination = home.root().join(directory).join("skills/skillwire");
        let expected = json!({"action": "skill-install", "host": host, "mode": "install", "command": format!("skillwire skill install {host}"),
                              "destination": destination, "destination_status": "absent", "status": "success", "outcome": "created", "exit_code": 0});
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

#[test]
fn a_projects_copy_lies_at_its_root_where_the_host_loads_it() {
    for host in [
        "claude-code",
        "codex",
        "copilot",
        "cursor",
        "gemini-cli",
        "opencode",
        "openclaw",
    ] {
        let repo = Repo::new();
        repo.write("src/main.py", "");
        let run = repo.run(&["-C", "src", "skill", "install", host, "--project"]);
        assert_eq!(run.code, 0, "{run:#?}");
        assert!(
            !repo.outside("home").exists() && repo.git(&["status", "--short"]).contains("?? .")
        );
        let loaded = repo.run(&["inventory", "--host", host]).stdout;
        assert!(loaded.contains("skillwire"), "{host}: {loaded}");
    }
}

#[test]
fn a_projects_link_is_followed_only_inside_it() {
    let repo = Repo::new();
    fs::create_dir(repo.outside("elsewhere")).unwrap();
    repo.write("skills/.keep", "")
        .link(".claude/skills", "../skills")
        .link(".cursor", "../elsewhere");
    let install = |host| repo.run(&["skill", "install", host, "--project", "--format", "json"]);
    assert_eq!(install("claude-code").code, 0);
    assert_eq!(repo.read("skills/skillwire/SKILL.md"), SKILL);
    let refused = install("cursor");
    assert_eq!(
        (refused.code, &refused.json()["reason"]),
        (2, &json!("outside-project"))
    );
    assert_eq!(fs::read_dir(repo.outside("elsewhere")).unwrap().count(), 0);
}

#[test]
fn an_unedited_copy_is_upgraded_whatever_its_line_ends_and_what_lies_beside_it_stays() {
    const FILE: &str = ".codex/skills/skillwire/SKILL.md";
    for old in [
        RELEASED_SKILL.to_owned(),
        RELEASED_SKILL.replace('\n', "\r\n"),
    ] {
        let home = Repo::without_git();
        home.write(FILE, &old)
            .write(".codex/skills/skillwire/notes.md", "mine");
        assert_eq!(
            install(&home, &["codex", "--dry-run"]).json()["outcome"],
            "upgraded"
        );
        assert_eq!(home.read(FILE), old);
        assert_eq!(install(&home, &["codex"]).json()["outcome"], "upgraded");
        assert_eq!(home.read(FILE), SKILL);
        assert_eq!(home.read(".codex/skills/skillwire/notes.md"), "mine");
        let again = install(&home, &["codex"]);
        assert_eq!(
            (again.code, &again.json()["outcome"]),
            (0, &json!("unchanged"))
        );
    }
}

#[test]
fn an_edited_or_linked_copy_is_never_replaced() {
    let home = Repo::without_git();
    let edited = format!("{RELEASED_SKILL}Our own rule.\n");
    home.write(".codex/skills/skillwire/SKILL.md", &edited)
        .write("dotfiles/SKILL.md", RELEASED_SKILL)
        .link(
            ".cursor/skills/skillwire/SKILL.md",
            "../../../dotfiles/SKILL.md",
        );
    for (host, kept) in [("codex", &*edited), ("cursor", RELEASED_SKILL)] {
        let run = install(&home, &[host]);
        assert_eq!(
            (run.code, &run.json()["reason"]),
            (2, &json!("destination-not-empty"))
        );
        assert_eq!(
            home.read(&format!(".{host}/skills/skillwire/SKILL.md")),
            kept
        );
    }
}
