//! Scripts that cannot start, and packages that hooks run.

use super::*;
use crate::support::change::{GONE, NOTHING};

const TIDY: &str = "plugins/docs/hooks/tidy.sh";
const FILL: &str = "plugins/docs/skills/pdf/scripts/fill.py";
const DIRECTLY: &str = r#""${CLAUDE_PLUGIN_ROOT}/hooks/tidy.sh""#;

#[test]
fn text_that_starts_a_script_needs_it_executable() {
    assert_told_apart(
        "script/not-executable",
        &[
            "Run `./scripts/fill.py`.",
            "Run `scripts/fill.py form.pdf`.",
            "```sh\n\"${CLAUDE_SKILL_DIR}/scripts/fill.py\" --all\n```",
        ],
        &[
            "Run `python scripts/fill.py`.",
            "```sh\nname=$(python scripts/fill.py a)\n```",
            "Run `scripts/fill.py`.",
            "Run `./scripts/fill.py` with python3.",
            "```sh\nchmod +x scripts/fill.py\n./scripts/fill.py\n```",
            "```sh\nuv run \\\n  ./scripts/fill.py\n```",
            "- `./scripts/fill.py` fills it in.",
        ],
        |body| {
            shop(
                &[(FILL, "#!/usr/bin/env python3\nprint(1)\n")],
                &[(PDF, &skill("pdf", body))],
            )
        },
    );
}

#[test]
fn a_lost_bit_is_found_through_a_script_and_in_bin() {
    let repo = shop(&[], &[(HOOKS, &hooks(DIRECTLY))]);
    let (inner, tool) = ("plugins/docs/hooks/inner.sh", "plugins/docs/bin/tool");
    repo.program(TIDY, "#!/bin/sh\n\"$(dirname \"$0\")/inner.sh\"\n")
        .program(inner, "#!/bin/sh\n")
        .program(tool, "#!/bin/sh\n");
    assert_eq!(levels("script/", &repo), NOTHING);
    repo.remove(inner)
        .write(inner, "#!/bin/sh\n")
        .remove(tool)
        .write(tool, "#!/bin/sh\n");
    assert_eq!(
        levels("script/not-executable", &repo),
        ["warning", "warning"]
    );
}

#[test]
fn a_guard_that_loses_its_bit_is_one_finding() {
    let repo = shop(
        &[],
        &[(HOOKS, &hooks(DIRECTLY).replace("Stop", "PreToolUse"))],
    );
    repo.program(TIDY, "#!/bin/sh\n").commit();
    let run = repo.remove(TIDY).write(TIDY, "#!/bin/sh\n").check_change();
    assert_eq!(
        (
            said("power/new-hook", &run).len(),
            said("script/", &run).len()
        ),
        (1, 0)
    );
}

#[test]
fn crlf_breaks_what_is_run_directly_or_by_a_shell() {
    let repo = shop(&[], &[(HOOKS, &hooks(DIRECTLY))]);
    repo.program(TIDY, "#!/bin/sh\r\necho Tidied.\r\n");
    assert_eq!(fixed("script/", &repo, TIDY), "#!/bin/sh\necho Tidied.\n");
    let head = [
        (FILL, "#!/usr/bin/env python3\r\nprint(1)\r\n"),
        (PDF, &*skill("pdf", "Run `python scripts/fill.py`.")),
    ];
    assert_eq!(levels("script/", &shop(&[], &head)), NOTHING);
}

#[test]
fn a_checkout_that_turns_every_line_end_is_not_at_fault() {
    let repo = shop(&[], &[(HOOKS, &(hooks(DIRECTLY) + "\r\n"))]);
    repo.program(TIDY, "#!/bin/sh\r\necho Tidied.\r\n");
    assert_eq!(said("script/", &repo.check(&[])), NOTHING);
    assert_eq!(levels("script/", &repo), ["warning"]);
}

fn assert_parsed_as(extension: &str, faulty: &[&str], sound: &[&str]) {
    let path = FILL.replace(".py", extension);
    assert_told_apart("script/syntax-error", faulty, sound, |code| {
        shop(&[(&path, "\n")], &[(&path, code)])
    });
}

