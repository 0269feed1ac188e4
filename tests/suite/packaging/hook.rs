//! The pre-commit hooks.

use std::process::Command;

use super::project;
use crate::support::{Repo, Run, skill};

/// Makes three commits under the hook that `config` names. `prepare` gives each program its environment.
fn commit_under(config: &str, prepare: impl Fn(&mut Command)) {
    let repo = Repo::new();
    repo.write(".pre-commit-config.yaml", config)
        .write(".claude/settings.json", "{}")
        .write("skills/pdf/scripts/fill.py", "")
        .write(
            "skills/pdf/SKILL.md",
            skill("pdf", "Run [the filler](scripts/fill.py)."),
        )
        .commit();
    let run = |program: &str, args: &[&str]| {
        let mut command = repo.isolated(program);
        prepare(&mut command);
        Run::of(command.args(args))
    };
    let installed = run("pre-commit", &["install"]);
    assert_eq!(installed.code, 0, "{installed:#?}");
    let commit = || run("git", &["commit", "--all", "-m", "Change"]);

    repo.edit("skills/pdf/SKILL.md", "Run", "First run");
    let harmless = commit();
    assert_eq!(harmless.code, 0, "{harmless:#?}");

    repo.write(
        ".claude/settings.json",
        r#"{"permissions": {"defaultMode": "bypassPermissions"}}"#,
    );
    let gain = commit();
    assert!(
        gain.code == 0 && gain.stderr.contains("warning[power/"),
        "{gain:#?}"
    );

    repo.remove("skills/pdf/scripts/fill.py");
    let breaking = commit();
    assert!(
        breaking.code == 1 && breaking.stderr.contains("--> skills/pdf/SKILL.md:5"),
        "{breaking:#?}"
    );
}

#[test]
#[ignore = "needs pre-commit"]
fn the_hook_shows_a_gain_and_stops_a_commit_that_only_deletes_a_skills_script() {
    let hooks = Repo::new();
    hooks.write(
        ".pre-commit-hooks.yaml",
        std::fs::read(project(".pre-commit-hooks.yaml")).unwrap(),
    );
    let (address, revision) = (hooks.root().display(), hooks.commit());
    let config =
        format!("repos:\n- repo: {address}\n  rev: {revision}\n  hooks: [id: skillwire-system]\n");
    let path = super::path_with(env!("CARGO_BIN_EXE_skillwire"));
    commit_under(&config, |command| {
        command.env("PATH", &path);
    });
}

/// `.ci/ship` runs this with the wheel that it built. No Rust toolchain is in the scratch home.
#[test]
#[ignore = "needs pre-commit, and a wheel in SKILLWIRE_TEST_WHEEL"]
fn the_manuals_hook_does_the_same_from_a_wheel() {
    let wheel = std::env::var("SKILLWIRE_TEST_WHEEL").unwrap();
    let mut blocks = include_str!("../../../docs/install.md").split("```");
    let config = blocks.find(|block| block.contains("repo: local")).unwrap();
    let config = config.trim_start_matches("yaml").replace("WHEEL", &wheel);
    commit_under(&config, |command| {
        // pre-commit builds an empty package first, which must not ask an index for setuptools.
        command.envs([
            ("PIP_NO_INDEX", "1"),
            ("PIP_NO_BUILD_ISOLATION", "0"),
            ("VIRTUALENV_SETUPTOOLS", "bundle"),
        ]);
    });
}
