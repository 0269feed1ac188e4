//! Versions, renames, and the table of releases.

use serde_json::{Value, json};

use super::*;
use crate::support::change::{GONE, NOTHING};

const CODEX: &str = "plugins/docs/.codex-plugin/plugin.json";

#[test]
fn an_edit_under_a_fixed_version_is_a_note_with_the_next_version() {
    let repo = shop(&[], &[(PDF, &skill("pdf", "Sign the form."))]);
    assert_eq!(
        suggested("release/unchanged-version", &repo, MANIFEST),
        manifest("1.1.1")
    );
    assert_eq!(
        said("release/", &repo.check(&["--base", "HEAD~1"])),
        [
            "note: `docs` stays at `1.1.0`, so those who have it installed in `claude-code` never get the edit to `skills/pdf/SKILL.md`."
        ]
    );
}

#[test]
fn only_what_users_get_asks_for_a_version() {
    assert_told_apart(
        "release/unchanged-version",
        &[
            "plugins/docs/skills/pdf/scripts/a.py",
            "plugins/docs/server/index.js",
            "plugins/docs/commands/a.md",
        ],
        &[
            "plugins/docs/README.md",
            "plugins/docs/tests/a.py",
            "plugins/docs/skills/pdf/evals/a.json",
            "plugins/ops/commands/a.md",
            "notes.txt",
        ],
        |path| shop(&[], &[(path, "pass\n")]),
    );
    assert_told_apart(
        "release/unchanged-version",
        &["skills/pdf/notes.md", "commands/a.md"],
        &["src/a.py", ".claude/commands/a.md", "AGENTS.md"],
        |path| {
            let base = [
                (".claude-plugin/plugin.json", &*manifest("1.0.0")),
                ("skills/pdf/SKILL.md", &skill("pdf", "Go.")),
            ];
            changed(&base, &[(path, "pass\n")])
        },
    );
}

#[test]
fn of_plugins_that_share_a_directory_only_the_edited_one_asks_for_a_version() {
    let listed = |name: &str| json!({"name": name, "source": "./", "strict": false, "version": "1.0.0", "skills": [format!("./skills/{name}")]});
    let base = [
        (MARKETPLACE, &*marketplace(&[listed("a"), listed("b")])),
        ("skills/a/SKILL.md", &skill("a", "Go.")),
        ("skills/b/SKILL.md", &skill("b", "Go.")),
    ];
    let run = changed(&base, &[("skills/b/SKILL.md", &skill("b", "Stop."))]).check_change();
    assert_eq!(run.only("release/unchanged-version")["data"]["plugin"], "b");
}

#[test]
fn a_release_bot_silences_the_note_unless_it_is_a_gate() {
    let config = (
        "release-please-config.json",
        r#"{"extra-files": [".claude-plugin/plugin.json"]}"#,
    );
    let edit = [(PDF, &*skill("pdf", "Sign the form."))];
    assert_eq!(levels("release/", &shop(&[config], &edit)), NOTHING);
    let gate = (
        "skillwire.toml",
        "[rules]\n\"release/unchanged-version\" = \"error\"\n",
    );
    assert_eq!(shop(&[config, gate], &edit).check_change().code, 1);
}

#[test]
fn a_version_is_lower_by_its_numbers() {
    assert_told_apart(
        "release/lowered-version",
        &["1.9.9", "1.10.0-beta.1", "v1.2"],
        &[
            "1.10",
            "1.10.1",
            "1.11.0-rc.1",
            "2026.01.05",
            "1234567",
            "latest",
        ],
        |version| {
            shop(
                &[(MANIFEST, &manifest("1.10.0"))],
                &[(MANIFEST, &manifest(version))],
            )
        },
    );
    let rejoined = shop(
        &[(CODEX, &manifest("2.0.0"))],
        &[(CODEX, &manifest("1.1.0"))],
    );
    assert_eq!(levels("release/", &rejoined), NOTHING);
}

#[test]
fn versions_that_agreed_are_brought_together_again() {
    let listed = |version: &str| {
        marketplace(&[json!({"name": "docs", "source": "./plugins/docs", "version": version})])
    };
    let others = [
        "plugins/docs/gemini-extension.json",
        "plugins/docs/.kimi-plugin/plugin.json",
    ];
    let (old, cursors) = (manifest("1.1.0"), ".cursor-plugin/marketplace.json");
    let base = [
        (CODEX, &*old),
        (others[0], &old),
        (others[1], &old),
        (cursors, &listed("1.1.0")),
    ];
    let repo = shop(&base, &[(CODEX, &manifest("1.2.0"))]);
    assert_eq!(
        fixed("release/diverged-version", &repo, cursors),
        listed("1.2.0")
    );
    for path in [MANIFEST, others[0], others[1]] {
        assert_eq!(repo.read(path), manifest("1.2.0"));
    }
}

