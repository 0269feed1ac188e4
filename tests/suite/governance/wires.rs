//! Wires in `skillwire.toml`, and the changes that cross or edit them.

use std::fs;

use serde_json::json;

use super::{CHANGED, CONFIG, CROSSED, assert_says, crossings, governed, wire};
use crate::support::Repo;
use crate::support::platform;

const EVERY_TABLE: &str = r#"exclude = ["drafts/**"]            # gitignore syntax, beside the defaults
hosts = ["claude-code", "codex"]   # default: inferred from where the files live
[rules]
"script/*" = "off"                 # off, note, warning or error
[[ignore]]
rule = "skill/name-mismatch"
path = "skills/legacy/**"
reason = "published under this name"
[brain-first]
enabled = true
[[tripwire]]
name = "deploy-frozen"
paths = ["skills/deploy/**"]
effect = "deny"
claim = "The deploy skill changes only through the release team."
"#;

#[test]
fn a_crossed_wire_is_one_finding_at_the_first_changed_line() {
    let repo = governed(EVERY_TABLE);
    repo.write("skills/deploy/a.txt", "one\ntwo\n").commit();
    repo.write("skills/deploy/a.txt", "one\nhunter2\n")
        .write("skills/deploy/b.txt", "")
        .write("c.txt", "");
    let run = repo.check_change();
    assert_eq!(
        (run.code, run.new_findings()),
        (1, vec![format!("error {CROSSED} skills/deploy/a.txt:2")])
    );
    let finding = run.only(CROSSED);
    assert_eq!(
        finding["data"]["files"],
        json!(["skills/deploy/a.txt", "skills/deploy/b.txt"])
    );
    assert_says(
        &finding["message"],
        "`deploy-frozen` declares `deny` for `skills/deploy/**`",
    );
    assert_says(&finding["message"], "only through the release team");
    assert_says(&finding["help"], "is from `skillwire.toml:12`");
    assert_says(&finding["help"], "does not enforce it");
    for format in ["text", "sarif"] {
        let shown = repo
            .run(&["check", "--base", "HEAD~1", "--format", format])
            .stdout;
        assert!(
            shown.contains("deploy-frozen") && !shown.contains("hunter2"),
            "{shown}"
        );
    }
}

#[test]
fn a_wire_that_is_not_crossed_is_silent() {
    let repo = governed(&wire("a", "deploy/**", "deny"));
    for run in [
        repo.write("deployed/a", "").check_change(),
        repo.write("deploy/a", "").check(&[]),
    ] {
        assert_eq!(
            [run.list("findings"), run.list("gaps"), run.list("sources")]
                .concat()
                .len(),
            0
        );
    }
}

#[test]
fn the_effect_gives_the_level_and_no_wire_is_dropped() {
    let effects = [
        "deny",
        "Deny",
        "warn",
        "throttle",
        "escalate",
        "require-approval",
        "record",
        "allow",
        "",
    ];
    let repo = governed(
        &effects
            .map(|effect| wire(&format!("<{effect}>"), "a", effect))
            .concat(),
    );
    let run = repo.write("a", "").check_change();
    let warnings = [
        "",
        "Deny",
        "escalate",
        "require-approval",
        "throttle",
        "warn",
    ]
    .map(|it| format!("warning <{it}>"));
    let others = ["error <deny>", "note <allow>", "note <record>"].map(str::to_owned);
    assert_eq!(crossings(&run), [&others[..], &warnings].concat());
    for words in [
        "the unknown effect `Deny`",
        "defect: it declares no effect",
        "`throttle` with no backoff formula",
    ] {
        assert_eq!(
            run.findings("new")
                .iter()
                .filter(|it| it["message"].to_string().contains(words))
                .count(),
            1,
            "{words}"
        );
    }
}

