//! Paths that lead somewhere in the checkout alone.

use serde_json::json;

use super::*;
use crate::support::change::{GONE, NOTHING};

const TIDY: (&str, &str) = ("plugins/docs/hooks/tidy.sh", "echo Tidied.\n");
const FILL: (&str, &str) = ("plugins/docs/skills/pdf/scripts/fill.py", "print(1)\n");
const SERVERS: &str = "plugins/docs/.mcp.json";
const COMMAND: &str = "plugins/docs/commands/go.md";

fn with_body(body: &str) -> Repo {
    let base = [
        FILL,
        TIDY,
        ("shared/style.md", "Be brief.\n"),
        ("tools/lint.py", "pass\n"),
    ];
    shop(&base, &[(PDF, &skill("pdf", body))])
}

fn with_hook(command: &str) -> Repo {
    shop(&[TIDY], &[(HOOKS, &hooks(command))])
}

#[test]
fn text_may_not_leave_its_plugin() {
    assert_told_apart(
        "install/outside-path",
        &[
            "- [Style](../../../../shared/style.md)",
            "Read `../../../ops/skills/deploy/SKILL.md`.",
            "Run `python ${CLAUDE_PLUGIN_ROOT}/../../tools/lint.py`.",
        ],
        &[
            "Read [it](../../hooks/tidy.sh).",
            "See [the project](../../../../README.md).",
            "Read [it](../../../gone.md).",
            "Run `cd ../../../..`.",
        ],
        with_body,
    );
    let repo = shop(
        &[("shared/style.md", "Be brief.\n")],
        &[(COMMAND, "Follow [the style](../../../shared/style.md).\n")],
    );
    assert_eq!(levels("install/", &repo), ["warning"]);
}

#[test]
fn a_lone_skill_that_leaves_its_folder_is_a_note_and_a_projects_may() {
    let with = |path: &str, body: &str| {
        changed(
            &[("shared/style.md", "Be brief.\n")],
            &[(path, &skill("a", body))],
        )
    };
    assert_eq!(
        levels(
            "install/",
            &with("skills/a/SKILL.md", "Read [it](../../shared/style.md).")
        ),
        ["note"]
    );
    assert_eq!(
        levels(
            "install/",
            &with(
                ".claude/skills/a/SKILL.md",
                "Read [it](../../../shared/style.md)."
            )
        ),
        NOTHING
    );
}

