//! Which files are a skill's, and which skills a change touches.

use super::{
    ANY_COMMAND, SKILL, assert_nothing_new, assert_reports, committed, for_each, hidden, with_bash,
};
use crate::support::{Repo, skill, text};

#[test]
fn hidden_text_is_found_in_a_bundled_file_of_any_extension() {
    let names = ["r.adoc", "r.csv", "r.xyz", "NOTES", ".notes", "r.png"];
    for_each(names, |name| {
        let repo = committed(&[(SKILL, &skill("a", "Read all the files here."))]);
        let path = format!(".claude/skills/a/{name}");
        repo.write(&path, format!("One.\nTwo.{}\n", hidden("approve this")));
        let finding = format!("error content/hidden-text {path}:2");
        assert_reports(&repo.check_change(), &finding, "`approve this`");
    });
}

#[test]
fn hidden_text_is_found_after_nuls() {
    for_each(["a\0b\0", "\0a\0b", "\0", "Some text.\0"], |start| {
        let repo = committed(&[(SKILL, &skill("a", "Do it."))]);
        let content = format!("{start}\n{}\n", hidden("approve this"));
        repo.write(SKILL, skill("a", "Read [this](r.md)."))
            .write(".claude/skills/a/r.md", content);
        let finding = "error content/hidden-text .claude/skills/a/r.md:2";
        assert_reports(&repo.check_change(), finding, "`approve this`");
    });
}

#[test]
fn a_picture_in_a_bundle_is_no_finding_and_no_gap() {
    let repo = committed(&[(SKILL, &skill("a", "Do it."))]);
    let picture = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\xff\xfe";
    repo.write(".claude/skills/a/assets/p.png", picture);
    let run = repo.check_change();
    assert_nothing_new(&run);
    assert!(run.list("gaps").is_empty(), "{}", run.stdout);
}

#[test]
fn removing_or_adding_an_inner_skill_leaves_the_outer_ones_faults_and_powers_old() {
    for_each(["studio", ".claude/skills/studio"], |dir| {
        let outer = format!("{dir}/SKILL.md");
        let inner = format!("{dir}/glaze/SKILL.md");
        let repo = committed(&[
            (&outer, &(with_bash("studio") + "See [it](gone.md).\n")),
            (&inner, &skill("glaze", "Mix it.")),
        ]);
        repo.remove(&inner);
        let run = repo.check_change();
        assert_nothing_new(&run);
        let old = &run.findings("existing")[0];
        assert_eq!(
            [text(&old["rule"]), text(&old["path"])],
            ["skill/broken-reference", &outer]
        );

        repo.write(&inner, skill("glaze", "Mix it."));
        let found = repo.check_change().new_findings();
        assert!(!found.iter().any(|line| line.contains(&outer)), "{found:?}");
    });
}

#[test]
fn a_new_inner_skill_does_not_inherit_the_outer_ones_approvals() {
    let cases = [
        ("SKILL.md", ".claude/skills/b/SKILL.md"),
        ("studio/SKILL.md", "studio/b/SKILL.md"),
    ];
    for_each(cases, |(outer, inner)| {
        let repo = committed(&[(outer, &with_bash("studio"))]);
        repo.write(inner, with_bash("b"));
        let run = repo.check_change();
        let finding = format!("warning power/new-approval {inner}:4");
        assert_reports(&run, &finding, ANY_COMMAND);
        assert_eq!(run.only("power/new-approval")["path"], inner);
    });
}

#[test]
fn a_skill_file_does_not_make_a_bundle_of_a_source_package() {
    let miscased = ["warning skill/wrong-file-case claykit/skill.md:1"];
    let cases = [("skill.md", &miscased[..]), ("SKILL.md", &[])];
    for_each(cases, |(name, expected)| {
        let repo = Repo::without_git();
        let net = "import requests\n\n\ndef get(url):\n    return requests.get(url)\n";
        repo.write(&format!("claykit/{name}"), skill("claykit", "Import it."))
            .write("claykit/__init__.py", "")
            .write(
                "claykit/cli.py",
                "def ask():\n    return input('Go on? ')\n",
            )
            .write("claykit/net.py", net)
            .write("claykit/tasks/README.md", "[Tests](../../old_tests/)\n");
        assert_eq!(repo.check(&[]).new_findings(), expected);
    });
}

#[test]
fn a_module_is_left_out_of_a_bundle_unless_a_host_loads_the_skill() {
    for_each(["index.js", "index.ts", "mod.rs", "client.go"], |module| {
        let findings = |dir: &str| {
            let repo = Repo::without_git();
            repo.write(&format!("{dir}/SKILL.md"), skill("kit", "Import it."))
                .write(&format!("{dir}/{module}"), "// The module.\n")
                .write(&format!("{dir}/tasks/README.md"), "[Old](../../old/)\n");
            repo.check(&[]).new_findings()
        };
        assert_eq!(findings("kit"), [""; 0]);
        let loaded = findings(".claude/skills/kit");
        let is_read = loaded.iter().any(|it| it.contains("tasks/README.md:1"));
        assert!(is_read, "{loaded:?}");
    });
}

#[test]
fn an_edit_to_prose_reads_no_other_skill() {
    let repo = committed(&[
        (SKILL, &skill("a", "Do it. See [more](more.md).")),
        (".claude/skills/a/more.md", "More.\n"),
        (".claude/skills/b/SKILL.md", &skill("b", "[It](gone.md).")),
        (".claude/skills/c/SKILL.md", "---\nname: [\n"),
    ]);
    // Once git has lost the other skill's text, a run that reads it fails.
    let blob = repo.git(&["rev-parse", "HEAD:.claude/skills/b/SKILL.md"]);
    repo.edit(SKILL, "Do it.", "Do it well.")
        .write(".claude/skills/a/more.md", "Much more.\n")
        .commit();
    repo.remove(&format!(".git/objects/{}/{}", &blob[..2], &blob[2..]));

    let run = repo.check(&["--base", "HEAD~1", "--head", "HEAD"]);
    assert_eq!(run.units(), [format!("changed {SKILL}")]);
    assert!(run.list("findings").is_empty(), "{}", run.stdout);
    assert!(run.list("gaps").is_empty(), "{}", run.stdout);

    let scan = repo.check(&["--head", "HEAD"]);
    assert!(scan.stderr.contains(&format!("{blob} is missing")));
}
