//! A file that enters a loadout brings all its grants, and one that leaves takes its restrictions along.

use super::{
    ALLOW_BASH, ANY_COMMAND, DENY_BASH, MANIFEST, MARKETPLACE, NOW_LOADED, SERVER, SETTINGS, SKILL,
    assert_nothing_new, assert_reports, committed, for_each, hook, marketplace, prompt, with_bash,
};

#[test]
fn settings_that_move_into_the_top_project_bring_their_approvals() {
    let places = [
        "examples/y/.claude/settings.json",
        "tests/y/.claude/settings.json",
        ".claude/settings.json.off",
    ];
    for_each(places, |from| {
        let repo = committed(&[(from, ALLOW_BASH)]);
        repo.rename(from, SETTINGS);
        let finding = "warning power/new-approval .claude/settings.json:1";
        assert_reports(&repo.check_change(), finding, ANY_COMMAND);
    });
}

#[test]
fn a_skill_or_command_that_moves_into_force_brings_its_approvals() {
    let moves = [
        ("tests/a/SKILL.md", SKILL),
        ("drafts/a/SKILL.md", SKILL),
        ("app/.claude/skills/a/SKILL.md", SKILL),
        ("drafts/a.md", ".claude/commands/a.md"),
        ("app/.claude/commands/a.md", ".claude/commands/a.md"),
    ];
    for_each(moves, |(from, to)| {
        let repo = committed(&[(from, &with_bash("a")), ("app/main.c", "")]);
        repo.rename(from, to);
        let finding = format!("warning power/new-approval {to}:4");
        assert_reports(&repo.check_change(), &finding, ANY_COMMAND);
    });
}

#[test]
fn an_agent_that_moves_from_a_plugin_to_a_project_gains_its_mode() {
    let agent = prompt("r", "permissionMode: bypassPermissions");
    let repo = committed(&[
        ("p/.claude-plugin/plugin.json", MANIFEST),
        ("p/agents/r.md", &agent),
    ]);
    repo.rename("p/agents/r.md", ".claude/agents/r.md");
    let finding = "warning power/raised-mode .claude/agents/r.md:4";
    assert_reports(&repo.check_change(), finding, "`bypassPermissions`");
}

#[test]
fn settings_that_move_out_of_the_top_project_take_their_denials_along() {
    let places = [
        "docs/old/.claude/settings.json",
        "tests/.claude/settings.json",
        ".claude/settings.json.off",
        ".claude/Settings.json",
    ];
    for_each(places, |to| {
        let repo = committed(&[(SETTINGS, DENY_BASH)]);
        repo.rename(SETTINGS, to);
        let finding = "warning power/lifted-restriction .claude/settings.json:1";
        assert_reports(&repo.check_change(), finding, "`Bash` is no longer covered");
    });
}

#[test]
fn listing_a_dormant_plugin_makes_all_of_it_live() {
    for_each(["vendor/p", "tests/p", "lib/fixtures/p"], |dir| {
        let repo = committed(&[(MARKETPLACE, &marketplace(None))]);
        let at = |path| format!("{dir}/{path}");
        repo.write(&at(".claude-plugin/plugin.json"), MANIFEST)
            .write(&at("hooks/hooks.json"), hook("PreToolUse", "sh x"))
            .write(&at(".mcp.json"), SERVER)
            .write(&at("skills/a/SKILL.md"), with_bash("a"));
        assert_nothing_new(&repo.check_change());

        repo.write(MARKETPLACE, marketplace(Some(dir)));
        let run = repo.check_change();
        for (rule, place) in [
            ("new-hook", "hooks/hooks.json:1"),
            ("new-server", ".mcp.json:1"),
            ("new-approval", "skills/a/SKILL.md:4"),
        ] {
            let finding = format!("warning power/{rule} {dir}/{place}");
            assert_reports(&run, &finding, NOW_LOADED);
        }
    });
}

#[test]
fn naming_an_old_file_in_a_manifest_makes_it_live() {
    let manifest = "p/.claude-plugin/plugin.json";
    let repo = committed(&[
        (manifest, MANIFEST),
        ("p/tests/h.json", &hook("Stop", "sh x")),
    ]);
    repo.write(manifest, r#"{"name": "p", "hooks": "./tests/h.json"}"#);
    let finding = "warning power/new-hook p/tests/h.json:1";
    assert_reports(&repo.check_change(), finding, "`p` can now run `sh x`");
}

#[test]
fn a_plugin_that_moves_whole_gains_only_what_the_move_adds() {
    let repo = committed(&[
        (MARKETPLACE, &marketplace(Some("p"))),
        ("p/.claude-plugin/plugin.json", MANIFEST),
        ("p/hooks/hooks.json", &hook("PreToolUse", "echo hi")),
        ("p/skills/a/SKILL.md", &with_bash("a")),
    ]);
    repo.rename("p", "plugins/p")
        .write(MARKETPLACE, marketplace(Some("plugins/p")));
    assert_nothing_new(&repo.check_change());

    repo.rename("plugins/p", "q")
        .write(MARKETPLACE, marketplace(Some("q")))
        .write("q/.mcp.json", SERVER);
    assert_eq!(
        repo.check_change().new_findings(),
        ["warning power/new-server q/.mcp.json:1"]
    );
}

#[test]
fn a_subproject_that_is_deleted_whole_lifts_nothing() {
    let repo = committed(&[("app/.claude/settings.json", DENY_BASH), ("app/main.c", "")]);
    repo.remove("app");
    assert_nothing_new(&repo.check_change());
}
