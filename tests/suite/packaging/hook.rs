//! The pre-commit hooks.

use super::project;
use crate::support::{Repo, Run, skill};

#[test]
#[ignore = "needs pre-commit"]
fn the_hook_stops_a_commit_that_only_deletes_a_skills_script() {
    let hooks = Repo::new();
    hooks.write(
        ".pre-commit-hooks.yaml",
        std::fs::read(project(".pre-commit-hooks.yaml")).unwrap(),
    );
    let (address, revision) = (hooks.root().display(), hooks.commit());

    let repo = Repo::new();
    let config =
        format!("repos:\n- repo: {address}\n  rev: {revision}\n  hooks: [id: skillwire-system]\n");
    repo.write(".pre-commit-config.yaml", config)
        .write("skills/pdf/scripts/fill.py", "");
    repo.write(
        "skills/pdf/SKILL.md",
        skill("pdf", "Run [the filler](scripts/fill.py)."),
    )
    .commit();
    let installed = Run::of(repo.isolated("pre-commit").arg("install"));
    assert_eq!(installed.code, 0, "{installed:#?}");

    let path = super::path_with(env!("CARGO_BIN_EXE_skillwire"));
    let commit = || {
        Run::of(
            repo.isolated("git")
                .env("PATH", &path)
                .args(["commit", "--all", "-m", "Change"]),
        )
    };
    repo.edit("skills/pdf/SKILL.md", "Run", "First run");
    let harmless = commit();
    assert_eq!(harmless.code, 0, "{harmless:#?}");
    repo.remove("skills/pdf/scripts/fill.py");
    let breaking = commit();
    assert!(
        breaking.code == 1 && breaking.stderr.contains("--> skills/pdf/SKILL.md:5"),
        "{breaking:#?}"
    );
}