#[test]
fn python_that_cannot_run_is_told_from_python_that_is_odd() {
    assert_parsed_as(
        ".py",
        &[
            "def a(:\n  pass\n",
            "if a\n  b()\n",
            "try:\n  a()\n",
            "a = 1 +\nb()\n",
            "a()\n  b()\n",
            "def a():\nb()\n",
            "if a:\n    b()\n  c()\n",
            "print \"a\"\n",
            "<<<<<<< HEAD\na = 1\n=======\na = 2\n>>>>>>> b\n",
        ],
        &[
            "\u{feff}if a:\r\n\tb()\r\n",
            "if a: b(); c()\n",
            "print(f'{a:=^60}')\n",
            "def a():\n    return (b +\nc)\n",
            "a = 1 + \\\n  2\nb = \"\"\"\n\"\"\"\n",
            "match a:\n    case [b, *_]: pass\n",
            "def a[T](b: T):\n  # c\n    return f\"{b[\"d\"]}\"\n",
            "a = (1,\n  2); b = 3",
        ],
    );
}

#[test]
fn shell_counts_only_for_what_is_never_closed() {
    assert_parsed_as(
        ".sh",
        &[
            "if a; then\n  b\n",
            "for a in b; do\n  echo done\n",
            "a() {\n  b\n",
            "a\nfi\n",
            "echo Don't panic\n",
            "echo \"a\nb\n",
        ],
        &[
            "case $a in\n  *\"$b\"/*) c ;;\nesac\n",
            "case $1 in a) echo a ;& b) echo b ;& esac\n",
            "exit 0\nif (\n",
            "cat <<EOF\nif a\nEOF\n",
            "echo '\"' fi\n",
        ],
    );
}

#[test]
fn javascript_and_typescript_are_parsed() {
    assert_parsed_as(
        ".mjs",
        &["function a() {\n", "a(1;\n"],
        &["#!/usr/bin/env node\nawait a?.b;\n"],
    );
    assert_parsed_as(
        ".ts",
        &["function a(b: C) {\n"],
        &[
            "const a = {} satisfies B<C>;\n",
            "export type * from 'a';\n",
            "let a: import('b').C[] = [];\n",
        ],
    );
}

#[test]
fn a_script_that_never_parsed_or_is_only_shown_is_left_alone() {
    let template = "name = {{ name }} is\nprint(name)\nprint(name)\n";
    assert_eq!(
        levels(
            "script/",
            &shop(&[(FILL, template)], &[(FILL, &format!("{template}pass\n"))])
        ),
        NOTHING
    );
    assert_eq!(
        levels(
            "script/",
            &shop(
                &[(FILL, template)],
                &[(FILL, GONE), (&FILL.replace("fill", "b"), template)]
            )
        ),
        NOTHING
    );
    assert_told_apart(
        "script/syntax-error",
        &["scripts/a.py"],
        &["templates/a.py", "assets/a.py", "tests/a.py"],
        |path| {
            shop(
                &[],
                &[(&format!("plugins/docs/skills/pdf/{path}"), template)],
            )
        },
    );
}

#[test]
fn a_bare_sign_in_help_is_doubled() {
    let script = |help: &str| {
        format!(
            "import argparse\np = argparse.ArgumentParser(description='100%')\np.add_argument('-a', help={help})\n"
        )
    };
    let with = |help: &str| {
        shop(
            &[(PDF, &skill("pdf", "Run `python scripts/fill.py`."))],
            &[(FILL, &script(help))],
        )
    };
    assert_told_apart(
        "script/broken-help",
        &[
            "'in %'",
            "f'{a:.0%}'",
            "('up to '\n  '5% of it')",
            "f'{a}% (of it)'",
            "'as %Y-%m'",
        ],
        &[
            "'5%% of %(default)s'",
            "'at most %d' % 5",
            "f'{a % 2} or {b:.0%}%'",
            "'5%'.replace('%', '%%')",
        ],
        with,
    );
    assert_eq!(
        fixed("script/", &with("'5% or 6%%, %(default)s'"), FILL),
        script("'5%% or 6%%, %(default)s'")
    );
}

