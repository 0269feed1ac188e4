//! Skills that are mirrored for several hosts.

use super::*;
use crate::support::change::{GONE, NOTHING};

const RULE: &str = "release/diverged-copy";

/// Each of `names` is in each of `folders`, with a script.
fn mirrored(folders: &[&str], names: &[&str], more: Files<'_>) -> Repo {
    let repo = Repo::new();
    for folder in folders {
        for name in names {
            repo.write(
                &format!("{folder}/{name}/SKILL.md"),
                skill(name, "First.\n\nSecond."),
            );
            repo.write(
                &format!("{folder}/{name}/scripts/a.py"),
                format!("print('{name}')\n"),
            );
        }
    }
    for (path, content) in more {
        repo.write(path, content);
    }
    repo.commit();
    repo
}

#[test]
fn an_edit_is_repeated_in_each_copy_and_stands_on_its_line() {
    let copies = [
        ".claude/skills",
        "plugins/kiln/skills",
        "dist/cursor/.cursor/skills",
    ];
    let repo = mirrored(&[&copies[..], &["skills"]].concat(), &["a"], &[]);
    repo.edit("skills/a/SKILL.md", "Second.", "Last.").edit(
        "skills/a/scripts/a.py",
        "print",
        "exit",
    );
    repo.commit();
    assert_eq!(repo.check(&["--base", "HEAD~1"]).only(RULE)["line"], 7);
    repo.check(&["--base", "HEAD~1", "--fix"]);
    for folder in copies {
        for file in ["a/SKILL.md", "a/scripts/a.py"] {
            assert_eq!(
                repo.read(&format!("{folder}/{file}")),
                repo.read(&format!("skills/{file}"))
            );
        }
    }
}

#[test]
fn copies_that_are_edited_apart_are_one_finding_with_no_fix() {
    let repo = mirrored(&["skills", ".claude/skills"], &["a"], &[]);
    repo.edit("skills/a/SKILL.md", "First", "One").edit(
        ".claude/skills/a/SKILL.md",
        "Second",
        "Two",
    );
    assert!(repo.check_change().only(RULE)["fix"].is_null());
}

#[test]
fn the_same_edit_in_each_hosts_own_words_is_no_slip() {
    let repo = mirrored(&[".agents/skills", ".claude/skills"], &["a"], &[]);
    repo.edit(".agents/skills/a/SKILL.md", "First", "Read AGENTS.md")
        .edit(".claude/skills/a/SKILL.md", "First", "Read CLAUDE.md");
    assert_eq!(levels(RULE, &repo), NOTHING);
}

#[test]
fn a_new_file_or_skill_is_missed_where_all_were_copied() {
    let both = || mirrored(&["skills", ".claude/skills"], &["a", "b"], &[]);
    assert_eq!(
        levels(RULE, both().write("skills/a/notes.md", "Notes.\n")),
        ["warning"]
    );
    assert_eq!(
        levels(RULE, both().write("skills/c/SKILL.md", skill("c", "Go."))),
        ["warning"]
    );
    assert_eq!(levels(RULE, both().remove("skills/b")), ["warning"]);
    assert_eq!(levels(RULE, both().remove("skills")), NOTHING);
    assert_eq!(
        levels(
            RULE,
            both().write("skills/a/agents/openai.yaml", "policy: {}\n")
        ),
        NOTHING
    );
    let some = mirrored(
        &["skills", ".claude/skills"],
        &["a", "b"],
        &[("skills/d/SKILL.md", &skill("d", "Go."))],
    );
    assert_eq!(
        levels(RULE, some.write("skills/c/SKILL.md", skill("c", "Go."))),
        NOTHING
    );
}

#[test]
fn what_was_no_kept_copy_may_differ() {
    let edit = |repo: Repo| levels(RULE, repo.edit("skills/a/SKILL.md", "First", "One"));
    let (folders, other) = (["skills", ".claude/skills"], skill("a", "Another way."));
    assert_eq!(edit(mirrored(&folders, &["a"], &[])), ["warning"]);
    assert_eq!(
        edit(mirrored(
            &folders,
            &["a"],
            &[(".claude/skills/a/SKILL.md", &other)]
        )),
        NOTHING
    );
    assert_eq!(
        edit(mirrored(
            &[
                "skills",
                "examples/skills",
                "v1/skills",
                "archive/skills",
                "tests/skills"
            ],
            &["a"],
            &[]
        )),
        NOTHING
    );
    let drifted = [
        ".claude/skills/b/SKILL.md",
        ".claude/skills/c/SKILL.md",
        ".claude/skills/d/SKILL.md",
    ]
    .map(|path| (path, &*other));
    assert_eq!(
        edit(mirrored(&folders, &["a", "b", "c", "d"], &drifted)),
        NOTHING
    );
    assert_eq!(
        edit(mirrored(
            &folders,
            &["a"],
            &[(WORKFLOW, &bot("push", "cp -r skills/. .claude/skills"))]
        )),
        NOTHING
    );

    let adding =
        bot("push", "git add $PATHS").replace("jobs:", "env: {PATHS: .claude .cursor}\njobs:");
    assert_eq!(
        edit(mirrored(&folders, &["a"], &[(WORKFLOW, &adding)])),
        NOTHING
    );

    let first = skill("a", "First.");
    let base = [
        ("skills/a/SKILL.md", &*first),
        (".claude/skills/a/SKILL.md", &first),
    ];
    assert_eq!(
        levels(
            RULE,
            &changed(&base, &[("skills/a/SKILL.md", &other), (".claude", GONE)])
        ),
        NOTHING
    );
}

#[test]
fn an_edit_to_one_skill_reads_its_manifests_and_its_copy_and_no_other_skill() {
    let (listing, version) = (marketplace(&[entry("docs")]), manifest("1.0.0"));
    let repo = mirrored(
        &["plugins/docs/skills", ".agents/skills"],
        &["pdf", "b", "c"],
        &[(MARKETPLACE, &listing), (MANIFEST, &version)],
    );
    repo.edit(PDF, "First", "One").commit();
    // A run that reads a missing object ends with exit code 3.
    for file in [
        "b/SKILL.md",
        "b/scripts/a.py",
        "c/SKILL.md",
        "c/scripts/a.py",
    ] {
        let id = repo.git(&["rev-parse", &format!("HEAD:.agents/skills/{file}")]);
        repo.remove(&format!(".git/objects/{}/{}", &id[..2], &id[2..]));
    }
    let run = repo.check(&["--base", "HEAD~1", "--head", "HEAD"]);
    assert_eq!(
        (run.code, run.units(), run.list("gaps")),
        (0, vec![format!("changed {PDF}")], vec![])
    );
    assert_eq!(said("release/", &run).len(), 2);
    assert_eq!(repo.check(&["--head", "HEAD"]).code, 3);
}

#[test]
fn an_edit_to_another_plugin_is_only_suggested() {
    let manifests = [
        (MANIFEST, r#"{"name": "docs"}"#),
        (
            "plugins/ops/.claude-plugin/plugin.json",
            r#"{"name": "ops"}"#,
        ),
    ];
    let repo = mirrored(
        &["plugins/docs/skills", "plugins/ops/skills"],
        &["pdf"],
        &manifests,
    );
    let mended = suggested(
        RULE,
        repo.edit(PDF, "First", "One"),
        "plugins/ops/skills/pdf/SKILL.md",
    );
    assert_eq!(mended, repo.read(PDF));
}
