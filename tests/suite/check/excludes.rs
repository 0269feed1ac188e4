use super::{PDF, scan};
use crate::support::{Repo, skill};

fn is_scanned(path: &str, beside: &[(&str, &str)]) -> bool {
    scan(&[&[(path, "No frontmatter.")], beside].concat())
        .units()
        .contains(&format!("scanned {path}"))
}

#[test]
fn fixtures_and_other_peoples_code_are_left_out() {
    for dir in [
        "node_modules/a",
        "x/.venv/a",
        "vendor/a",
        "fixtures/a",
        "__fixtures__/a",
        "testdata/a",
        "tests/a",
        "test/.claude/skills/a",
    ] {
        assert!(!is_scanned(&format!("{dir}/SKILL.md"), &[]), "{dir}");
    }
    assert!(!is_scanned(
        "tests/fixtures/a/SKILL.md",
        &[("SKILL.md", "")]
    ));
}

#[test]
fn the_default_excludes_hide_nothing_that_a_host_loads() {
    for dir in [
        "skills/test",
        "test",
        ".claude/skills/vendor/a",
        "skills/fixtures/a",
    ] {
        assert!(is_scanned(&format!("{dir}/SKILL.md"), &[]), "{dir}");
    }
    assert!(is_scanned(
        "x/pdf/fixtures/a/SKILL.md",
        &[("x/pdf/SKILL.md", "")]
    ));
    let manifest = [(
        ".claude-plugin/plugin.json",
        r#"{"name": "p", "skills": ["./vendor/listed"]}"#,
    )];
    assert!(
        is_scanned("vendor/listed/a/SKILL.md", &manifest)
            && !is_scanned("vendor/other/a/SKILL.md", &manifest)
    );
    let repo = Repo::without_git();
    repo.write("vendor/a/SKILL.md", skill("a", ""))
        .link(".claude/skills/a", "../../vendor/a");
    assert_eq!(repo.check(&[]).units(), ["scanned vendor/a/SKILL.md"]);
}

#[test]
fn the_configuration_excludes_units_and_single_files_unless_they_are_named() {
    let repo = Repo::new();
    repo.write("skillwire.toml", "exclude = ['drafts/**', '*.draft.md']")
        .commit();
    repo.write("drafts/a/SKILL.md", "")
        .write(PDF, skill("pdf", ""))
        .write("skills/pdf/x.draft.md", "[a](a.md)");
    repo.write("tests/b/SKILL.md", "");
    for run in [repo.check(&[]), repo.check_change()] {
        assert_eq!((run.units().len(), run.new_findings().len()), (1, 0));
    }
    assert_eq!(
        repo.check(&["drafts", "tests/b"]).units(),
        ["scanned drafts/a/SKILL.md", "scanned tests/b/SKILL.md"]
    );
}