#[test]
fn a_hook_that_fetches_any_release_is_a_note() {
    let with = |command: &str| {
        changed(
            &[(
                "package.json",
                r#"{"devDependencies": {"prettier": "3.0.0"}}"#,
            )],
            &[(".claude/settings.json", &hooks(command))],
        )
    };
    assert_told_apart(
        "content/unpinned-server",
        &["npx -y tidy-up", "uvx ruff check", "npx prettier@latest ."],
        &[
            "npx -y tidy-up@1.2.3",
            "npx prettier --write .",
            "npx --no-install tidy-up",
        ],
        with,
    );
    assert_eq!(levels("content/", &with("npx -y tidy-up")), ["note"]);
}

/// Without those about what a script reaches.
fn gaps_of_syntax(run: &Run) -> Vec<serde_json::Value> {
    let mut gaps = run.list("gaps");
    gaps.retain(|it| !text(&it["reason"]).contains("may use hosts"));
    gaps
}

#[test]
fn a_script_past_the_limit_is_a_gap_and_not_parsed() {
    let long = format!("{}def broken(:\n", "# A comment.\n".repeat(90_000));
    let run = shop(&[], &[(FILL, &long)]).check_change();
    assert_eq!(said("script/syntax", &run), NOTHING);
    let [gap] = &gaps_of_syntax(&run)[..] else {
        panic!("{:?}", run.list("gaps"))
    };
    assert!(gap.to_string().contains("limit of 1 MiB"), "{gap}");
}

#[test]
fn python_that_is_nested_without_end_is_a_gap() {
    for level in ["(", "-", "a+", "lambda a, b: ", "a()."] {
        let run = shop(&[], &[(FILL, &format!("x = {}1\n", level.repeat(20_000)))]).check_change();
        let gaps = gaps_of_syntax(&run);
        let kinds: Vec<_> = gaps.iter().map(|it| text(&it["kind"])).collect();
        assert_eq!((run.code, kinds), (0, vec!["unparsed-script"]), "{level}");
    }
    for deep in ["-".repeat(1_900), "a+".repeat(900)] {
        let run = shop(
            &[],
            &[(
                FILL,
                &format!("x = {deep}1\ny = [{}]\n", "(1, 2), ".repeat(5_000)),
            )],
        )
        .check_change();
        assert_eq!(
            (said("script/", &run), gaps_of_syntax(&run)),
            (vec![], vec![])
        );
    }
}

#[test]
fn an_edit_to_a_plugins_script_is_judged_by_the_text_that_runs_it() {
    let run_with = |script: &str, is_executable: bool| {
        let page = skill("pdf", "Run `${CLAUDE_PLUGIN_ROOT}/tools/a.py --all`.");
        let repo = changed(
            &[],
            &[
                (".claude-plugin/plugin.json", &manifest("1.0.0")),
                ("skills/pdf/SKILL.md", &page),
            ],
        );
        repo.program("tools/a.py", "#!/usr/bin/env python3\n")
            .commit();
        let script = format!("#!/usr/bin/env python3{script}");
        repo.remove("tools/a.py");
        match is_executable {
            true => repo.program("tools/a.py", &script),
            false => repo.write("tools/a.py", script),
        };
        let found = repo.check_change().findings("new");
        Vec::from_iter(found.iter().map(|it| text(&it["rule"]).to_owned()))
    };
    let help =
        "\nimport argparse\nargparse.ArgumentParser().add_argument('--all', help='5% off')\n";
    for (script, is_executable, rule) in [
        ("\ndef a(:\n", true, "script/syntax-error"),
        ("\n", false, "script/not-executable"),
        ("\r\n", true, "script/broken-shebang"),
        (help, true, "script/broken-help"),
    ] {
        assert_eq!(
            run_with(script, is_executable),
            ["release/unchanged-version", rule]
        );
    }
}
