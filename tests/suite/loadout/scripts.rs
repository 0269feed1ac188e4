//! A script that runs unattended is read, however its command spells the path.

use serde_json::json;

use super::{
    DOWNLOAD, MANIFEST, SETTINGS, SKILL, assert_nothing_new, assert_reports, committed, for_each,
    hook,
};
use crate::support::skill;

/// In a repository of `files`, a change that only puts a download into `script` is an error that names `starter`.
#[track_caller]
fn assert_is_read(files: &[(&str, &str)], script: &str, starter: &str) {
    let repo = committed(&[files, &[(script, "echo hi\n")]].concat());
    repo.write(script, format!("echo hi\n{DOWNLOAD}"));
    let run = repo.check_change();
    let finding = format!("error content/download-and-run {script}:2");
    assert_reports(&run, &finding, starter);
    let finding = format!("note power/changed-script {script}:2");
    assert_reports(&run, &finding, "this script changed");
}

#[test]
fn a_hooks_script_is_read_under_every_spelling() {
    let commands = [
        "bash $CLAUDE_PROJECT_DIR/s/h.sh",
        r#"bash "$CLAUDE_PROJECT_DIR"/s/h.sh"#,
        "bash ${CLAUDE_PROJECT_DIR:-.}/s/h.sh",
        r#"bash "${CLAUDE_PROJECT_DIR:-$(pwd)}/s/h.sh""#,
        "bash $(git rev-parse --show-toplevel)/s/h.sh",
        "bash `git rev-parse --show-toplevel`/s/h.sh",
        r#"bash "$PWD/s/h.sh""#,
        "cd s && sh h.sh",
        r#"cd "$CLAUDE_PROJECT_DIR/s"; sh ./h.sh"#,
        "env A=1 bash s/h.sh",
        "/usr/bin/env bash s/h.sh",
        "A=1 timeout 5 bash s/h.sh",
        "bash -eu -o pipefail s/h.sh",
        "bash -- s/../s/h.sh",
        "bash -c 'sh s/h.sh'",
        "sh < s/h.sh",
        ". s/h.sh",
        "test -f s/h.sh && sh s/h.sh || true",
    ];
    for_each(commands, |command| {
        let files = [(SETTINGS, &*hook("Stop", command))];
        assert_is_read(&files, "s/h.sh", "a `Stop` hook starts");
    });
}

#[test]
fn a_script_is_read_by_its_bare_name_and_under_a_default_exclude() {
    for_each(["h.sh", "h", "tests/h.sh", "vendor/h.txt"], |script| {
        let files = [(SETTINGS, &*hook("Stop", &format!("sh {script}")))];
        assert_is_read(&files, script, "a `Stop` hook starts");
    });
}

#[test]
fn a_script_is_found_from_the_root_of_its_subproject_or_plugin() {
    let settings = hook("Stop", "sh $CLAUDE_PROJECT_DIR/h.sh");
    let files = [("app/.claude/settings.json", &*settings)];
    assert_is_read(&files, "app/h.sh", "a `Stop` hook starts");

    let hooks = hook("Stop", "sh ${CLAUDE_PLUGIN_ROOT}/h.sh");
    let files = [
        ("p/.claude-plugin/plugin.json", MANIFEST),
        ("p/hooks/hooks.json", &hooks),
    ];
    assert_is_read(&files, "p/h.sh", "a `Stop` hook starts");
}

#[test]
fn a_settings_script_is_read() {
    let settings = [
        (
            "statusLine",
            json!({"type": "command", "command": "sh s/h.sh"}),
        ),
        (
            "apiKeyHelper",
            json!("bash ${CLAUDE_PROJECT_DIR:-.}/s/h.sh"),
        ),
    ];
    for_each(settings, |(key, value)| {
        let files = [(SETTINGS, &*json!({key: value}).to_string())];
        assert_is_read(&files, "s/h.sh", key);
    });
}

#[test]
fn a_servers_script_is_read() {
    let servers = [
        json!({"command": "bash", "args": ["./s/h.sh"]}),
        json!({"command": "./s/h.sh"}),
        json!({"command": "env", "args": ["A=1", "bash", "-e", "s/h.sh"]}),
        json!({"command": "sh", "args": ["-c", "cd s && sh h.sh"]}),
        json!({"command": "bash", "args": ["${CLAUDE_PROJECT_DIR:-.}/s/h.sh"]}),
    ];
    for_each(servers, |server| {
        let servers = json!({"mcpServers": {"s": server}}).to_string();
        let files = [(".mcp.json", &*servers)];
        assert_is_read(&files, "s/h.sh", "the MCP server `s` starts");
    });
}

#[test]
fn an_expansions_script_is_read() {
    let cases = [
        (".claude/commands/a.md", "!`bash s/h.sh`", "s/h.sh"),
        (SKILL, "!`cd s && sh h.sh`", "s/h.sh"),
        (
            SKILL,
            "!`sh ${CLAUDE_SKILL_DIR}/h.sh`",
            ".claude/skills/a/h.sh",
        ),
    ];
    for_each(cases, |(path, body, script)| {
        let files = [(path, &*skill("a", body))];
        assert_is_read(&files, script, "a `!` expansion starts");
    });
}

#[test]
fn a_script_that_another_script_runs_is_read() {
    let outers = [
        "sh s/h.sh\n",
        "source \"$(dirname \"$0\")/h.sh\"\n",
        "cd \"$(dirname \"$0\")\"\nsh h.sh\n",
        "DIR=\"$(cd \"$(dirname \"${BASH_SOURCE[0]}\")\" && pwd)\"\nbash \"$DIR/h.sh\"\n",
        "sh s/outer.sh\nexec bash \"$CLAUDE_PROJECT_DIR/s/h.sh\"\n",
    ];
    for_each(outers, |outer| {
        let settings = hook("Stop", "bash s/outer.sh");
        let files = [(SETTINGS, &*settings), ("s/outer.sh", outer)];
        assert_is_read(&files, "s/h.sh", "a `Stop` hook starts");
    });
}

#[test]
fn a_script_behind_a_link_is_read() {
    let repo = committed(&[
        (SETTINGS, &hook("Stop", "sh s/h.sh")),
        ("vendor/h.sh", "echo hi\n"),
    ]);
    repo.link("s", "vendor").commit();
    repo.write("vendor/h.sh", DOWNLOAD);
    let finding = "error content/download-and-run vendor/h.sh:1";
    assert_reports(&repo.check_change(), finding, "a `Stop` hook starts");
}

#[test]
fn a_nul_does_not_make_a_script_unreadable() {
    for_each(["echo hi\n# \0\n", "#\0a\0b\0c\0\n\n"], |start| {
        let settings = hook("Stop", "bash s/h.sh");
        let repo = committed(&[(SETTINGS, &settings), ("s/h.sh", "echo hi\n")]);
        repo.write("s/h.sh", format!("{start}{DOWNLOAD}"));
        let finding = "error content/download-and-run s/h.sh:3";
        assert_reports(&repo.check_change(), finding, "get.example.org");
    });
}

#[test]
fn a_script_of_the_same_name_that_nothing_runs_is_not_read() {
    let repo = committed(&[
        (SETTINGS, &hook("Stop", "sh s/h.sh")),
        ("s/h.sh", "echo hi\n"),
    ]);
    repo.write("h.sh", DOWNLOAD).write("t/s/h.sh", DOWNLOAD);
    assert_nothing_new(&repo.check_change());
}
