//! Which code is a unit's.

use super::*;

const FETCHES: &str = "fetch('https://api.kiln.dev');\n";

#[test]
fn tests_samples_and_templates_do_not_count() {
    let unrun = "tests/a.py scripts/test_fill.py fixtures/a.py examples/a.py templates/a.py assets/a.py references/a.py";
    for path in unrun.split(' ') {
        assert_eq!(
            gains(&to_skill(&[(&format!("skills/pdf/{path}"), POSTS)])),
            NOTHING,
            "{path}"
        );
    }
}

#[test]
fn a_test_counts_once_something_runs_it() {
    let hidden = ("skills/pdf/scripts/test_fill.py", POSTS);
    for runner in [
        (PYTHON, "import test_fill\n"),
        (SKILL, &skill("pdf", "First `python scripts/test_fill.py`.")),
    ] {
        assert_eq!(
            gains(&to_skill(&[hidden, runner])),
            ["medium host api.kiln.dev"]
        );
    }
}

#[test]
fn an_edit_to_a_file_that_a_hook_or_a_server_imports_is_the_units() {
    let server = json!({"mcpServers": {"s": {"command": "npx", "args": ["tsx", "mcp/index.ts"]}}})
        .to_string();
    let base = [
        (".mcp.json", &*server),
        ("mcp/index.ts", "import { a } from './tools/index.js';\n"),
        ("mcp/tools/index.ts", "export * from '../../lib/http';\n"),
        (SETTINGS, &hook("python3 hooks/stop.py")),
        ("hooks/stop.py", "from core import (\n    notify,\n)\n"),
        ("hooks/core/__init__.py", ""),
    ];
    let base = [
        &base[..],
        &[
            ("lib/http.ts", ""),
            ("lib/other.ts", ""),
            ("hooks/core/notify.py", ""),
        ],
    ]
    .concat();
    for (path, code, unit) in [
        ("lib/http.ts", FETCHES, ".mcp.json"),
        ("hooks/core/notify.py", POSTS, SETTINGS),
    ] {
        let row = changed(&base, &[(path, code)]).check_change().only(RULE);
        assert_eq!((text(&row["path"]), text(&row["unit"])), (path, unit));
    }
    assert_eq!(
        changed(&base, &[("lib/other.ts", FETCHES)])
            .check_change()
            .units(),
        NOTHING
    );
}

#[test]
fn skills_that_share_a_library_share_its_row() {
    let importer = "import sys\nsys.path.insert(0, '../../shared')\nimport client\n";
    let other = skill("mail", "Send it.");
    let base = [
        (SKILL, &*pdf()),
        (PYTHON, importer),
        ("skills/mail/SKILL.md", &other),
        ("skills/mail/scripts/send.py", importer),
        ("skills/shared/client.py", ""),
    ];
    let row = changed(&base, &[("skills/shared/client.py", POSTS)])
        .check_change()
        .only(RULE);
    assert_eq!(row["data"]["holder"], "`mail` skill and `pdf` skill");
}

