use super::{COLON, PDF};
use crate::support::{Repo, skill};

#[test]
fn each_fix_clears_its_finding_and_keeps_every_other_byte() {
    for (before, after) in [
        (
            "---\nname: pdf\ndescription: Use when: due  \n---\nx",
            "---\nname: pdf\ndescription: \"Use when: due\"  \n---\nx",
        ),
        (
            "---\nname: pdf\ndescription: Say \"é\": a\n  b\n---\n",
            "---\nname: pdf\ndescription: 'Say \"é\": a\n  b'\n---\n",
        ),
        (
            "---\nname: pdf\ndescription: Form #1, C:\\x\n---\n",
            "---\nname: pdf\ndescription: 'Form #1, C:\\x'\n---\n",
        ),
        (
            "---\nname: pdf\ndescription: a\npaths: **/*.pdf\n---\n",
            "---\nname: pdf\ndescription: a\npaths: \"**/*.pdf\"\n---\n",
        ),
        (
            "\u{feff}\n--- \ndescription: a: b\n---\n",
            "---\nname: pdf\ndescription: \"a: b\"\n---\n",
        ),
        (
            "<!-- a\nb -->\n\n---\nname: pdf\ndescription: a\n---",
            "---\nname: pdf\ndescription: a\n---\n<!-- a\nb -->",
        ),
        (
            "---\nname:pdf\ndescription:\u{a0}a\n---\n",
            "---\nname: pdf\ndescription: a\n---\n",
        ),
        (
            "---\nname: pdf\ndescription: a\nallowed-tools: Bash(a: *) # only a\n---\n",
            "---\nname: pdf\ndescription: a\nallowed-tools: \"Bash(a: *)\" # only a\n---\n",
        ),
        (
            "---\nname: pdf\ndescription: a: b.  # short\n---\n",
            "---\nname: pdf\ndescription: \"a: b.\"  # short\n---\n",
        ),
        (
            "---\nName: PDF\ndescription: a\n---\n",
            "---\nname: pdf\ndescription: a\n---\n",
        ),
        (
            "---\nname:\ndescription: a\n---\n",
            "---\nname: pdf\ndescription: a\n---\n",
        ),
        (
            "---\nname: ''\ndescription: a\n---\n",
            "---\nname: pdf\ndescription: a\n---\n",
        ),
        (
            &skill("pdf", "[Refs/a.md](Refs/A.md#x) `refs/A.MD`"),
            &skill("pdf", "[Refs/a.md](refs/a.md#x) `refs/a.md`"),
        ),
    ] {
        for line_end in ["\n", "\r\n"] {
            let repo = Repo::without_git();
            repo.write(PDF, before.replace('\n', line_end))
                .write("skills/pdf/refs/a.md", "");
            assert_eq!(repo.check(&["--fix"]).new_findings(), [""; 0], "{before}");
            assert_eq!(repo.read(PDF), after.replace('\n', line_end));
        }
    }
}

#[test]
fn a_dry_run_shows_the_edit_and_writes_nothing() {
    let repo = Repo::without_git();
    let run = repo.write(PDF, COLON).run(&["check", "--fix", "--dry-run"]);
    assert!(run.stdout.contains("@@ -3,1 +3,1 @@\n-description: Use when: a form is due.\n+description: \"Use when: a form is due.\"\n"));
    assert_eq!((run.code, repo.read(PDF)), (1, COLON.to_owned()));
    assert_eq!(repo.check(&["--fix", "--dry-run"]).findings("new").len(), 1);
}

#[test]
fn a_miscased_entry_file_is_renamed_and_mended_in_one_run() {
    let repo = Repo::new();
    repo.commit();
    repo.write("skills/pdf/skill.md", COLON);
    assert_eq!(
        repo.check(&["--fix", "--base", "HEAD"]).new_findings(),
        [""; 0]
    );
    assert!(
        repo.read(PDF).contains("\"Use when: ")
            && !repo.root().join("skills/pdf/skill.md").exists()
    );
}

#[test]
fn a_fix_that_needs_judgement_or_belongs_to_an_old_fault_is_not_applied() {
    let repo = Repo::new();
    repo.write(PDF, COLON).commit();
    let edited = COLON.replace("name: pdf", "name: forms");
    let run = repo.write(PDF, &edited).check(&["--fix", "--base", "HEAD"]);
    assert_eq!(
        (
            &run.only("skill/name-mismatch")["fix"]["safe"],
            repo.read(PDF)
        ),
        (&false.into(), edited)
    );
}

#[test]
fn a_fix_that_would_add_a_finding_is_left_and_the_others_go_ahead() {
    let repo = Repo::without_git();
    repo.write("skills/a/pdf/SKILL.md", skill("pdf", ""))
        .write("skills/b/pdf/SKILL.md", COLON.replace("pdf", "PDF"));
    let run = repo.check(&["--fix"]);
    assert_eq!(
        run.new_findings(),
        ["warning skill/invalid-name skills/b/pdf/SKILL.md:2"]
    );
    assert!(
        run.stderr.contains("would add a finding of skill/"),
        "{}",
        run.stderr
    );
    assert_eq!(run.only("skill/invalid-name")["fix"]["safe"], false);
}

