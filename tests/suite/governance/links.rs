//! A wire spans the path that a host sees, as well as the real one.

use serde_json::json;

use super::{CROSSED, crossings, governed, wire};
use crate::support::skill;

#[test]
fn a_skill_behind_a_link_crosses_the_wire_when_it_comes_is_edited_and_goes() {
    let repo = governed(&wire("frozen", ".claude/skills/a/**", "deny"));
    repo.write("store/a/SKILL.md", skill("a", "One."));
    assert_eq!(crossings(&repo.check_change()), [""; 0]);

    let linked = repo
        .link(".claude/skills/a", "../../store/a")
        .check_change()
        .only(CROSSED);
    assert_eq!(linked["path"], ".claude/skills/a");
    assert_eq!(
        linked["data"]["files"],
        json!([".claude/skills/a/SKILL.md"])
    );

    let edited = repo
        .edit("store/a/SKILL.md", "One.", "Two.")
        .check_change()
        .only(CROSSED);
    assert_eq!(
        (&edited["path"], &edited["line"]),
        (&json!("store/a/SKILL.md"), &json!(5))
    );

    assert_eq!(
        crossings(&repo.write("store/a/notes.txt", "a").check_change()),
        ["error frozen"]
    );
    assert_eq!(
        crossings(&repo.remove("store/a/notes.txt").check_change()),
        ["error frozen"]
    );
    assert_eq!(
        crossings(&repo.remove(".claude/skills/a").check_change()),
        ["error frozen"]
    );
}

#[test]
fn settings_scripts_and_instructions_behind_links_cross_the_wire() {
    let repo = governed(&format!(
        "exclude = ['/store']\n{}",
        wire("frozen", ".claude/**", "deny")
    ));
    let hook = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh .claude/hooks/a.sh"}]}]}}"#;
    repo.write("store/settings.json", hook)
        .link(".claude/settings.json", "../store/settings.json");
    repo.write("store/tools/a.sh", "true\n")
        .link(".claude/hooks", "../store/tools");
    repo.write("store/rules.md", "Be brief.\n")
        .link(".claude/CLAUDE.md", "../store/rules.md")
        .commit();
    for path in ["store/settings.json", "store/tools/a.sh", "store/rules.md"] {
        let run = repo.write(path, repo.read(path) + "\n").check_change();
        assert_eq!(run.only(CROSSED)["path"], path);
    }
}

#[test]
fn a_link_that_no_host_follows_adds_no_path() {
    let repo = governed(&wire("frozen", "examples/**", "deny"));
    repo.write("lib/a.txt", "a")
        .link("examples/lib", "../lib")
        .commit();
    assert_eq!(
        crossings(&repo.write("lib/a.txt", "b").check_change()),
        [""; 0]
    );
}
