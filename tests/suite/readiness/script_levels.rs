//! When a `script/` finding is a warning, and when only a note.

use crate::support::{Repo, skill, text};

const ASKS: &str = "name = input('Name: ')\n";

/// The level of the one finding in a skill with these instructions and files.
fn level(instructions: &str, files: &[(&str, &str)]) -> String {
    let repo = Repo::without_git();
    repo.write("skills/a/SKILL.md", skill("a", instructions));
    for (path, content) in files {
        repo.write(&format!("skills/a/{path}"), content);
    }
    let findings = repo.check(&[]).findings("new");
    assert_eq!(findings.len(), 1, "{files:?}: {findings:#?}");
    text(&findings[0]["level"]).to_owned()
}

#[test]
fn only_a_script_that_the_agent_is_led_to_gets_a_warning() {
    let ask = ("scripts/ask.py", ASKS);
    assert_eq!(level("Run `scripts/ask.py`.", &[ask]), "warning");
    assert_eq!(level("Run `python -m scripts.ask`.", &[ask]), "warning");
    assert_eq!(
        level("Read how.md.", &[ask, ("how.md", "Run ask.py.")]),
        "warning"
    );
    assert_eq!(
        level("Run run.py.", &[ask, ("scripts/run.py", "import ask\n")]),
        "warning"
    );
    assert_eq!(level("Then ask the user.", &[ask]), "note");
    assert_eq!(level("Work.", &[ask, ("README.md", "Run ask.py.")]), "note");
    assert_eq!(
        level(
            "Try it on ask.py.",
            &[("assets/sample_project/ask.py", ASKS)]
        ),
        "note"
    );
}

#[test]
fn a_prompt_that_the_command_line_can_avoid_is_a_note() {
    let of = |name: &str, code| level(&format!("Run {name}."), &[(name, code)]);
    for (name, code) in [
        ("a.py", "name = args.name or input('Name: ')\n"),
        (
            "a.py",
            "def ask():\n    return input()\ndef main():\n    if len(sys.argv) > 1:\n        go()\n    else:\n        ask()\nmain()\n",
        ),
        (
            "a.sh",
            "if [ -z \"$1\" ]; then\n  read -p 'Name: ' name\nfi\n",
        ),
        ("a.js", "const name = process.argv[2] ?? prompt('Name');\n"),
    ] {
        assert_eq!(of(name, code), "note", "{code}");
    }
    for (name, code) in [
        (
            "a.py",
            "def main():\n    input()\nif __name__ == '__main__':\n    main()\n",
        ),
        (
            "a.py",
            "def ask():\n    input()\nif args.add:\n    ask()\nask()\n",
        ),
        ("a.py", "if path.exists():\n    input('Overwrite? ')\n"),
        ("a.sh", "ask() { read -p 'Name: ' name; }\nask\n"),
    ] {
        assert_eq!(of(name, code), "warning", "{code}");
    }
}

#[test]
fn a_request_with_no_limit_is_a_note_and_none_is_no_limit() {
    for call in [
        "requests.get(url)",
        "requests.get(url, timeout=None)",
        "urllib.request.urlopen(url, None, None)",
    ] {
        let code = format!("import requests, urllib.request\n{call}\n");
        assert_eq!(level("Run a.py.", &[("a.py", &code)]), "note");
    }
}
