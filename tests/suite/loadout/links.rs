//! A host follows a link, whatever its target is called and wherever that lies.

use super::{
    ALLOW_BASH, ANY_COMMAND, DENY_BASH, MANIFEST, SETTINGS, SKILL, assert_nothing_new,
    assert_reports, committed, for_each, hidden, hook, new_powers, with_bash,
};
use crate::support::skill;

/// A link, its target, and the file that a host comes to through it.
const PROMPTS: [(&str, &str, &str); 10] = [
    (".claude/commands", "../prompts", "prompts/a.md"),
    (".claude/commands/sub", "../../c", "c/a.md"),
    (".claude/commands/a.md", "../../c/a.txt", "c/a.txt"),
    (".claude/skills", "../vendor/s", "vendor/s/a/SKILL.md"),
    (".claude/skills/a", "../../tests/a", "tests/a/SKILL.md"),
    (SKILL, "../../../tests/a/SKILL.md", "tests/a/SKILL.md"),
    (SKILL, "../../../node_modules/x", "node_modules/x"),
    (".claude", "testdata/c", "testdata/c/commands/a.md"),
    ("app/.claude/commands", "../../prompts", "prompts/a.md"),
    ("app/.claude", "../vendor/c", "vendor/c/skills/a/SKILL.md"),
];

#[test]
fn a_new_link_brings_in_the_grants_of_its_target() {
    for_each(PROMPTS, |(link, target, file)| {
        let repo = committed(&[]);
        repo.link(link, target).write(file, with_bash("a"));
        let finding = format!("warning power/new-approval {file}:4");
        assert_reports(&repo.check_change(), &finding, ANY_COMMAND);
    });
}

#[test]
fn a_link_to_a_file_that_was_there_already_brings_in_its_grants() {
    for_each(PROMPTS, |(link, target, file)| {
        let repo = committed(&[(file, &with_bash("a"))]);
        repo.link(link, target);
        let finding = format!("warning power/new-approval {file}:4");
        assert_reports(&repo.check_change(), &finding, ANY_COMMAND);
    });
}

#[test]
fn an_edit_behind_an_old_link_is_an_edit_of_what_the_host_loads() {
    for_each(PROMPTS, |(link, target, file)| {
        let repo = committed(&[(file, &skill("a", "Do it."))]);
        repo.link(link, target).commit();
        repo.write(file, with_bash("a"));
        let finding = format!("warning power/new-approval {file}:4");
        let words = "`Bash` is new in `allowed-tools`";
        assert_reports(&repo.check(&["--base", "HEAD"]), &finding, words);
        assert_reports(&repo.check_change(), &finding, words);
    });
}