#[test]
fn deletions_modes_submodules_both_sides_of_a_rename_and_excluded_paths_cross() {
    let names = [
        "deleted",
        "from",
        "mode",
        "module",
        "to",
        "untouched",
        "vendor",
    ];
    let wires = names
        .map(|name| wire(name, &format!("{name}/**"), "warn"))
        .concat();
    let repo = governed(&format!("exclude = ['vendor']\n{wires}"));
    let base = repo
        .write("deleted/a", "1")
        .write("from/a", "2")
        .write("mode/a", "3")
        .write("untouched/a", "4")
        .commit();
    repo.remove("deleted")
        .rename("from/a", "to/a")
        .write("vendor/a", "5");
    platform::set_mode(repo.root().join("mode/a"), 0o755);
    repo.git(&["add", "-A"]);
    repo.git(&[
        "update-index",
        "--add",
        "--cacheinfo",
        &format!("160000,{base},module/a"),
    ]);
    let expected: Vec<_> = names
        .iter()
        .filter(|name| **name != "untouched")
        .map(|name| format!("warning {name}"))
        .collect();
    assert_eq!(crossings(&repo.check(&["--staged"])), expected);
    repo.git(&["commit", "-qm", "Change"]);
    assert_eq!(
        crossings(&repo.check(&["--base", &base, "--head", "HEAD"])),
        expected
    );
}

#[test]
fn removing_a_wire_is_shown_and_does_not_lift_it() {
    for remove in [
        |repo: &Repo| _ = repo.write(CONFIG, ""),
        |repo: &Repo| _ = repo.remove(CONFIG),
    ] {
        let repo = governed(&wire("frozen", "deploy/**", "deny"));
        remove(repo.write("deploy/a", ""));
        let run = repo.check_change();
        assert_eq!(
            (run.code, crossings(&run)),
            (1, vec!["error frozen".to_owned()])
        );
        assert_says(
            &run.only(CHANGED)["message"],
            "removes the tripwire `frozen`, which declares `deny`",
        );
    }
}

#[test]
fn weakening_a_wire_is_shown_at_its_line_and_the_stricter_version_holds() {
    let repo = governed(&wire("frozen", "deploy/**", "deny"));
    let run = repo
        .write(CONFIG, wire("frozen", "deploy/a", "warn"))
        .write("deploy/a", "")
        .check_change();
    assert_eq!(crossings(&run), ["error frozen"]);
    let edit = run.only(CHANGED);
    assert_eq!(edit["line"], 3);
    assert_says(
        &edit["message"],
        "no longer covers `deploy/**`; it now covers `deploy/a`; effect from `deny` to `warn`",
    );
}

#[test]
fn a_change_of_approvers_is_a_change_of_the_wire() {
    let repo = governed(&format!(
        "approvers = ['grace']\n{}",
        wire("a", "a", "escalate")
    ));
    let edit = repo
        .edit(CONFIG, "grace", "ada")
        .check_change()
        .only(CHANGED);
    assert_says(&edit["message"], "approvers from `grace` to `ada`");
}

#[test]
fn a_named_configuration_is_read_from_the_base_too() {
    let repo = Repo::new();
    repo.write("ci/gate.toml", wire("frozen", "a", "deny"))
        .commit();
    repo.write("ci/gate.toml", "").write("a", "");
    assert_eq!(
        crossings(&repo.check(&["--base", "HEAD", "--config", "ci/gate.toml"])),
        ["error frozen"]
    );
    fs::write(repo.outside("gate.toml"), wire("kept-apart", "a", "warn")).unwrap();
    assert_eq!(
        crossings(&repo.check(&["--base", "HEAD", "--config", "../gate.toml"])),
        ["warning kept-apart"]
    );
}

#[test]
fn a_mistake_elsewhere_in_the_base_configuration_drops_no_wire() {
    let repo = governed(&format!("exclde = []\n{}", wire("frozen", "a", "deny")));
    assert_eq!(
        crossings(&repo.write(CONFIG, "").write("a", "").check_change()),
        ["error frozen"]
    );
}

#[test]
fn two_wires_of_one_name_are_both_reported() {
    let repo = governed(&(wire("same", "a", "deny") + &wire("same", "b", "warn")));
    assert_eq!(
        crossings(&repo.write("a", "").write("b", "").check_change()),
        ["error same", "warning same"]
    );
}