#[test]
fn versions_that_differed_or_that_a_bot_syncs_may_differ() {
    let head = [(MANIFEST, &*manifest("1.2.0"))];
    assert_eq!(
        levels("release/", &shop(&[(CODEX, &manifest("0.3.0"))], &head)),
        NOTHING
    );
    assert_told_apart(
        "release/diverged-version",
        &[
            &bot("push", "make docs"),
            &bot("push", "cat .codex-plugin/plugin.json > a.md; git add a.md").replace("-am", "-m"),
            &bot("push", "cat .codex-plugin/plugin.json")
                .replace("git commit -am Update", "git tag a"),
            &bot("workflow_dispatch", "./sync-versions"),
        ],
        &[
            &bot("push", "./sync-versions"),
            &bot("[push]", "cp a .codex-plugin/plugin.json"),
            &bot("push", "npm run tidy"),
        ],
        |workflow| {
            let package = (
                "package.json",
                r#"{"scripts": {"tidy": "node tools/tidy.js"}}"#,
            );
            let script = ("tools/tidy.js", "write('.codex-plugin/plugin.json')\n");
            shop(
                &[
                    (CODEX, &manifest("1.1.0")),
                    (WORKFLOW, workflow),
                    package,
                    script,
                ],
                &head,
            )
        },
    );
}

#[test]
fn a_rename_gets_its_entry() {
    let renamed = marketplace(&[
        entry("docs"),
        json!({"name": "operations", "source": "./plugins/ops"}),
    ]);
    for renames in [
        "",
        "\"renames\": {},",
        "\"renames\": {\n    \"papers\": \"docs\"\n  },",
    ] {
        let head = renamed.replacen('{', &format!("{{{renames}"), 1);
        let mended = fixed("release/", &shop(&[], &[(MARKETPLACE, &head)]), MARKETPLACE);
        assert_eq!(
            serde_json::from_str::<Value>(&mended).unwrap()["renames"]["ops"],
            "operations"
        );
    }
}

#[test]
fn a_removal_is_one_finding_and_a_note_for_another_repositorys_plugin() {
    let without_ops = marketplace(&[entry("docs")]);
    let repo = shop(&[], &[(MARKETPLACE, &without_ops), ("plugins/ops", GONE)]);
    let mended = suggested("release/missing-rename", &repo, MARKETPLACE);
    assert!(
        mended.contains("\n  \"renames\": {\"ops\": null},\n  \"plugins\""),
        "{mended}"
    );

    let remote = json!({"name": "far", "source": {"source": "github", "repo": "acme/far"}});
    let with_remote = marketplace(&[entry("docs"), entry("ops"), remote]);
    let repo = shop(
        &[(MARKETPLACE, &with_remote)],
        &[(MARKETPLACE, &marketplace(&[entry("docs"), entry("ops")]))],
    );
    assert_eq!(levels("release/", &repo), ["note"]);
}

