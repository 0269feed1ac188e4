//! Package scripts, and the targets of Make and just.

use super::*;

const BASE: Files<'_> = &[(
    "package.json",
    "{\"scripts\": {\n  \"check:all\": \"tsc\",\n  \"test\": \"vitest\"\n}}\n",
)];
const REMOVED: Files<'_> = &[("package.json", "{\"scripts\": {\"test\": \"vitest\"}}\n")];

#[test]
fn the_runner_and_the_task_must_stand_together_in_code() {
    let stale = [
        "`npm run check:all`",
        "`CI=1 pnpm check:all`",
        "```sh\n$ yarn install && yarn run -s check:all\n```",
        "`bun run check:all`",
    ];
    let sound = [
        "Run npm run check:all.",
        "`check:all`",
        "`npm run check:all --if-present`",
        "`make check:all`",
        "```json\nnpm run check:all\n```",
    ];
    assert_told_apart("AGENTS.md", &stale, &sound, BASE, REMOVED);
    assert_told_apart("skills/a/SKILL.md", &[], &stale[..1], BASE, REMOVED);
}

#[test]
fn in_a_workspace_only_a_command_that_surely_runs_at_the_root_is_stale() {
    let base = [BASE[0], ("web/package.json", BASE[0].1)];
    let sound = [
        "`cd web && npm run check:all`",
        "`pnpm --filter web check:all`",
        "`pnpm -C web run check:all`",
        "`pnpm -r check:all`",
        "Run from `web/`:\n\n```sh\nnpm run check:all\n```",
    ];
    assert_told_apart(
        "AGENTS.md",
        &["`npm run check:all`"],
        &sound,
        &base,
        REMOVED,
    );
    assert_told_apart(
        "web/AGENTS.md",
        &[],
        &["`npm run check:all`"],
        &base,
        REMOVED,
    );
    assert_told_apart(
        "AGENTS.md",
        &[],
        &["`npm run check:all`"],
        &base,
        &[("web/package.json", REMOVED[0].1)],
    );
    assert_told_apart(
        "AGENTS.md",
        &sound,
        &[],
        &base[1..],
        &[("web/package.json", REMOVED[0].1)],
    );
}

#[test]
fn a_program_of_that_name_or_a_broken_manifest_leaves_it_unsaid() {
    let base = [("package.json", r#"{"scripts": {"eslint": "eslint ."}}"#)];
    let head = [(
        "package.json",
        r#"{"devDependencies": {"eslint": "9.0.0"}}"#,
    )];
    assert_told_apart(
        "AGENTS.md",
        &["`npm run eslint`"],
        &["`pnpm eslint`"],
        &base,
        &head,
    );
    assert_told_apart(
        "AGENTS.md",
        &[],
        &["`npm run eslint`"],
        &base,
        &[("package.json", "{")],
    );
}

#[test]
fn a_renamed_script_is_fixed_and_gets_its_run() {
    let repo = changed(
        &[BASE[0], ("AGENTS.md", "Run `npm test`.\n")],
        &[("package.json", &BASE[0].1.replace("\"test\"", "\"unit\""))],
    );
    assert_eq!(
        repo.check_change().new_findings(),
        ["warning stale/task package.json:3"]
    );
    assert_eq!(fixed(&repo, "AGENTS.md"), "Run `npm run unit`.\n");
}

#[test]
fn make_and_just_are_read_with_their_other_ways_of_declaring() {
    let is_stale = |command: &str, file: &str, head: &str| {
        goes_stale(
            ("AGENTS.md", &format!("Run `{command}`.\n")),
            &[(file, "A := b\nlint-all:\n\truff .\n")],
            &[(file, head)],
        )
    };
    assert!(is_stale(
        "make -j4 clean lint-all",
        "Makefile",
        ".PHONY: lint-all\nclean:\n"
    ));
    assert!(!is_stale(
        "make lint-all",
        "Makefile",
        "lint-%:\n\truff $*\n"
    ));
    assert!(!is_stale(
        "make lint-all",
        "Makefile",
        "JOBS = lint-all\n$(JOBS):\n\truff .\n"
    ));
    assert!(is_stale(
        "just lint-all src",
        "justfile",
        "lint:\n  ruff .\n"
    ));
    assert!(!is_stale(
        "just lint-all",
        "justfile",
        "alias lint-all := lint\nlint:\n  ruff .\n"
    ));
    assert!(!is_stale(
        "just lint-all",
        "justfile",
        "@lint-all dir=\".\":\n  ruff .\n"
    ));
}

#[test]
fn a_script_that_takes_a_commands_name_gets_its_run() {
    let repo = changed(
        &[BASE[0], ("AGENTS.md", "Run `pnpm check:all`.\n")],
        &[("package.json", &BASE[0].1.replace("check:all", "update"))],
    );
    repo.commit();
    assert_eq!(fixed(&repo, "AGENTS.md"), "Run `pnpm run update`.\n");
}

#[test]
fn one_stretch_of_deleted_lines_is_one_finding() {
    let base = [
        BASE[0],
        ("AGENTS.md", "Run `npm test`.\nRun `npm run check:all`.\n"),
    ];
    assert_eq!(
        said(&base, &[("package.json", "{\"scripts\": {\n}}\n")]).len(),
        1
    );
}