#[test]
fn a_glob_that_matches_nothing_is_an_error_at_its_line_and_later_a_gap() {
    let globs = [
        "src/**.rs",
        "a/***",
        "src/[",
        "",
        "/src/**",
        "./src/**",
        "a/../b",
        "src/",
    ];
    let lines = globs.map(|glob| format!("  '{glob}',\n")).concat();
    let repo = governed("");
    repo.write(
        CONFIG,
        format!("[[tripwire]]\nname = 'a'\neffect = 'deny'\npaths = [\n{lines}  'sound/**',\n]\n"),
    );
    let expected: Vec<_> = (5..13)
        .map(|line| format!("error tripwire/defective-wire {CONFIG}:{line}"))
        .collect();
    assert_eq!(repo.check(&[]).new_findings(), expected);
    assert_eq!(repo.check_change().new_findings(), expected);

    let later = repo.write("sound/a", "").check_change();
    assert_eq!(later.new_findings(), [format!("error {CROSSED} sound/a:1")]);
    assert_eq!(later.list("gaps").len(), globs.len());
    assert_says(
        &later.list("gaps")[0]["reason"],
        "at line 10 may miss changes to the paths that it should cover: its glob `./src/**`",
    );
}

#[test]
fn a_standing_comment_does_not_cover_an_edit_of_its_line() {
    let repo = governed(&wire("frozen", "a.md", "deny"));
    repo.write(
        "a.md",
        "<!-- skillwire: ignore[tripwire/crossed] fine -->\nText.\n",
    )
    .commit();
    assert_eq!(
        crossings(&repo.edit("a.md", "Text", "Other").check_change()),
        ["error frozen"]
    );
}

#[test]
fn a_glob_in_the_syntax_of_another_tool_is_a_warning_once() {
    let globs = [
        "src/auth",
        "*.{js,ts}",
        "!src/a",
        "src/auth/a.rs",
        "{{name}}/**",
        "later",
    ];
    let lines = globs.map(|glob| format!("  '{glob}',\n")).concat();
    let repo = governed("");
    repo.write("src/auth/a.rs", "").commit();
    repo.write(
        CONFIG,
        format!("[[tripwire]]\nname = 'a'\neffect = 'allow'\npaths = [\n{lines}]\n"),
    );
    let at = |line: usize| format!("warning tripwire/defective-wire {CONFIG}:{line}");
    assert_eq!(repo.check(&[]).new_findings(), [5, 6, 7].map(at));
    assert_eq!(repo.check_change().new_findings(), [5, 6, 7].map(at));

    let later = repo.write("later/a", "").check_change();
    assert_eq!(later.new_findings(), [at(10)]);
    assert_says(&later.only("tripwire/defective-wire")["help"], "`later/**`");
}

#[test]
fn a_misspelt_effect_still_only_warns_and_names_the_known_one() {
    for (written, meant) in [
        ("Deny", "deny"),
        ("require_approval", "require-approval"),
        ("aegis:deny", "deny"),
    ] {
        let repo = governed(&wire("a", "a", written));
        assert!(
            repo.run(&["tripwires"])
                .stdout
                .contains(&format!("Nearest known effect: `{meant}`"))
        );
        let finding = repo.write("a", "").check_change().only(CROSSED);
        assert_eq!(finding["level"], "warning");
        assert_says(&finding["help"], &format!("If `{meant}` is meant"));
    }
}

#[test]
fn approvers_of_no_wire_are_named_once_with_the_nearest_wire() {
    let wires = wire("release", "deploy/**", "require-approval") + &wire("docs", "docs/**", "warn");
    let repo = governed(&format!(
        "{wires}[policies.approvers]\nrelaese = ['grace']\ndocs = ['ada']\n"
    ));
    repo.write("deploy/a", "");
    for arguments in [
        &["check"][..],
        &["check", "--base", "HEAD", "--fix"],
        &["tripwires"],
    ] {
        let said = repo.run(arguments).stderr;
        assert_eq!(said.matches("names no tripwire").count(), 1, "{said}");
        assert!(
            said.contains("warning: `relaese` in") && said.contains("Did you mean `release`?"),
            "{said}"
        );
    }
}
