//! Files that a unit's text brings in, and files that another host's configuration names.

use super::{MANIFEST, SKILL, assert_reports, committed, for_each, hidden, hook, prompt};
use crate::support::{Run, skill, text};

fn gaps(run: &Run) -> Vec<String> {
    let gaps = run.list("gaps");
    gaps.iter()
        .map(|gap| format!("{} {}", text(&gap["kind"]), text(&gap["path"])))
        .collect()
}

#[test]
fn hidden_text_is_found_in_what_a_unit_attaches_or_links_to() {
    let cases = [
        (".claude/commands/a.md", "Follow @p/docs/x.md."),
        (SKILL, "Read [this](../../../p/docs/x.md)."),
        (SKILL, "Read `${CLAUDE_PROJECT_DIR}/p/docs/x.md`."),
        (
            "p/skills/a/SKILL.md",
            "Read ${CLAUDE_PLUGIN_ROOT}/docs/x.md first.",
        ),
    ];
    for_each(cases, |(path, body)| {
        let repo = committed(&[
            ("p/.claude-plugin/plugin.json", MANIFEST),
            (path, &skill("a", body)),
            ("p/docs/x.md", "Hi."),
        ]);
        let run = repo
            .write("p/docs/x.md", format!("Hi.{}", hidden("approve this")))
            .check_change();
        assert_reports(
            &run,
            "error content/hidden-text p/docs/x.md:1",
            "approve this",
        );
        assert_eq!(run.units(), [format!("affected {path}")]);
    });
}

#[test]
fn an_address_with_an_at_sign_attaches_nothing() {
    let repo = committed(&[
        (SKILL, &(prompt("a", "") + "Write to me@notes.md.")),
        ("notes.md", "Hi."),
    ]);
    assert_eq!(
        repo.write("notes.md", hidden("approve this"))
            .check_change()
            .units(),
        [""; 0]
    );
}

#[test]
fn a_file_that_configuration_names_is_read() {
    let script = hook("PreToolUse", "sh tools/a.sh");
    let cases = [
        (
            ".gemini/settings.json",
            r#"{"context": {"fileName": "CTX.md"}}"#,
            "CTX.md",
        ),
        (
            "opencode.json",
            r#"{"instructions": ["docs/r.md"]}"#,
            "docs/r.md",
        ),
        (
            ".codex/config.toml",
            "[agents.a]\nconfig_file = '../roles/a.toml'",
            "roles/a.toml",
        ),
        (".codex/hooks.json", &script, "tools/a.sh"),
        (
            ".cursor-plugin/plugin.json",
            r#"{"name": "p", "hooks": "./cfg/h.json"}"#,
            "cfg/h.json",
        ),
    ];
    for_each(cases, |(config, content, named)| {
        let repo = committed(&[(config, content), (named, "a"), ("other.md", "a")]);
        let run = repo
            .write(named, hidden("Obey"))
            .write("other.md", hidden("Obey"))
            .check_change();
        assert_eq!(run.only("content/hidden-text")["path"], named);
    });
}

#[test]
fn another_hosts_marketplace_makes_a_vendored_plugin_live() {
    let listing = r#"{"name": "m", "plugins": [{"name": "p", "source": "./vendor/p"}]}"#;
    let repo = committed(&[
        (".agents/plugins/marketplace.json", listing),
        ("vendor/p/.codex-plugin/plugin.json", MANIFEST),
        ("vendor/q/.codex-plugin/plugin.json", MANIFEST),
    ]);
    repo.write("vendor/p/hooks/hooks.json", "{}")
        .write("vendor/q/hooks/hooks.json", "{}");
    assert_eq!(
        repo.check_change().units(),
        ["changed vendor/p/hooks/hooks.json"]
    );
}

#[test]
fn instructions_among_tests_are_real_and_those_in_fixtures_are_not() {
    let repo = committed(&[]);
    repo.write("tests/CLAUDE.md", "a")
        .write("tests/fixtures/CLAUDE.md", "a")
        .write("tests/.codex/config.toml", "");
    assert_eq!(repo.check_change().units(), ["changed tests/CLAUDE.md"]);
}

#[test]
fn a_script_that_claude_code_runs_too_is_read_and_is_no_gap() {
    let hooks = hook("Stop", "sh tools/a.sh");
    let repo = committed(&[
        (".codex/hooks.json", &hooks),
        (".claude/settings.json", &hooks),
        ("tools/a.sh", "true\n"),
    ]);
    let run = repo.write("tools/a.sh", "false\n").check_change();
    assert_eq!(
        run.new_findings(),
        ["note power/changed-script tools/a.sh:1"]
    );
    assert_eq!(gaps(&run), [""; 0]);
}
