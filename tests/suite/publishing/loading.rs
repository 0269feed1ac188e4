//! Parts that lie where they never load. The conformance suite has each layout; these are the traps around them.

use serde_json::json;

use super::*;
use crate::support::change::NOTHING;

#[test]
fn a_skill_out_of_place_is_told_from_one_that_is_not_the_plugins() {
    assert_told_apart(
        "install/misplaced-",
        &[
            "plugins/docs/sign/SKILL.md",
            "plugins/docs/SKILL.md",
            "plugins/docs/skills/SKILL.md",
            "plugins/docs/skills/sign.md",
            ".claude/skills/sign.md",
        ],
        &[
            "plugins/docs/template/SKILL.md",
            "plugins/docs/examples/sign/SKILL.md",
            "plugins/docs/.claude/skills/sign/SKILL.md",
            "sign/SKILL.md",
            "plugins/docs/skills/README.md",
            "docs/skills/sign.md",
            "plugins/docs/skills/pdf/sign.md",
        ],
        |path| shop(&[], &[(path, &skill("sign", "Sign."))]),
    );
    assert_eq!(
        levels(
            "install/",
            &shop(&[], &[("plugins/docs/skills/shared.md", "Notes.\n")])
        ),
        NOTHING
    );
}

#[test]
fn a_folder_beside_the_manifest_is_one_finding_unless_the_manifest_names_it() {
    let agent = skill("a", "Go.");
    let head = [
        ("plugins/docs/.claude-plugin/agents/a.md", &*agent),
        ("plugins/docs/.claude-plugin/agents/b.md", &agent),
    ];
    let finding = shop(&[], &head)
        .check_change()
        .only("install/misplaced-file");
    assert_eq!(finding["help"], "Move it to `plugins/docs/agents`.");
    let naming = r#"{"name": "docs", "agents": ["./.claude-plugin/agents/a.md"]}"#;
    assert_eq!(
        levels("install/", &shop(&[(MANIFEST, naming)], &head)),
        NOTHING
    );
}

#[test]
fn a_marketplace_is_misplaced_only_where_no_host_reads_it() {
    let listing = marketplace(&[entry("docs")]);
    assert_told_apart(
        "install/misplaced-file",
        &["marketplace.json", ".claude/marketplace.json"],
        &[
            MARKETPLACE,
            ".github/plugin/marketplace.json",
            ".cursor-plugin/marketplace.json",
            "site/data/marketplace.json",
        ],
        |path| changed(&[(MANIFEST, &manifest("1.0.0"))], &[(path, &listing)]),
    );
    assert_eq!(
        levels("install/", &shop(&[], &[("marketplace.json", &listing)])),
        NOTHING
    );
}

#[test]
fn a_source_with_a_path_becomes_one_that_takes_it() {
    let with = |source: Value| {
        marketplace(&[
            entry("docs"),
            entry("ops"),
            json!({"name": "far", "source": source}),
        ])
    };
    let repo = shop(
        &[],
        &[(
            MARKETPLACE,
            &with(json!({"source": "github", "repo": "acme/far", "path": "p"})),
        )],
    );
    assert_eq!(
        fixed("install/", &repo, MARKETPLACE),
        with(json!({"source": "git-subdir", "url": "acme/far", "path": "p"}))
    );
    let at_the_top = with(json!({"source": "github", "repo": "acme/far", "path": "./"}));
    assert_eq!(
        levels("install/", &shop(&[], &[(MARKETPLACE, &at_the_top)])),
        NOTHING
    );
}

#[test]
fn a_name_that_windows_refuses_counts_where_something_is_published() {
    assert_told_apart(
        "install/windows-name",
        &[
            "plugins/docs/commands/a:b.md",
            "plugins/docs/aux/a.txt",
            "notes/NUL",
            "plugins/docs/COM1.txt",
            "plugins/docs/a./b",
            "tests/what?.txt",
        ],
        &[
            "plugins/docs/auxiliary.md",
            "plugins/docs/com10.txt",
            "plugins/docs/a b/é.md",
            "plugins/docs/a.con",
        ],
        |path| shop(&[], &[(path, "Text.\n")]),
    );
    assert_eq!(
        levels("install/", &changed(&[], &[("logs/12:00.txt", "Text.\n")])),
        NOTHING
    );
    let repo = shop(
        &[("plugins/docs/aux/a.txt", "A.\n")],
        &[("plugins/docs/aux/b.txt", "B.\n")],
    );
    assert_eq!(levels("install/", &repo), NOTHING);
    assert_eq!(said("install/", &repo.check(&[])).len(), 1);
}

#[test]
fn a_skill_too_deep_is_a_warning_in_a_plugin_at_the_top_too() {
    let deep = [("skills/office/pdf/SKILL.md", &*skill("pdf", "Go."))];
    let with = |manifest: &str| {
        levels(
            "skill/not-found",
            &changed(&[(".claude-plugin/plugin.json", manifest)], &deep),
        )
    };
    assert_eq!(with(r#"{"name": "docs"}"#), ["warning"]);
    assert_eq!(with(r#"{"name": "docs", "skills": ["./more"]}"#), ["note"]);
}
