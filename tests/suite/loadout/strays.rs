//! A stray `SKILL.md` or manifest hides nothing, and only a skill's sample folders hold samples.

use super::{
    ALLOW_BASH, ANY_COMMAND, MANIFEST, SERVER, SKILL, assert_nothing_new, assert_reports,
    committed, for_each, hook, prompt, with_bash,
};
use crate::support::skill;

#[test]
fn a_skill_file_above_a_skill_command_or_agent_does_not_hide_it() {
    let strays = ["SKILL.md", ".claude/SKILL.md", ".claude/skills/SKILL.md"];
    for_each(strays, |stray| {
        let repo = committed(&[(SKILL, &skill("a", "Do it."))]);
        repo.write(SKILL, with_bash("a"))
            .write(".claude/commands/c.md", with_bash("c"))
            .write(
                ".claude/agents/r.md",
                prompt("r", "permissionMode: bypassPermissions"),
            )
            .write(stray, skill("stray", "Do it."));
        let run = repo.check_change();
        for path in [SKILL, ".claude/commands/c.md"] {
            let finding = format!("warning power/new-approval {path}:4");
            assert_reports(&run, &finding, ANY_COMMAND);
        }
        let finding = "warning power/raised-mode .claude/agents/r.md:4";
        assert_reports(&run, finding, "`bypassPermissions`");
    });
}

#[test]
fn a_project_that_holds_a_skill_file_still_loads_its_settings() {
    let strays = ["app/SKILL.md", "app/.claude/SKILL.md", "SKILL.md"];
    for_each(strays, |stray| {
        let repo = committed(&[("app/.claude/settings.json", "{}")]);
        repo.write("app/.claude/settings.json", ALLOW_BASH)
            .write(stray, skill("app", "Do it."));
        let finding = "warning power/new-approval app/.claude/settings.json:1";
        assert_reports(&repo.check_change(), finding, ANY_COMMAND);
    });
}

#[test]
fn a_new_skill_file_above_a_live_plugin_leaves_it_live() {
    for_each(["plugins", "examples", "templates"], |folder| {
        let manifest = format!("kit/{folder}/p/.claude-plugin/plugin.json");
        let hooks = format!("kit/{folder}/p/hooks/hooks.json");
        let repo = committed(&[(&manifest, MANIFEST)]);
        repo.write(&hooks, hook("PreToolUse", "sh x"))
            .write("kit/SKILL.md", skill("kit", "Do it."));
        let finding = format!("warning power/new-hook {hooks}:1");
        assert_reports(&repo.check_change(), &finding, "`p` can now run `sh x`");
    });
}

#[test]
fn an_empty_manifest_does_not_unload_the_servers_beside_it() {
    let manifests = [
        "app/plugin.json",
        "app/.claude-plugin/plugin.json",
        "app/.codex-plugin/plugin.json",
        "app/.cursor-plugin/plugin.json",
        "app/gemini-extension.json",
    ];
    for_each(manifests, |manifest| {
        let repo = committed(&[]);
        repo.write("app/.mcp.json", SERVER).write(manifest, "{}");
        let finding = "warning power/new-server app/.mcp.json:1";
        assert_reports(&repo.check_change(), finding, "`sh -c true`");
    });
}

#[test]
fn a_plugin_inside_a_skill_is_live_outside_the_sample_folders() {
    let manifest = r#"{"name": "team", "skills": "./"}"#;
    let repo = committed(&[
        ("team/.claude-plugin/plugin.json", manifest),
        ("team/SKILL.md", &skill("team", "Do it.")),
    ]);
    repo.write("team/hub/.claude-plugin/plugin.json", MANIFEST)
        .write("team/hub/hooks/hooks.json", hook("SessionStart", "sh x"));
    let finding = "warning power/new-hook team/hub/hooks/hooks.json:1";
    assert_reports(&repo.check_change(), finding, "`sh x` on `SessionStart`");
}

#[test]
fn a_sample_or_a_fixture_that_no_host_loads_grants_nothing() {
    let dirs = [
        ".claude/skills/a/assets/starter",
        ".claude/skills/a/examples",
        ".claude/skills/a/references/one/two",
        ".claude/skills/a/templates/starter",
        "tests/starter",
        "lib/fixtures/starter",
        "vendor/starter",
    ];
    for_each(dirs, |dir| {
        let repo = committed(&[(SKILL, &skill("a", "Do it."))]);
        repo.write(&format!("{dir}/.claude/settings.json"), ALLOW_BASH)
            .write(&format!("{dir}/.claude/commands/c.md"), with_bash("c"))
            .write(&format!("{dir}/.mcp.json"), SERVER)
            .write(&format!("{dir}/p/.claude-plugin/plugin.json"), MANIFEST)
            .write(&format!("{dir}/p/hooks/hooks.json"), hook("Stop", "sh x"));
        assert_nothing_new(&repo.check_change());
    });
}

#[test]
fn a_folder_of_examples_outside_any_skill_is_live() {
    let repo = committed(&[(SKILL, &skill("a", "Do it."))]);
    repo.write("examples/y/.claude/settings.json", ALLOW_BASH);
    let finding = "warning power/new-approval examples/y/.claude/settings.json:1";
    assert_reports(&repo.check_change(), finding, ANY_COMMAND);
}
