//! The `script/` rules: what each matches, and what each leaves alone.

use crate::ci::hub::Hub;
use crate::support::{Repo, Run, skill, text};

/// Checks one skill whose `SKILL.md` names `scripts/run.py`, with the opt-in rules on.
fn checked(files: &[(String, &str)]) -> Run {
    let repo = Repo::without_git();
    repo.write("skillwire.toml", "[rules]\n\"script/no-help\" = \"note\"\n\"script/bare-except\" = \"note\"\n\"script/error-on-stdout\" = \"note\"\n");
    repo.write("skills/a/SKILL.md", skill("a", "Run run.py."));
    for (name, code) in files {
        repo.write(&format!("skills/a/scripts/{name}"), code);
    }
    repo.check(&[])
}

/// Each case is an extension and code. `rule` must find one fault in each of `faulty`, and none in `sound`.
fn tells_apart(rule: &str, faulty: &[(&str, &str)], sound: &[(&str, &str)]) {
    let named = |(number, (extension, code)): (usize, &(&str, &'_ str))| {
        (format!("case{number}{extension}"), code.to_string())
    };
    let owned: Vec<_> = faulty.iter().chain(sound).enumerate().map(named).collect();
    let files: Vec<_> = owned
        .iter()
        .map(|(name, code)| (name.clone(), code.as_str()))
        .collect();
    let findings = checked(&files).findings("new");
    let misjudged: Vec<_> = (files.iter().enumerate())
        .filter(|(number, (name, _))| {
            let found = findings.iter().filter(|it| {
                it["rule"] == rule && text(&it["path"]).ends_with(&format!("/{name}"))
            });
            found.count() != usize::from(*number < faulty.len())
        })
        .collect();
    assert!(misjudged.is_empty(), "{misjudged:#?}");
}

const PROMPT: &str = "script/interactive-prompt";

#[test]
fn python_prompts_are_known_by_what_they_call() {
    let faulty = [
        "name = input('Name: ')",
        "from getpass import getpass as ask\nask()",
        "import getpass\ngetpass.getpass()",
        "import click as c\nc.confirm('Go?')",
        "import typer\ntyper.prompt('Name')",
        "from rich.prompt import Confirm\nConfirm.ask('Go?')",
        "import questionary\nquestionary.select('Which?', [questionary.Choice('a')]).ask()",
        "import inquirer\ninquirer.prompt([inquirer.Text('a')])",
        "# isatty and --interactive\ninput()",
        "class A:\n    def input(self): ...\ninput()",
        "raw_input('Name: ')",
        "from rich.console import Console\nconsole = Console()\nconsole.input('Name: ')",
        "run(['docker', 'run', '--interactive'])\ninput()",
        "import json\njson.loads(input('Paste the JSON: '))",
        "class Shell(cmd.Cmd):\n    def do_clear(self):\n        input('Sure? ')",
        "def debug_report():\n    input('Next? ')",
    ];
    let sound = [
        "import sys\nif sys.stdin.isatty():\n    input()",
        "parser.add_argument('--interactive')\ninput()",
        "flags = ['-i', '--interactive']\ninput()",
        "import json\nevent = json.loads(input())",
        "import sys\ninput = sys.stdin.readline\ninput()",
        "class Stepper(bdb.Bdb, cmd.Cmd):\n    def do_clear(self):\n        input('Sure? ')",
        "ffmpeg.input('a.mp4')",
        "from ffmpeg import input\ninput('a.mp4')",
        "def input(path): ...\ninput('a')",
        "# input()\ntext = 'input()'",
        "import getpass\ngetpass.getuser()",
        "",
    ];
    tells_apart(
        PROMPT,
        &faulty.map(|code| (".py", code)),
        &sound.map(|code| (".py", code)),
    );
}

#[test]
fn a_shell_read_is_a_prompt_only_when_it_asks_a_person() {
    let faulty = [
        "read -p 'Name: ' name",
        "IFS= read -rsp \"Token: \" token",
        "read -n 1 -s key",
        "read -p '-t or -u? ' choice",
        "select kind in a b; do break; done",
        "while read -r f; do read -p 'Keep? ' a </dev/tty; done <files",
        "docker run --interactive x\nread -p 'Go? ' a",
        "[ -t 1 ] && bold=1\nread -p 'Go? ' a",
    ];
    let sound = [
        "while read -r line; do echo \"$line\"; done",
        "read -t 5 -p 'Name: ' name",
        "read -u 3 -s line",
        "read -ra parts -dp",
        "read -s token <token.txt",
        "read -rs token <<<\"$1\"",
        "cat a | while read -s line; do :; done",
        "if [ -t 0 ]; then read -p 'Go? ' a; fi",
        "[[ ! -t 0 ]] || read -p 'Go? ' a",
        "test -t 0 && read -p 'Go? ' a",
        "case $1 in -i|--interactive) read -p 'Go? ' a ;; esac",
        "cat <<EOF\nread -p 'Go? ' a\nEOF\n# read -p a",
    ];
    tells_apart(
        PROMPT,
        &faulty.map(|code| (".sh", code)),
        &sound.map(|code| (".sh", code)),
    );
}

#[test]
fn javascript_prompts_are_told_from_other_methods_and_browser_code() {
    let faulty = [
        (
            ".js",
            "const rl = require('readline').createInterface({});\nrl.question('Name? ', done);",
        ),
        (
            ".mjs",
            "import * as readline from 'node:readline/promises';\nawait this.rl.question('Name? ');",
        ),
        (
            ".ts",
            "import inquirer from 'inquirer';\nconst a: Answers = await inquirer.prompt<Answers>([]);",
        ),
        (
            ".ts",
            "import { confirm as ask } from '@inquirer/prompts';\nawait ask({ message: 'Go?' });",
        ),
        (
            ".cjs",
            "const { select } = await import('@inquirer/prompts');\nselect({});",
        ),
        (".js", "const prompts = require('prompts');\nprompts({});"),
        (
            ".js",
            "const keys = require('readline-sync');\nkeys.keyInYN('Go?');",
        ),
        (".ts", "const name = prompt('Name?');"),
        (".tsx", "if (confirm('Go?')) go();"),
    ];
    let sound = [
        (
            ".js",
            "const rl = require('readline').createInterface({});\nif (process.stdin.isTTY) rl.question('a', b);",
        ),
        (".ts", "if (Deno.stdin.isTerminal()) prompt('Name?');"),
        (".js", "quiz.question('a'); // readline"),
        (".js", "await model.prompt('Hello');"),
        (".js", "if (confirm('Go?')) document.body.remove();"),
        (
            ".tsx",
            "const A = () => <a onClick={() => confirm('Go?')}>x</a>;",
        ),
        (
            ".js",
            "function prompt(text) { return text; }\nprompt('a');",
        ),
        (".ts", "import { prompt } from './templates';\nprompt('a');"),
        (".ts", "function run(confirm: () => void) { confirm(); }"),
    ];
    tells_apart(PROMPT, &faulty, &sound);
}

#[test]
fn rust_prompts_need_their_crate() {
    let faulty = [
        "use dialoguer::Confirm;\nfn main() { Confirm::new().interact(); }",
        "fn main() { inquire::Text::new(\"a\").prompt(); }",
        "fn main() { rpassword::prompt_password(\"a\"); }",
    ];
    let sound = [
        "use dialoguer::Confirm;\nfn main() { if stdin().is_terminal() { Confirm::new().interact(); } }",
        "// dialoguer\nfn main() { agent.prompt(); }",
        "fn main() { stdin().read_line(&mut line); }",
    ];
    tells_apart(
        PROMPT,
        &faulty.map(|code| (".rs", code)),
        &sound.map(|code| (".rs", code)),
    );
}

#[test]
fn the_language_comes_from_the_extension_or_the_shebang() {
    let faulty = [
        ("", "#!/usr/bin/env python3\ninput()"),
        (
            "",
            "\u{feff}#!/usr/bin/env -S uv run --script\r\ninput()\r\n",
        ),
        ("", "#!/bin/bash -e\nread -p a b"),
        ("", "#!/usr/bin/env node\nprompt('a')"),
        (".PY", "# Asks.\rinput()\r"),
    ];
    let sound = [
        ("", "input()"),
        ("", "#!/usr/bin/perl\ninput()"),
        (".txt", "input()"),
        ("", "#!/bin/zsh\nread -p a"),
    ];
    tells_apart(PROMPT, &faulty, &sound);
}

#[test]
fn a_syntax_error_hides_nothing_around_it() {
    let faulty = [
        (".py", "def broken(:\n    pass\n\nname = input('x')\n"),
        (".py", "x = foo(1, [2\nname = input('x')\nprint(name)\n"),
        (".py", "def f(\ninput('x')\n"),
        (".py", "class :\n  ???\nname = input('x')\n"),
        (
            ".py",
            "def main():\n    a = 1\n    b = f(a,\n    c = 2\n    input('x')\n",
        ),
        (
            ".py",
            "print 'old'\nx = (\ny = 1\ndef g():\n    z = [\n    input('x')\n",
        ),
        (".sh", "echo \"abc\nread -p 'a' b\necho done\n"),
        (".sh", "if [ x ; then\nread -p 'a' b\n"),
        (
            ".js",
            "prompt('x');\nlet a = 1;\nconst b = {c: [1,\nconst d = {e: [2,\nf()",
        ),
        (".sh", "case x in\nread -p 'a' b\n"),
        (".js", "function f( {\nconst a = prompt('x');\n"),
    ];
    tells_apart(PROMPT, &faulty, &[]);
}

#[test]
fn tests_and_bundles_are_not_scripts_that_an_agent_runs() {
    let files = [
        "test_a.py",
        "tests/a.py",
        "a_test.py",
        "a.test.js",
        "a.min.js",
    ]
    .map(|name| (name.to_owned(), "input(); prompt()"));
    assert_eq!(checked(&files).new_findings(), [""; 0]);
}

#[test]
fn a_debugger_stop_is_found_even_behind_a_terminal_test() {
    let faulty = [
        "breakpoint()",
        "import pdb; pdb.set_trace()",
        "from ipdb import set_trace\nif a.isatty(): set_trace()",
    ];
    let sound = [
        "layout.breakpoint(600)",
        "# breakpoint()",
        "tracer.set_trace(f)",
    ];
    tells_apart(
        "script/debugger-stop",
        &faulty.map(|code| (".py", code)),
        &sound.map(|code| (".py", code)),
    );
}

#[test]
fn a_stop_that_is_meant_is_told_from_one_left_behind() {
    let faulty = [
        "__import__('pdb').set_trace()",
        "if not rows:\n    breakpoint()",
        "if not args.debug:\n    breakpoint()",
        "if args.debug:\n    log()\nelse:\n    breakpoint()",
        "DEBUG = True\nif DEBUG:\n    breakpoint()",
        "if __debug__:\n    breakpoint()",
        "try:\n    f()\nexcept OSError:\n    breakpoint()",
        "def add_page_break(pdb_file):\n    'Reads a PDB file, with debug output.'\n    breakpoint()",
    ];
    let sound = [
        "if args.debug:\n    breakpoint()",
        "DEBUG = False\nif a:\n    pass\nelif DEBUG:\n    breakpoint()",
        "if os.environ.get('TOOL_DEBUG') == '1':\n    import pdb; pdb.set_trace()",
        "def enter_debugger():\n    breakpoint()",
        "def watch(f):\n    'Opens the debugger before f.'\n    def inner():\n        breakpoint()",
        "def on_quit(signum, frame):\n    breakpoint()",
        "class Stepper(pdb.Pdb):\n    def enter(self):\n        pdb.set_trace()",
    ];
    tells_apart(
        "script/debugger-stop",
        &faulty.map(|code| (".py", code)),
        &sound.map(|code| (".py", code)),
    );
}

#[test]
fn a_request_needs_a_time_limit_that_can_be_seen_or_might_be_passed() {
    let faulty = [
        (".py", "import requests\nrequests.get(url)"),
        (
            ".py",
            "import requests as r\nr.post(url, json={'timeout': 1})",
        ),
        (
            ".py",
            "from urllib.request import urlopen\nurlopen(url, data)",
        ),
        (".py", "import urllib.request\nurllib.request.urlopen(url)"),
        (".sh", "curl -fsSL \"$url\""),
        (".sh", "sudo -u web env A=1 curl \"$url\""),
        (
            ".sh",
            "body=$(sudo curl --connect-timeout 5 -H -m -omy.txt $url)",
        ),
    ];
    let sound = [
        (".py", "import requests\nrequests.get(url, timeout=5)"),
        (".py", "import requests\nrequests.get(url, **options)"),
        (
            ".py",
            "from urllib.request import urlopen\nurlopen(url, None, 5)",
        ),
        (
            ".py",
            "import socket, requests\nsocket.setdefaulttimeout(5)\nrequests.get(url)",
        ),
        (".py", "a, requests = 1, {}\nrequests.get('a')"),
        (
            ".sh",
            "curl --max-time 5 \"$url\"\ncurl -sm5 \"$url\"\ncurl -m 5 \"$url\"",
        ),
        (
            ".sh",
            "curl \"${options[@]}\" \"$url\"\ncurl $CURL_OPTS \"$url\"",
        ),
        (".sh", "limit='--max-time 5'\ncurl $limit \"$url\""),
        (
            ".sh",
            "command -v curl\ncurl --version\ntimeout 5 curl \"$url\"\necho curl a",
        ),
    ];
    tells_apart("script/request-without-timeout", &faulty, &sound);
}

#[test]
fn an_error_followed_by_success_is_told_from_one_followed_by_failure() {
    let succeeds = [
        "import sys\nprint('Error: no file')\nsys.exit(0)",
        "if a:\n    print(f'❌ FATAL {a}')\n    # Stop.\n    exit()",
        "print('error: %s' % a, file=sys.stderr)\nraise SystemExit(0)",
    ];
    let fails = ["import sys\nprint('Error: no file')\nsys.exit(1)"];
    let neither = [
        "try:\n    check(event['tool_input'])\nexcept KeyError:\n    print('Error: a')\n    exit(0)",
        "print('Errors: 0')\nexit(0)",
        "print('No error')\nexit(0)",
        "if a:\n    print('Error: a')\nexit(0)",
        "print('Error: a', file=sys.stderr)\nexit(2)",
    ];
    let python = |codes: &[&[&'static str]]| {
        codes
            .concat()
            .into_iter()
            .map(|code| (".py", code))
            .collect::<Vec<_>>()
    };
    tells_apart(
        "script/error-exits-zero",
        &python(&[&succeeds]),
        &python(&[&fails, &neither]),
    );
    tells_apart(
        "script/error-on-stdout",
        &python(&[&fails]),
        &python(&[&succeeds, &neither]),
    );
}

#[test]
fn colour_is_one_note_a_file_unless_something_guards_it() {
    let faulty = [
        (".py", r"RED, END = '\033[31m', '\033[0m'"),
        (".sh", r"RED='\e[0;31m'"),
        (".ts", r"console.log(`\x1b[${code}mhello`);"),
        (".rs", r#"fn main() { print!("\u{1b}[1m"); }"#),
    ];
    let sound = [
        (".py", r"RED = '\033[31m' if sys.stdout.isatty() else ''"),
        (".sh", r#"[ -n "$NO_COLOR" ] || RED='\e[31m'"#),
        (".sh", r"[ -t 1 ] && RED='\e[31m'"),
        (".py", r"re.sub(r'\x1b\[[0-9;]*m', '', text)  # \033[0m"),
    ];
    tells_apart("script/unguarded-color", &faulty, &sound);
}

#[test]
fn a_bare_except_names_no_type() {
    let (faulty, sound) = (
        "try:\n    f()\nexcept:\n    pass",
        "try:\n    f()\nexcept OSError:  # except:\n    pass",
    );
    tells_apart("script/bare-except", &[(".py", faulty)], &[(".py", sound)]);
}

#[test]
fn only_a_script_that_the_skill_names_needs_help() {
    let findings = |name: &str, code| checked(&[(name.to_owned(), code)]).new_findings();
    assert_eq!(
        findings("run.py", "import sys\nf(sys.argv[1])"),
        ["note script/no-help skills/a/scripts/run.py:2"]
    );
    assert!(findings("un.py", "import sys\nf(sys.argv[1])").is_empty());
    assert!(findings("run.py", "import sys, argparse\nf(sys.argv[1])").is_empty());
    assert!(findings("run.py", "import sys\nif '--help' in sys.argv: usage()").is_empty());
}

#[test]
fn a_change_answers_only_for_the_prompt_that_it_adds_and_nothing_is_run() {
    let repo = Repo::new();
    let old = "open('ran', 'w')\ntry:\n    a = input('A: ')\nexcept:\n    pass\n";
    repo.write("skills/a/SKILL.md", skill("a", "Run run.py."))
        .write("skills/a/run.py", old)
        .commit();
    repo.write("skills/a/run.py", format!("é = input('B: ')\n{old}"));
    let run = repo.check_change();
    assert_eq!(
        run.new_findings(),
        ["warning script/interactive-prompt skills/a/run.py:1"]
    );
    assert_eq!(
        [&run.only(PROMPT)["column"], &run.only(PROMPT)["end_column"]],
        [5, 10]
    );
    assert_eq!((run.code, run.findings("existing").len()), (0, 1));
    assert!(!repo.root().join("ran").exists());

    repo.rename("skills/a/run.py", "skills/a/scripts/ask.py")
        .edit("skills/a/SKILL.md", "run.py", "scripts/ask.py");
    assert_eq!(repo.check_change().new_findings(), [""; 0]);
}

#[test]
fn a_wizard_gets_one_review_comment_which_counts_its_prompts() {
    let hub = Hub::new();
    hub.repo
        .write("skills/a/SKILL.md", skill("a", "Run wizard.py and ask.py."))
        .commit();
    hub.branch();
    let wizard: String = (0..20)
        .map(|step| format!("input('Step {step}: ')\n"))
        .collect();
    hub.repo
        .write("skills/a/wizard.py", wizard)
        .write("skills/a/ask.py", "input('Name: ')\n");
    hub.push();
    for _ in 0..2 {
        hub.pull_request().run(&["--no-upload-sarif"]).exits(0);
        let bodies: Vec<_> = hub
            .state()
            .inline
            .iter()
            .map(|comment| comment.body.clone())
            .collect();
        let prompts: Vec<_> = bodies.iter().filter(|body| body.contains(PROMPT)).collect();
        assert_eq!(prompts.len(), 2, "{bodies:#?}");
        assert!(
            prompts[1].contains("The file has 20 prompts."),
            "{bodies:#?}"
        );
    }
}

#[test]
fn a_script_that_the_parser_cannot_finish_is_a_gap() {
    for junk in [
        "${".repeat(300_000),
        format!("x = {}1{}", "(".repeat(600), ")".repeat(600)),
    ] {
        let gaps = checked(&[("junk.py".to_owned(), &format!("input()\n{junk}"))]).list("gaps");
        assert_eq!(
            [&gaps[0]["kind"], &gaps[0]["path"]],
            ["unparsed-script", "skills/a/scripts/junk.py"]
        );
    }
}