#[test]
fn old_renames_have_to_stay() {
    let plain = marketplace(&[entry("docs"), entry("ops")]);
    let with_old = plain.replacen('{', r#"{"renames": {"papers": "docs"},"#, 1);
    assert_eq!(
        levels(
            "release/",
            &shop(&[(MARKETPLACE, &with_old)], &[(MARKETPLACE, &plain)])
        ),
        ["warning"]
    );
}

#[test]
fn a_manifest_that_does_not_parse_is_no_release() {
    let run = shop(&[], &[(MANIFEST, "{\"name\": "), (MARKETPLACE, "{")]).check_change();
    assert_eq!(
        (said("release/", &run), run.list("releases")),
        (vec![], vec![])
    );
}

#[test]
fn the_summary_has_a_table_of_releases() {
    let repo = shop(
        &[],
        &[
            (MANIFEST, &manifest("1.2.0")),
            (PDF, GONE),
            ("plugins/docs/skills/sign/SKILL.md", &skill("sign", "Sign.")),
            (
                "plugins/new/.claude-plugin/plugin.json",
                r#"{"name": "a|<b>", "version": "0.1.0"}"#,
            ),
            (
                "plugins/ops/skills/deploy/SKILL.md",
                &skill("deploy", "Deploy twice."),
            ),
        ],
    );
    let releases = repo.check_change().list("releases");
    assert_eq!(
        releases[0],
        json!({"plugin": "docs", "path": "plugins/docs", "renamed_from": null, "added": false, "removed": false, "from": "1.1.0", "to": "1.2.0",
            "skills_added": ["sign"], "skills_removed": ["pdf"]})
    );
    let summary = repo
        .run(&["check", "--base", "HEAD~1", "--format", "markdown"])
        .stdout;
    let table = "|---|---|---|---|\n| `docs` | `1.1.0` → `1.2.0` | `sign` | `pdf` |\n| `a\\|<b>` | new, `0.1.0` |  |  |\n\n";
    assert!((summary.clone() + "\n").contains(table), "{summary}");
}

#[test]
fn a_fix_is_not_held_back_by_the_release_that_it_asks_for() {
    let page = skill(
        "pdf",
        "See [the guide](https://example.org) and ask the `ops:deploy` skill.",
    );
    let head = [
        ("plugins/ops/skills/deploy", GONE),
        (
            "plugins/ops/skills/ship/SKILL.md",
            &*skill("ship", "Deploy."),
        ),
    ];
    assert!(fixed("stale/", &shop(&[(PDF, &page)], &head), PDF).contains("`ops:ship`"));
}

#[test]
fn pre_releases_are_ordered_only_by_their_count() {
    assert_told_apart(
        "release/lowered-version",
        &["1.0.0-rc8"],
        &["1.0.0-rc10", "1.0.0-a1b2c3d", "1.0.0"],
        |version| {
            shop(
                &[(MANIFEST, &manifest("1.0.0-rc9"))],
                &[(MANIFEST, &manifest(version))],
            )
        },
    );
}

#[test]
fn another_plugin_in_the_same_change_is_no_successor() {
    let head = [
        (MARKETPLACE, &*marketplace(&[entry("docs"), entry("z")])),
        ("plugins/ops", GONE),
        (
            "plugins/z/.claude-plugin/plugin.json",
            r#"{"name": "ops2"}"#,
        ),
        ("plugins/z/commands/go.md", "Go.\n"),
    ];
    assert!(
        suggested("release/missing-rename", &shop(&[], &head), MARKETPLACE)
            .contains(r#""ops": null"#)
    );
}

#[test]
fn a_plugin_that_moves_or_is_reformatted_is_no_release() {
    let moved = marketplace(&[
        json!({"name": "docs", "source": "./more/docs"}),
        entry("ops"),
    ]);
    let run = shop(&[], &[(MARKETPLACE, &moved)])
        .rename("plugins/docs", "more/docs")
        .check_change();
    assert_eq!(
        (said("release/", &run), run.list("releases")),
        (vec![], vec![])
    );
    assert_eq!(
        levels(
            "release/",
            &shop(&[], &[(MANIFEST, &manifest("1.1.0").replace(' ', "\n"))])
        ),
        NOTHING
    );
}

#[test]
fn a_skill_that_moves_between_entries_is_in_both_rows() {
    let listed = |name: &str, skills: &[&str]| json!({"name": name, "source": "./", "strict": false, "skills": skills});
    let [a, b, c] = ["./skills/a", "./skills/b", "./skills/c"];
    let repo = changed(
        &[(
            MARKETPLACE,
            &marketplace(&[listed("one", &[a, b]), listed("two", &[c])]),
        )],
        &[(
            MARKETPLACE,
            &marketplace(&[listed("one", &[a]), listed("two", &[b, c])]),
        )],
    );
    let releases = repo.check_change().list("releases");
    assert_eq!(
        [&releases[0]["skills_removed"], &releases[1]["skills_added"]],
        [&json!(["b"]); 2]
    );
}

#[test]
fn the_entry_of_a_plugin_that_lies_elsewhere_may_not_be_lowered_either() {
    let with = |version: &str| {
        let source = json!({"source": "github", "repo": "acme/far"});
        let far = json!({"name": "far", "source": source, "version": version});
        marketplace(&[entry("docs"), entry("ops"), far])
    };
    assert_told_apart(
        "release/lowered-version",
        &["1.9.0"],
        &["2.0.1", "next"],
        |version| {
            shop(
                &[(MARKETPLACE, &with("2.0.0"))],
                &[(MARKETPLACE, &with(version))],
            )
        },
    );
    let moved = with("1.0.0").replace("acme/far", "vendor/far");
    let repo = shop(&[(MARKETPLACE, &with("2.0.0"))], &[(MARKETPLACE, &moved)]);
    assert_eq!(levels("release/", &repo), NOTHING);
}

#[test]
fn a_plugin_that_takes_its_old_name_back_gets_no_cycle() {
    let with = |name: &str, from: &str, to: &str| {
        let entries = [json!({"name": name, "source": "./plugins/ops"})];
        marketplace(&entries).replacen('{', &format!(r#"{{"renames": {{"{from}": "{to}"}},"#), 1)
    };
    let repo = shop(
        &[(MARKETPLACE, &with("tools", "ops", "tools"))],
        &[(MARKETPLACE, &with("ops", "ops", "tools"))],
    );
    assert_eq!(
        fixed("release/missing-rename", &repo, MARKETPLACE),
        with("ops", "tools", "ops")
    );
}