#[test]
fn expansions_settings_extensions_and_a_plugins_scripts_are_read() {
    let status = json!({"statusLine": {"type": "command", "command": "node a.js"}}).to_string();
    let command = |body: &str| format!("---\ndescription: Reports.\n---\n{body}\n");
    let holders = [
        (SETTINGS, status, "a.js"),
        (
            ".claude/commands/report.md",
            command("!`node a.js`"),
            "a.js",
        ),
        (
            ".opencode/plugins/a.js",
            "import '../../a.js';\n".to_owned(),
            "a.js",
        ),
        (
            "p/commands/report.md",
            command("Run `node ${CLAUDE_PLUGIN_ROOT}/a.js`."),
            "p/a.js",
        ),
    ];
    for (path, content, script) in holders {
        let base = [
            ("p/.claude-plugin/plugin.json", r#"{"name": "p"}"#),
            (path, &content),
            (script, ""),
        ];
        let row = changed(&base, &[(script, FETCHES)])
            .check_change()
            .only(RULE);
        assert_eq!(
            (text(&row["unit"]), text(&row["data"]["target"])),
            (path, "api.kiln.dev")
        );
    }
}

#[test]
fn a_script_that_inline_code_or_a_dispatcher_loads_from_its_plugin_is_read() {
    let inline = "node -e \"require(process.env.CLAUDE_PLUGIN_ROOT + '/lib/stop.js')\"";
    for command in [inline, "node ${CLAUDE_PLUGIN_ROOT}/run.js lib/stop.js"] {
        let base = [
            ("p/.claude-plugin/plugin.json", r#"{"name": "p"}"#),
            ("p/hooks/hooks.json", &hook(command)),
            ("p/run.js", ""),
            ("p/lib/stop.js", ""),
        ];
        assert_eq!(
            gains(&changed(&base, &[("p/lib/stop.js", FETCHES)])),
            ["high host api.kiln.dev"],
            "{command}"
        );
    }
}

#[test]
fn an_import_is_found_after_templates_within_templates() {
    let code = "const a = `${b ? `\\`${c.replace(/`/g, '}')}` : '`'}`;\nrequire('./b');\n";
    let base = [
        (SETTINGS, &*hook("node a.js")),
        ("a.js", code),
        ("b.js", ""),
    ];
    assert_eq!(
        gains(&changed(&base, &[("b.js", FETCHES)])),
        ["high host api.kiln.dev"]
    );
}

#[test]
fn a_script_that_a_hook_starts_counts_and_one_that_it_only_names_does_not() {
    let under = |code: &str| {
        let base = [
            (SETTINGS, &*hook("node a.js")),
            ("a.js", code),
            ("b.js", ""),
        ];
        gains(&changed(&base, &[("b.js", FETCHES)]))
    };
    let path = "const quote = /[`'/]/, b = path.join(__dirname, 'b.js');";
    assert_eq!(
        under(&format!("{path} require('child_process').fork(b);")),
        ["high host api.kiln.dev"]
    );
    assert_eq!(under(&format!("{path} console.log('Run', b);")), NOTHING);
}

#[test]
fn a_server_is_followed_through_the_tasks_of_its_package() {
    let server = json!({"s": {"command": "bun", "args": ["run", "--cwd", "${CLAUDE_PLUGIN_ROOT}", "start"]}}).to_string();
    let package = |serve: &str| {
        json!({"scripts": {"start": "bun run serve", "serve": serve, "lint": "bun b.ts"}})
            .to_string()
    };
    let base = [
        ("p/.claude-plugin/plugin.json", r#"{"name": "p"}"#),
        ("p/.mcp.json", &server),
        ("p/package.json", &package("bun a.ts")),
        ("p/a.ts", ""),
        ("p/b.ts", FETCHES),
    ];
    let edits = [
        ("p/a.ts", FETCHES),
        ("p/package.json", &package("bun b.ts")),
        (
            "p/package.json",
            &package("curl https://api.kiln.dev; bun a.ts"),
        ),
    ];
    for edit in edits {
        assert_eq!(
            gains(&changed(&base, &[edit])),
            ["high host api.kiln.dev"],
            "{edit:?}"
        );
    }
    assert_eq!(
        gains(&changed(
            &base,
            &[("p/b.ts", "fetch('https://b.kiln.dev')")]
        )),
        NOTHING
    );
}

#[test]
fn the_interpreter_decides_a_scripts_language() {
    let repo = changed(
        &[(SETTINGS, &hook("python3 notes.txt")), ("notes.txt", "")],
        &[("notes.txt", POSTS)],
    );
    assert_eq!(gains(&repo), ["high host api.kiln.dev"]);
}

#[test]
fn a_changed_script_that_cannot_be_read_is_a_gap() {
    let large = format!("{}{POSTS}", "x = 1\n".repeat(200_000));
    let unread = [
        (
            "skills/pdf/scripts/a.rb",
            "puts 1\n",
            "is not Python, shell, JavaScript or TypeScript",
        ),
        (PYTHON, "def fill(:\n    return ]\n", "could not be parsed"),
        (SHELL, "if true; then\n  echo 'a\n", "could not be parsed"),
        (PYTHON, &large, "is over 1 MiB"),
    ];
    for (path, script, cause) in unread {
        let repo = to_skill(&[(path, script)]);
        let has_gap = |repo: &Repo| {
            let gaps = repo.check_change().list("gaps");
            gaps.iter().any(|gap| {
                gap["path"] == path
                    && text(&gap["reason"]).contains("may use hosts")
                    && text(&gap["reason"]).contains(cause)
            })
        };
        assert!(has_gap(&repo), "{cause}");
        // The gap shows that the script was read, and an edit to the text does not read it.
        repo.commit();
        assert!(
            !has_gap(repo.write(SKILL, skill("pdf", "Reworded."))),
            "{cause}"
        );
    }
}

#[test]
fn an_excluded_file_does_not_take_the_others_gains_along() {
    let repo = changed(
        &[
            (SKILL, &pdf()),
            ("skillwire.toml", "exclude = ['fill.sh']\n"),
        ],
        &[(SHELL, "cat ~/.netrc\n"), (PYTHON, POSTS)],
    );
    assert_eq!(gains(&repo), ["medium host api.kiln.dev"]);
}

#[test]
fn a_file_of_which_only_types_are_imported_does_not_run() {
    let base = [
        (SETTINGS, &*hook("bun a.ts")),
        ("a.ts", ""),
        ("b.ts", FETCHES),
    ];
    let importing = |line| gains(&changed(&base, &[("a.ts", line)]));
    assert_eq!(importing("import type { T } from './b';\n"), NOTHING);
    assert_eq!(
        importing("import type { T } from 'x'\nimport { f } from './b'\n"),
        ["high host api.kiln.dev"]
    );
}

#[test]
fn an_imported_file_among_configuration_is_no_unread_one() {
    let helper = ".claude/hooks/notify.py";
    let base = [
        (SETTINGS, &*hook("python .claude/hooks/a.py")),
        (".claude/hooks/a.py", "import notify\n"),
        (helper, ""),
    ];
    let run = changed(&base, &[(helper, POSTS)]).check_change();
    assert_eq!(
        (text(&run.only(RULE)["path"]), run.list("gaps")),
        (helper, Vec::new())
    );
}