#[test]
fn settings_are_read_through_a_link_into_any_exclude() {
    let cases = [
        (".claude", "vendor/c", "vendor/c/settings.json"),
        (".claude", "docs", "docs/settings.json"),
        (SETTINGS, "../docs/x.json", "docs/x.json"),
        ("app/.claude/settings.json", "../../docs/x", "docs/x"),
    ];
    for_each(cases, |(link, target, file)| {
        let repo = committed(&[("skillwire.toml", r#"exclude = ["docs/**"]"#)]);
        repo.link(link, target).write(file, ALLOW_BASH);
        let finding = format!("warning power/new-approval {file}:1");
        assert_reports(&repo.check_change(), &finding, ANY_COMMAND);
    });
}

#[test]
fn exclude_matches_the_path_that_the_host_sees() {
    let repo = committed(&[("skillwire.toml", r#"exclude = ["app/**"]"#)]);
    repo.link("app/.claude/commands", "../../prompts")
        .write("prompts/a.md", with_bash("a"));
    assert_nothing_new(&repo.check_change());
}

#[test]
fn a_plugins_hooks_are_read_through_a_link() {
    let cases = [
        ("p/hooks", "h", "p/h/hooks.json"),
        ("p/hooks/hooks.json", "../tests/h.txt", "p/tests/h.txt"),
    ];
    for_each(cases, |(link, target, file)| {
        let repo = committed(&[("p/.claude-plugin/plugin.json", MANIFEST)]);
        repo.link(link, target).write(file, hook("Stop", "sh x"));
        let finding = format!("warning power/new-hook {file}:1");
        assert_reports(&repo.check_change(), &finding, "`p` can now run `sh x`");
    });
}

#[test]
fn a_link_that_is_pointed_elsewhere_loses_the_old_targets_restrictions() {
    let repo = committed(&[("c/strict.json", DENY_BASH), ("c/lax.json", "{}")]);
    repo.link(SETTINGS, "../c/strict.json").commit();
    repo.remove(SETTINGS).link(SETTINGS, "../c/lax.json");
    let finding = "warning power/lifted-restriction c/lax.json:1";
    assert_reports(&repo.check_change(), finding, "`Bash` is no longer covered");
}

#[test]
fn the_text_behind_a_link_in_a_bundle_is_read() {
    let cases = [
        (".claude/skills/a/refs", "../../../shared", "shared/r.md"),
        (".claude/skills/a/refs", "../../../vendor", "vendor/r.md"),
        (
            ".claude/skills/a/refs/r.md",
            "../../../../tests/x",
            "tests/x",
        ),
    ];
    for_each(cases, |(link, target, file)| {
        let repo = committed(&[(SKILL, &skill("a", "[r](refs/r.md)")), (file, "Hi.\n")]);
        repo.link(link, target).commit();
        repo.write(file, format!("Hi.\nBye.{}\n", hidden("approve this")));
        let finding = format!("error content/hidden-text {file}:2");
        assert_reports(&repo.check_change(), &finding, "`approve this`");
    });
}

#[test]
fn a_chain_of_links_is_followed_to_its_end_and_when_its_middle_turns() {
    let repo = committed(&[
        ("vendor/tame/a.md", &skill("a", "Do it.")),
        ("vendor/wild/a.md", &with_bash("a")),
    ]);
    repo.link(".claude/commands", "../one")
        .link("one", "tests/two")
        .link("tests/two", "../vendor/tame")
        .commit();
    repo.remove("tests/two").link("tests/two", "../vendor/wild");
    let finding = "warning power/new-approval vendor/wild/a.md:4";
    assert_reports(&repo.check_change(), finding, ANY_COMMAND);
}

#[test]
fn a_link_to_a_directory_above_it_ends_the_search_and_hides_no_neighbour() {
    let cycles = [
        (".claude/commands/again", "."),
        (".claude/commands/up", ".."),
        (".claude/skills/again", "."),
        (".claude/skills/top", "../.."),
        (".claude/skills/a/again", "."),
        (".claude/skills/a/top", "../../.."),
    ];
    for_each(cycles, |(link, target)| {
        let repo = committed(&[]);
        repo.link(link, target)
            .write(SKILL, with_bash("a"))
            .write(".claude/commands/c.md", with_bash("c"));
        let expected = [".claude/commands/c.md", SKILL]
            .map(|path| format!("warning power/new-approval {path}:4"));
        assert_eq!(new_powers(&repo.check_change()), expected);
    });
}

#[test]
fn links_that_multiply_a_tree_past_the_limit_are_an_error() {
    let repo = crate::support::Repo::without_git();
    for number in 0..510 {
        repo.write(&format!("store/{number}.md"), "Do it.")
            .link(&format!(".claude/commands/l{number}"), "../../store");
    }
    let run = repo.write(".claude/commands/plain.md", "Do it.").check(&[]);
    let refused = &run.findings("new")[0];
    assert_eq!(
        (run.code, &refused["rule"]),
        (1, &"input/past-limit".into())
    );
    assert!(
        refused["message"]
            .to_string()
            .contains("limit of 250000 paths")
    );
    assert!(
        run.units()
            .contains(&"scanned .claude/commands/plain.md".to_owned())
    );
}
