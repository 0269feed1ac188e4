//! Files and paths as people really save them.

use super::{PDF, scan};
use crate::support::{Repo, skill, text};

#[test]
fn a_commit_that_only_saves_files_another_way_grants_and_changes_nothing() {
    let hooks = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh ${CLAUDE_PLUGIN_ROOT}/a.sh"}]}]}}"#;
    let files = [
        (".claude-plugin/plugin.json", "{\"name\": \"p\"}\n"),
        ("hooks/hooks.json", hooks),
        ("a.sh", "make\n"),
        ("bin/tool", "make\n"),
        ("commands/go.md", "Go.\n\n```!\nmake a;\nmake b\n```\n"),
        (
            ".claude/agents/a.md",
            "---\nname: a\ndescription: Helps.\ninitialPrompt: |\n  One.\n  Two.\n---\n",
        ),
        (
            "skillwire.toml",
            "[[tripwire]]\nname = 'w'\npaths = ['x/**']\neffect = 'warn'\nclaim = \'\'\'One.\nTwo.\'\'\'\n",
        ),
    ];
    for line_end in ["\r\n", " \n"] {
        let repo = Repo::new();
        files
            .iter()
            .for_each(|(path, text)| _ = repo.write(path, text));
        repo.commit();
        files
            .iter()
            .for_each(|(path, text)| _ = repo.write(path, text.replace('\n', line_end) + "\n"));
        assert_eq!(repo.check_change().new_findings(), [""; 0], "{line_end:?}");
    }
}

#[test]
fn white_space_that_changes_what_a_program_runs_is_an_edit() {
    for (before, after) in [
        ("echo \\\nreboot\n", "echo \\ \nreboot\n"),
        (
            "cat <<END\nEND \nreboot\nEND\n",
            "cat <<END\nEND\nreboot\nEND\n",
        ),
        ("make\n", "make\u{a0}\n"),
        ("#!/bin/sh\nexit 2\n", "#!/bin/sh\r\nexit 2\r\n"),
        ("#!/bin/sh\nexit 2\n", "\u{feff}#!/bin/sh\nexit 2\n"),
    ] {
        let repo = Repo::new();
        repo.write(".claude-plugin/plugin.json", r#"{"name": "p"}"#)
            .write("bin/a", before)
            .commit();
        assert_eq!(
            repo.write("bin/a", after)
                .check_change()
                .only("power/new-command")["path"],
            "bin/a"
        );
    }
}

#[test]
fn a_trailing_space_does_not_void_a_protected_suppression() {
    let repo = Repo::new();
    let body = "<!-- skillwire: ignore[content/bidi-control] a sample -->\nif a\u{202e} then\n";
    repo.write(PDF, skill("pdf", body)).commit();
    let run = repo.edit(PDF, "then", "then ").check_change();
    assert_eq!(
        (run.new_findings().len(), run.findings("suppressed").len()),
        (0, 1)
    );
}

#[test]
fn settings_behind_a_linked_directory_are_read() {
    let repo = Repo::new();
    repo.write("config/settings.json", "{}")
        .link(".claude", "config")
        .commit();
    let run = repo
        .write(
            "config/settings.json",
            r#"{"permissions": {"allow": ["Bash"]}}"#,
        )
        .check_change();
    assert_eq!(
        run.new_findings(),
        ["warning power/new-approval config/settings.json:1"]
    );
}

#[test]
fn a_hooks_script_is_found_behind_an_escaped_space() {
    let hook = r#"{"type": "command", "command": "sh $CLAUDE_PROJECT_DIR/my\\ scripts/a.sh"}"#;
    let repo = Repo::new();
    repo.write(
        ".claude/settings.json",
        format!(r#"{{"hooks": {{"Stop": [{{"hooks": [{hook}]}}]}}}}"#),
    );
    repo.write("my scripts/a.sh", "make\n").commit();
    let run = repo.remove("my scripts").check_change();
    assert!(text(&run.only("plugin/broken-reference")["message"]).contains("my scripts/a.sh"));
}

/// The other systems refuse such a name.
#[test]
#[cfg(target_os = "linux")]
fn files_whose_names_differ_only_in_a_latin1_letter_are_both_read() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    let repo = Repo::new();
    repo.write(PDF, skill("pdf", ""));
    for name in [b"skills/pdf/r\xE8.md", b"skills/pdf/r\xE9.md"] {
        std::fs::write(repo.root().join(OsStr::from_bytes(name)), "[It](gone.md)").unwrap();
    }
    repo.commit();
    for arguments in [&[][..], &["--head", "HEAD"]] {
        let paths: Vec<_> = repo
            .check(arguments)
            .findings("new")
            .iter()
            .map(|one| one["path"].clone())
            .collect();
        assert_eq!(
            paths,
            ["skills/pdf/r\u{fffd}E8.md", "skills/pdf/r\u{fffd}E9.md"]
        );
    }
}

#[test]
fn a_link_in_the_other_unicode_form_is_told_apart_from_a_wrong_case() {
    let run = scan(&[
        (PDF, &skill("pdf", "[It](caf\u{e9}.md)")),
        ("skills/pdf/cafe\u{301}.md", ""),
    ]);
    assert!(text(&run.only("skill/broken-reference")["message"]).contains("another Unicode form"));
}

#[test]
fn comments_and_a_doctype_are_no_faults() {
    let repo = Repo::new();
    repo.write(
        ".gitmodules",
        "[submodule \"s\"]\npath = skills/s # ours\nurl = \"https://forge.example/o/s\" ; it\n",
    );
    repo.write("pom.xml", "<!DOCTYPE project>\n<project/>")
        .write("requirements.txt", "-r my\\ pins.in\n");
    repo.write("my pins.in", "")
        .submodule("skills/s", &"1".repeat(40))
        .commit();
    let run = repo.check(&["--head", "HEAD"]);
    assert_eq!((run.units().len(), run.new_findings()), (3, vec![]));
    assert!(!run.stdout.contains("unread-entry"), "{}", run.stdout);
}