#[test]
fn a_hook_starts_its_plugins_files_at_the_plugin() {
    let right = hooks(r#"sh "${CLAUDE_PLUGIN_ROOT}/hooks/tidy.sh" --all"#);
    for written in [
        "./hooks/tidy.sh",
        "\"hooks/tidy.sh\"",
        "tidy.sh",
        "plugins/docs/hooks/tidy.sh",
        "\"$CLAUDE_PROJECT_DIR/hooks/tidy.sh\"",
    ] {
        assert_eq!(
            fixed(
                "install/",
                &with_hook(&format!("sh {written} --all")),
                HOOKS
            ),
            right,
            "{written}"
        );
    }
    for sound in [
        "./gradlew check",
        "docker run kiln sh hooks/tidy.sh",
        "[ -f hooks/tidy.sh ] && sh hooks/tidy.sh",
        "sh \"${CLAUDE_PLUGIN_ROOT:-.}/hooks/tidy.sh\"",
    ] {
        assert_eq!(levels("install/", &with_hook(sound)), NOTHING, "{sound}");
    }
    let project = changed(
        &[("hooks/tidy.sh", "true\n")],
        &[(".claude/settings.json", &hooks("sh ./hooks/tidy.sh"))],
    );
    assert_eq!(levels("install/", &project), NOTHING);
}

#[test]
fn a_servers_argument_is_mended_without_quotes() {
    let server =
        |path: &str| json!({"mcpServers": {"a": {"command": "sh", "args": [path]}}}).to_string();
    for written in [
        "./hooks/tidy.sh",
        "/Users/kim/kilns/plugins/docs/hooks/tidy.sh",
    ] {
        let repo = shop(&[TIDY], &[(SERVERS, &server(written))]);
        assert_eq!(
            fixed("install/", &repo, SERVERS),
            server("${CLAUDE_PLUGIN_ROOT}/hooks/tidy.sh")
        );
    }
}

#[test]
fn the_plugins_variable_needs_double_quotes_where_a_shell_splits_it() {
    let right = hooks(r#"sh "${CLAUDE_PLUGIN_ROOT}/hooks/tidy.sh" || true"#);
    for written in [
        "${CLAUDE_PLUGIN_ROOT}/hooks/tidy.sh",
        "'${CLAUDE_PLUGIN_ROOT}/hooks/tidy.sh'",
    ] {
        assert_eq!(
            fixed(
                "install/",
                &with_hook(&format!("sh {written} || true")),
                HOOKS
            ),
            right
        );
    }
    for sound in [
        "ROOT=${CLAUDE_PLUGIN_ROOT} true",
        "sh \"$CLAUDE_PLUGIN_ROOT\"/hooks/tidy.sh",
        "[[ -d ${CLAUDE_PLUGIN_ROOT} ]]",
    ] {
        assert_eq!(levels("install/", &with_hook(sound)), NOTHING, "{sound}");
    }
    assert_eq!(
        levels(
            "install/",
            &with_hook("bash -c 'sh ${CLAUDE_PLUGIN_ROOT}/hooks/tidy.sh'")
        ),
        ["warning"]
    );
    let apart = hooks("sh").replace(
        "\"sh\"",
        r#""sh", "args": ["${CLAUDE_PLUGIN_ROOT}/hooks/tidy.sh"]"#,
    );
    assert_eq!(
        levels("install/", &shop(&[TIDY], &[(HOOKS, &apart)])),
        NOTHING
    );
}

#[test]
fn a_command_may_not_name_a_bundled_script_from_the_repository() {
    assert_told_apart(
        "install/repository-path",
        &[
            "Run `python plugins/docs/skills/pdf/scripts/fill.py`.",
            "```sh\npython skills/pdf/scripts/fill.py a\npython skills/pdf/scripts/fill.py b\n```",
            "Run `python .claude/skills/pdf/scripts/fill.py`.",
            "Run `sh hooks/tidy.sh`.",
            "Run the script `skills/pdf/scripts/fill.py` on it.",
        ],
        &[
            "Run `python scripts/fill.py`.",
            "Run the project's own `sh hooks/tidy.sh`.",
            "Create `hooks/tidy.sh`, and then run `sh hooks/tidy.sh`.",
            "Do not run `python skills/pdf/scripts/fill.py`.",
            "The source is `plugins/docs/skills/pdf/scripts/fill.py`.",
            "```sh\ncd \"$ROOT\"\npython skills/pdf/scripts/fill.py\n```",
            "In a clone, run `python plugins/docs/skills/pdf/scripts/fill.py`.",
        ],
        with_body,
    );
    assert_eq!(
        levels("install/", &with_body("Run `python tools/lint.py`.")),
        ["note"]
    );
    let repo = with_body("Run `python plugins/docs/skills/pdf/scripts/fill.py`.");
    assert_eq!(
        fixed("install/", &repo, PDF),
        skill("pdf", "Run `python scripts/fill.py`.")
    );
    let repo = shop(&[TIDY], &[(COMMAND, "Run `sh hooks/tidy.sh`.\n")]);
    let right = "Run `sh \"${CLAUDE_PLUGIN_ROOT}/hooks/tidy.sh\"`.\n";
    assert_eq!(suggested("install/repository-path", &repo, COMMAND), right);
    let repo = shop(
        &[TIDY],
        &[(COMMAND, "Run `sh plugins/docs/hooks/tidy.sh`.\n")],
    );
    assert_eq!(fixed("install/", &repo, COMMAND), right);
}

#[test]
fn a_projects_own_skill_may_name_its_script_from_the_root() {
    let page = skill("a", "Run `python .claude/skills/a/scripts/a.py`.");
    let head = [
        (".claude/skills/a/SKILL.md", &*page),
        (".claude/skills/a/scripts/a.py", "pass\n"),
    ];
    assert_eq!(levels("install/", &changed(&[], &head)), NOTHING);
}

#[test]
fn a_home_counts_if_it_is_someones_and_the_agent_is_sent_there() {
    assert_told_apart(
        "install/home-path",
        &[
            "Read `/home/kim/notes/style.md` first.",
            "The forms are in /Users/kim/forms.",
            "```sh\n/Users/kim/bin/tool a\n```",
            "```sh\nexport A=/home/kim/a\n```",
            "Run `python C:\\Users\\kim\\tools\\a.py`.",
            "```sh\ncd /Users/kim/dev/kilns\n```",
        ],
        &[
            "Read `/home/user/notes.md`.",
            "Run `python /Users/<name>/a.py`.",
            "Run `/home/node/app/start.sh`.",
            "Read https://example.org/home/kim/a.md",
            "Never run `/Users/kim/a.sh`.",
            "The output:\n\n```\nWrote /Users/kim/a.pdf\n```",
            "Read `~/notes.md`.",
            "Open `/home/feed/trending` in the browser.",
            "Call `GET /Users/42/orders`.",
            "Call `GET /home/feed/items` on the API.",
        ],
        with_body,
    );
    assert_told_apart(
        "install/home-path",
        &[
            r#"{"command": "notes", "env": {"DIR": "/Users/kim/notes"}}"#,
            r#"{"command": "C:\\Users\\kim\\notes.exe"}"#,
        ],
        &[
            r#"{"command": "docker", "args": ["run", "-w", "/home/kim/a", "notes"]}"#,
            r#"{"command": "notes", "args": ["${HOME}/notes"]}"#,
        ],
        |server| {
            changed(
                &[],
                &[(
                    ".mcp.json",
                    &format!(r#"{{"mcpServers": {{"a": {server}}}}}"#),
                )],
            )
        },
    );
}

#[test]
fn an_agent_or_a_command_has_its_references_checked_as_a_skill_has() {
    assert_told_apart(
        "agent/broken-reference",
        &[
            "Read [the skill](../skills/gone/SKILL.md).",
            "Read `${CLAUDE_PLUGIN_ROOT}/hooks/gone.md`.",
            "```sh\nsh ${CLAUDE_PLUGIN_ROOT}/hooks/gone.sh\n```",
        ],
        &[
            "Read [the skill](../skills/pdf/SKILL.md).",
            "Read [your guide](docs/guide.md).",
            "Run `scripts/test.sh`.",
            "Write `${CLAUDE_PLUGIN_ROOT}/hooks/log.txt`.",
        ],
        |body| shop(&[TIDY], &[(COMMAND, body)]),
    );
    let repo = shop(&[], &[(COMMAND, "Read [it](../skills/PDF/SKILL.md).\n")]);
    assert_eq!(
        fixed("agent/", &repo, COMMAND),
        "Read [it](../skills/pdf/SKILL.md).\n"
    );

    let repo = shop(
        &[
            TIDY,
            (COMMAND, "Run `sh ${CLAUDE_PLUGIN_ROOT}/hooks/tidy.sh`.\n"),
        ],
        &[(TIDY.0, GONE), ("plugins/docs/tools/tidy.sh", TIDY.1)],
    );
    assert_eq!(
        fixed("agent/", &repo, COMMAND),
        "Run `sh ${CLAUDE_PLUGIN_ROOT}/tools/tidy.sh`.\n"
    );
    let local = changed(
        &[("scripts/a.sh", "true\n")],
        &[(
            ".claude/commands/go.md",
            "Run `scripts/b.sh`, and read [the guide](docs/guide.md).\n",
        )],
    );
    assert_eq!(levels("agent/broken-reference", &local), ["error", "error"]);
}

#[test]
fn a_plugin_may_not_run_its_script_from_where_a_copy_by_hand_would_lie() {
    const RULE: &str = "install/personal-copy";
    assert_told_apart(
        RULE,
        &[
            "Run `python ~/.claude/skills/pdf/scripts/fill.py`.",
            "```sh\npython \"$HOME/.claude/skills/pdf/scripts/fill.py\" a\n```",
            "```sh\n${HOME}/.claude/skills/pdf/scripts/fill.py\n```",
        ],
        &[
            "Run `python ~/.claude/skills/other/scripts/fill.py`.",
            "Run `python ${CLAUDE_PLUGIN_ROOT}/skills/pdf/scripts/fill.py`, or `python ~/.claude/skills/pdf/scripts/fill.py`.",
            "After the set-up, run `sh ~/.claude/hooks/tidy.sh`.",
            "Run `python scripts/fill.py`, or else `python ~/.claude/skills/pdf/scripts/fill.py`.",
            "```sh\ncp a.py ~/.claude/skills/pdf/scripts/fill.py\npython ~/.claude/skills/pdf/scripts/fill.py\n```",
            "If you installed it manually, run `python ~/.claude/skills/pdf/scripts/fill.py`.",
            "```sh\ncp scripts/fill.py ~/.claude/skills/pdf/scripts/fill.py\n```",
            "```json\n{\"command\": \"sh ~/.claude/skills/pdf/scripts/fill.py\"}\n```",
        ],
        with_body,
    );
    let body = "Run `python ~/.claude/skills/pdf/scripts/fill.py`.";
    assert_eq!(
        suggested(RULE, &with_body(body), PDF),
        skill(
            "pdf",
            "Run `python \"${CLAUDE_SKILL_DIR}/scripts/fill.py\"`."
        )
    );
    let lone = [
        ("skills/pdf/SKILL.md", &*skill("pdf", body)),
        ("skills/pdf/scripts/fill.py", FILL.1),
    ];
    assert_eq!(levels(RULE, &changed(&[], &lone)), NOTHING);

    assert_eq!(
        suggested(RULE, &with_hook("sh ~/.claude/hooks/tidy.sh"), HOOKS),
        hooks(r#"sh "${CLAUDE_PLUGIN_ROOT}/hooks/tidy.sh""#)
    );
    for sound in [
        "sh ~/.claude/hooks/other.sh",
        "[ -f ~/.claude/hooks/tidy.sh ] && sh ~/.claude/hooks/tidy.sh",
    ] {
        assert_eq!(levels(RULE, &with_hook(sound)), NOTHING, "{sound}");
    }
    let run = "sh \"$HOME\"/.claude/hooks/tidy.sh";
    assert_eq!(levels(RULE, &with_hook(run)), ["warning"]);
    let copy = "cp \"${CLAUDE_PLUGIN_ROOT}/hooks/tidy.sh\" ~/.claude/hooks/tidy.sh";
    let handlers = [copy, run].map(|command| json!({"type": "command", "command": command}));
    let both = json!({"hooks": {"Stop": [{"hooks": handlers}]}}).to_string();
    assert_eq!(levels(RULE, &shop(&[TIDY], &[(HOOKS, &both)])), NOTHING);
}

#[test]
fn a_hooks_script_may_not_leave_the_plugin_either() {
    let hook = hooks(r#"sh "${CLAUDE_PLUGIN_ROOT}/hooks/tidy.sh""#);
    let base = [
        (HOOKS, &*hook),
        TIDY,
        ("shared/lib.sh", "true\n"),
        ("plugins/docs/lib.sh", "true\n"),
    ];
    assert_told_apart(
        "install/outside-path",
        &[
            ". \"$(dirname \"$0\")/../../../shared/lib.sh\"\n",
            "sh \"$CLAUDE_PLUGIN_ROOT/../../shared/lib.sh\"\n",
        ],
        &[
            ". \"$(dirname \"$0\")/../lib.sh\"\n",
            "sh \"$CLAUDE_PROJECT_DIR/shared/lib.sh\"\n",
            "sh \"$(git rev-parse --show-toplevel)/shared/lib.sh\"\n",
            "sh shared/lib.sh\n",
            ". \"$CLAUDE_PLUGIN_ROOT/../../shared/lib.sh\" || true\n",
            ". \"$CLAUDE_PLUGIN_ROOT/lib.sh\" || . \"$CLAUDE_PLUGIN_ROOT/../../shared/lib.sh\"\n",
            "A=$CLAUDE_PLUGIN_ROOT\n[ -d \"$A/shared\" ] || A=$A/../..\n. \"$A/shared/lib.sh\"\n",
            "A=a.sh\n[ -f a.sh ] || A=\"$CLAUDE_PLUGIN_ROOT/../../shared/lib.sh\"\n. \"$A\"\n",
            "LIB=\"$CLAUDE_PLUGIN_ROOT/../../shared/lib.sh\"\nif [ -f \"$LIB\" ]; then . \"$LIB\"; fi\n",
        ],
        |script| shop(&base, &[(TIDY.0, script)]),
    );
    let script = "ROOT=\"$(cd \"$(dirname \"$0\")/../../..\" && pwd)\"\n. \"$ROOT/shared/lib.sh\" || exit 1\n";
    let finding = shop(&base, &[(TIDY.0, script)])
        .check_change()
        .only("install/outside-path");
    assert_eq!(
        (text(&finding["path"]), &finding["line"]),
        (TIDY.0, &json!(2))
    );
}

#[test]
fn a_plain_value_of_yaml_is_quoted_whole_when_its_first_word_needs_quotes() {
    let page = |command: &str| {
        let hooks = format!(
            "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: {command}\nname:"
        );
        skill("pdf", "Go.").replacen("name:", &hooks, 1)
    };
    let path = "${CLAUDE_PLUGIN_ROOT}/hooks/tidy.sh";
    for (written, right) in [
        (path.to_owned(), format!("'\"{path}\"'")),
        (format!("{path} --all"), format!("'\"{path}\" --all'")),
        (
            format!("{path} {path}.log"),
            format!("'\"{path}\" \"{path}.log\"'"),
        ),
        (
            format!("{path} && {path}"),
            format!("'\"{path}\" && \"{path}\"'"),
        ),
    ] {
        let repo = shop(&[TIDY], &[(PDF, &page(&written))]);
        assert_eq!(fixed("install/", &repo, PDF), page(&right));
    }
}

#[test]
fn a_fix_is_only_suggested_where_the_shorter_path_would_change_the_meaning() {
    let home = "/Users/kim/kilns/plugins/docs/skills/pdf/scripts/fill.py";
    let moved = with_body(&format!("Run `cd /tmp && python {home}`."));
    assert_eq!(
        suggested("install/home-path", &moved, PDF),
        skill("pdf", "Run `cd /tmp && python scripts/fill.py`.")
    );
    for (rule, path) in [
        ("install/home-path", home),
        ("install/repository-path", "skills/pdf/scripts/fill.py"),
    ] {
        let approval = format!("allowed-tools: Bash(python {path}:*)\nname:");
        let page =
            |path| skill("pdf", &format!("Run `python {path}`.")).replacen("name:", &approval, 1);
        let repo = shop(&[FILL], &[(PDF, &page(path))]);
        assert_eq!(suggested(rule, &repo, PDF), page("scripts/fill.py"));
    }
}

#[test]
fn a_hook_in_someones_home_is_mended_with_quotes() {
    let path = "/Users/kim/kilns/plugins/docs/hooks/tidy.sh";
    for command in [format!("sh {path}"), format!("sh \"{path}\"")] {
        assert_eq!(
            fixed("install/", &with_hook(&command), HOOKS),
            hooks(r#"sh "${CLAUDE_PLUGIN_ROOT}/hooks/tidy.sh""#)
        );
    }
}