#[test]
fn the_path_of_a_hook_follows_its_renamed_script() {
    let repo = Repo::new();
    let hook = r#"{"type": "command", "command": "$CLAUDE_PROJECT_DIR/.claude/hooks/guard.sh"}"#;
    repo.program(".claude/hooks/guard.sh", "#!/bin/sh\necho checked\n")
        .write(
            ".claude/settings.json",
            format!(r#"{{"hooks": {{"PreToolUse": [{{"hooks": [{hook}]}}]}}}}"#),
        )
        .commit();
    repo.rename(".claude/hooks/guard.sh", ".claude/hooks/check.sh");
    let run = repo.check(&["--base", "HEAD", "--fix"]);
    assert_eq!(
        run.new_findings(),
        ["note power/new-hook .claude/settings.json:1"]
    );
    assert!(repo.read(".claude/settings.json").contains("check.sh"));
}

#[test]
#[cfg(unix)]
fn a_fix_keeps_the_encoding_the_mode_and_the_link() {
    use std::os::unix::fs::PermissionsExt;
    let utf16 = |text: &str| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let repo = Repo::without_git();
    let target = repo
        .write("docs/pdf.md", utf16(COLON))
        .link(PDF, "../../docs/pdf.md")
        .root()
        .join("docs/pdf.md");
    std::fs::set_permissions(&target, std::fs::Permissions::from_mode(0o750)).unwrap();
    assert_eq!(
        repo.check(&["--fix"]).new_findings(),
        ["error skill/not-utf8 docs/pdf.md:1"]
    );
    assert_eq!(
        std::fs::read(&target).unwrap(),
        utf16(&COLON.replace("Use when: a form is due.", "\"Use when: a form is due.\""))
    );
    assert_eq!(
        target.metadata().unwrap().permissions().mode() & 0o777,
        0o750
    );
    assert!(repo.root().join(PDF).is_symlink());
}

#[test]
fn the_command_that_a_report_names_clears_its_findings_and_no_others() {
    for (selection, command) in [
        (&["--base", "main"][..], "--fix --base main"),
        (&["--staged"], "--fix --base HEAD"),
        (
            &["--base", "main", "--config", "ci.toml", "skills/pdf"],
            "--fix --base main --config ci.toml skills/pdf",
        ),
    ] {
        let (repo, old) = (Repo::new(), "skills/old/SKILL.md");
        repo.write(old, COLON)
            .write("ci.toml", "")
            .write(PDF, skill("pdf", "Read [it](references/a.md)."));
        repo.write("skills/pdf/references/a.md", "A guide.\n")
            .commit();
        repo.rename("skills/pdf/references/a.md", "skills/pdf/references/b.md")
            .git(&["add", "-A"]);
        let said = repo.run(&[&["check"], selection].concat()).stdout;
        assert!(
            said.contains(&format!("`skillwire check {command}` clears 1 finding.")),
            "{said}"
        );
        assert_eq!(repo.check(&command.split(' ').collect::<Vec<_>>()).code, 0);
        assert!(repo.read(PDF).contains("references/b.md") && repo.read(old) == COLON);
    }
}

#[test]
fn a_command_that_cannot_be_quoted_whole_is_not_shown() {
    let repo = Repo::new();
    let said = repo
        .write("a`b/pdf/SKILL.md", COLON)
        .run(&["check", "a`b"])
        .stdout;
    assert!(
        said.contains("The same check with `--fix` clears 1 finding."),
        "{said}"
    );
}

#[test]
fn a_rename_never_replaces_a_file_that_git_ignores() {
    let repo = Repo::new();
    repo.write("skills/pdf/skill.md", skill("pdf", ""))
        .write(PDF, "A draft.")
        .write(".gitignore", "SKILL.md\n");
    let run = repo.run(&["check", "--fix"]);
    assert!(
        run.code == 3 && run.stderr.contains("a file of that name exists"),
        "{run:#?}"
    );
    assert_eq!(
        (repo.read(PDF), repo.read("skills/pdf/skill.md")),
        ("A draft.".into(), skill("pdf", ""))
    );
}

#[test]
fn a_run_that_is_killed_while_it_writes_leaves_the_file_whole_and_nothing_beside_it() {
    let (repo, long) = (Repo::new(), COLON.to_owned() + &"More.\n".repeat(9000));
    repo.write(PDF, &long).commit();
    let run = repo.run_with_small_files(&["check", "--fix"]);
    assert_eq!(
        (run.code(), repo.git(&["status", "--porcelain"])),
        (None, String::new())
    );
}
