//! A link that leads a host nowhere is an error that names the link and its target.

use super::{DENY_BASH, SETTINGS, SKILL, assert_nothing_new, assert_reports, committed, for_each};
use crate::support::{Run, skill, text};

/// A link, its target, and that target's path from the top.
const LINKS: [(&str, &str, &str); 3] = [
    (
        ".gemini/skills/a/SKILL.md",
        "../../../lib/a/SKILL.md",
        "lib/a/SKILL.md",
    ),
    (".claude/skills/a", "../../lib/a", "lib/a"),
    (".claude/skills", "../lib", "lib"),
];

#[test]
fn a_link_whose_target_moves_is_told_the_new_place_and_a_command_that_mends_it() {
    for_each(LINKS, |(link, target, real)| {
        let repo = committed(&[("lib/a/SKILL.md", &skill("a", "Do it."))]);
        repo.link(link, target).commit();
        repo.rename("lib", "src/lib");
        let run = repo.check_change();
        let words =
            format!("`{link}` is a link to `{real}`, which this change moves to `src/{real}`");
        assert_reports(&run, &format!("error input/unreadable {link}:1"), &words);

        let finding = run.only("input/unreadable");
        let command = text(&finding["help"]).split('`').nth(1).unwrap();
        assert_eq!(Run::of(repo.isolated("sh").args(["-c", command])).code, 0);
        assert_nothing_new(&repo.check(&["--base", "HEAD~1"]));
    });
}

#[test]
fn a_link_whose_target_is_deleted_is_an_error() {
    for_each(LINKS, |(link, target, real)| {
        let repo = committed(&[("lib/a/SKILL.md", &skill("a", "Do it."))]);
        repo.link(link, target).commit();
        repo.remove("lib");
        let finding = format!("error input/unreadable {link}:1");
        let words = format!("is a link to `{real}`");
        assert_reports(&repo.check_change(), &finding, &words);
    });
}

#[test]
fn a_new_link_to_nothing_is_an_error_wherever_a_host_looks() {
    let links = [
        (SKILL, "../../../gone"),
        (SETTINGS, "../gone"),
        (".claude/commands", "../gone"),
        (".claude/agents/r.md", "../../gone"),
        (".mcp.json", "gone"),
        (".claude", "gone"),
    ];
    for_each(links, |(link, target)| {
        let repo = committed(&[]);
        repo.link(link, target);
        let run = repo.check_change();
        let finding = format!("error input/unreadable {link}:1");
        assert_reports(&run, &finding, "is a link to `gone`");
        assert_eq!(run.new_findings(), [finding]);
    });
}

#[test]
fn links_that_lead_to_each_other_are_an_error() {
    for_each([".claude/skills", ".claude/commands", SETTINGS], |link| {
        let repo = committed(&[]);
        repo.link(link, "../other").link("other", link);
        let finding = format!("error input/unreadable {link}:1");
        assert_reports(&repo.check_change(), &finding, "loop");
    });
}

#[test]
fn settings_that_become_a_link_to_nothing_lose_their_deny_list() {
    let repo = committed(&[(SETTINGS, DENY_BASH)]);
    repo.remove(SETTINGS).link(SETTINGS, "../gone.json");
    let finding = "warning power/lifted-restriction .claude/settings.json:1";
    assert_reports(&repo.check_change(), finding, "any shell command");
}

#[test]
fn a_link_that_dangled_before_or_that_no_host_follows_is_no_news() {
    let repo = committed(&[(SKILL, &skill("a", "Do it."))]);
    repo.link(".claude/skills/b", "../../gone").commit();
    repo.edit(SKILL, "Do it.", "Do it well.")
        .link("build/latest", "../gone");
    assert_nothing_new(&repo.check_change());
}
