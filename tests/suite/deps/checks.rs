//! The checks that need no advisory, and the report of `deps`.

use serde_json::json;

use super::{
    audit, database, gaps, npm_lock, packages, pretty, record, section, serious, tarball, tree,
};
use crate::support::{skill, text};

#[test]
fn an_open_range_is_only_a_note_where_it_is_the_custom() {
    let run = audit(
        &tree(&[
            ("skills/examples/SKILL.md", &skill("examples", "")),
            ("skills/examples/requirements.txt", "a\nb>=1\nc>=1,<2\n"),
            (
                "skills/examples/templates/package.json",
                r#"{"dependencies": {"a": "latest"}}"#,
            ),
            (
                "skills/examples/templates/broken/package.json",
                r#"{"name": {{name}} }"#,
            ),
            (
                "library/pyproject.toml",
                "[project]\ndependencies = ['a>=1']\n[build-system]\nrequires = ['b']\n",
            ),
            ("plugin/package.json", r#"{"peerDependencies": {"a": "*"}}"#),
            (
                "skills/examples/node_modules/a/package.json",
                r#"{"dependencies": {"a": "*"}}"#,
            ),
        ]),
        &[],
    );
    assert_eq!(
        serious(&run),
        ["warning deps/wide-range skills/examples/requirements.txt:1"]
    );
    assert_eq!(
        run.new_findings()
            .iter()
            .filter(|found| found.starts_with("note deps/wide-range"))
            .count(),
        3
    );
    assert_eq!(gaps(&run, "unread-template").len(), 1);
}

#[test]
fn an_open_range_warns_only_where_it_decides_what_users_get() {
    let open = r#"{"dependencies": {"a": "latest"}}"#;
    let run = audit(
        &tree(&[
            (
                "package.json",
                r#"{"workspaces": ["apps/*"], "devDependencies": {"tool": "*"}}"#,
            ),
            ("apps/latest/package.json", open),
            ("apps/demo-site/package.json", open),
            ("e2e-tests/applications/one/package.json", open),
            ("Playground/package.json", open),
            ("evals/skills/one/SKILL.md", &skill("one", "")),
            ("evals/skills/one/package.json", open),
            ("skills/testing/load-test/SKILL.md", &skill("load-test", "")),
            ("skills/testing/load-test/package.json", open),
            ("skills/testing/load-test/evals/package.json", open),
            (
                "plugins/playground/.claude-plugin/plugin.json",
                r#"{"name": "p"}"#,
            ),
            ("plugins/playground/package.json", open),
            ("locked/package.json", open),
            (
                "locked/package-lock.json",
                &npm_lock(&[("a@1.0.0", json!({}))]),
            ),
            (
                "run.py",
                "# /// script\n# dependencies = ['a>=1', 'b']\n# ///\n",
            ),
            ("service/requirements.txt", "b\na>=1\n"),
        ]),
        &[],
    );
    assert_eq!(
        serious(&run),
        [
            "warning deps/wide-range apps/latest/package.json:1",
            "warning deps/wide-range plugins/playground/package.json:1",
            "warning deps/wide-range service/requirements.txt:1",
            "warning deps/wide-range skills/testing/load-test/package.json:1",
        ]
    );
    let notes = run
        .new_findings()
        .into_iter()
        .filter(|found| found.starts_with("note deps/wide-range"));
    assert_eq!(notes.count(), 10);
}

#[test]
fn an_address_that_names_another_package_or_version_is_tampering() {
    let sound = [
        "https://npm.registry.example/mirror/@s%2fa/-/a-1.0.0.tgz",
        "https://npm.registry.example/@s/a/-/@s/a-1.0.0.tgz",
    ];
    let swapped = [
        tarball("@s/a", "1.0.1"),
        tarball("@t/a", "1.0.0"),
        "https://npm.registry.example/@s/a/-/b-1.0.0.tgz".to_owned(),
    ];
    for address in sound.into_iter().chain(swapped.iter().map(String::as_str)) {
        let run = audit(
            &tree(&[(
                "package-lock.json",
                &npm_lock(&[("@s/a@1.0.0", json!({"resolved": address}))]),
            )]),
            &[],
        );
        let expected: &[&str] = if sound.contains(&address) {
            &[]
        } else {
            &["error deps/lock-tampering package-lock.json:7"]
        };
        assert_eq!(serious(&run), expected, "{address}");
    }
}

#[test]
fn a_second_registry_is_foreign_until_the_repository_declares_it() {
    let ours = json!({"resolved": "https://ours.example/@ours/c/-/c-1.0.0.tgz"});
    let repo = tree(&[(
        "package-lock.json",
        &npm_lock(&[
            ("a@1.0.0", json!({})),
            ("b@1.0.0", json!({})),
            ("@ours/c@1.0.0", ours),
        ]),
    )]);
    assert_eq!(
        serious(&audit(&repo, &[])),
        ["warning deps/non-registry-source package-lock.json:15"]
    );
    for (file, declaration) in [
        (".npmrc", "@ours:registry=https://ours.example/"),
        (
            ".yarnrc.yml",
            "npmScopes:\n  ours:\n    npmRegistryServer: https://ours.example",
        ),
    ] {
        let run = audit(repo.write(file, declaration), &[]);
        assert_eq!(
            (serious(&run).len(), &*packages(&run)[0]),
            (0, "@ours/c 1.0.0 private production")
        );
        repo.remove(file);
    }
}

#[test]
fn licences_come_from_the_lock_or_from_what_is_installed_and_the_rest_is_one_gap() {
    let lock = npm_lock(&[
        ("closed@1.0.0", json!({"license": "UNLICENSED"})),
        ("installed@1.0.0", json!({})),
        ("other@1.0.0", json!({})),
        ("silent@1.0.0", json!({})),
        ("tool@1.0.0", json!({"license": "GPL-3.0", "dev": true})),
        ("weak@1.0.0", json!({"license": "MPL-2.0"})),
    ]);
    let repo = tree(&[
        ("package-lock.json", &lock),
        (".gitignore", "node_modules\n"),
        (
            "node_modules/installed/package.json",
            r#"{"name": "installed", "version": "1.0.0", "license": "AGPL-3.0-only"}"#,
        ),
        (
            "node_modules/other/package.json",
            r#"{"name": "other", "version": "2.0.0", "license": "MIT"}"#,
        ),
    ]);
    let run = audit(&repo, &[]);
    assert_eq!(
        run.json()["dependencies"]["licenses"],
        json!({
        "permissive": [], "weak_copyleft": ["weak"], "strong_copyleft": ["installed"], "proprietary": ["closed"],
        "unknown": ["other", "silent"], "looked_up": false, "compliance_risk": "HIGH"})
    );
    assert_eq!(
        (
            serious(&run).len(),
            gaps(&run, "licences-not-checked").len()
        ),
        (2, 1)
    );
    repo.write("skillwire.toml", "[deps]\nallow-licenses = ['AGPL-3.0-only']\nallow-dependencies-licenses = ['pkg:npm/closed@1.0.0']\n");
    assert_eq!(
        audit(&repo, &[]).only("deps/risky-licence")["level"],
        "error"
    );
}

#[test]
fn a_mistake_under_deps_names_its_line_and_the_remedy() {
    for (setting, remedy) in [
        ("allow-licenses = ['Apache-2']", "Apache-2.0"),
        ("deny-packages = ['pkg:nuget/a']", "golang"),
        ("fail-on-severity = 'grave'", "critical"),
    ] {
        let run = tree(&[("skillwire.toml", &format!("[deps]\n{setting}\n"))]).run(&["deps"]);
        assert!(
            run.code == 2 && run.stderr.contains("skillwire.toml:2") && run.stderr.contains(remedy),
            "{run:#?}"
        );
    }
}

#[test]
fn imports_are_told_from_comments_strings_built_ins_and_aliases() {
    let manifest = json!({"scripts": {"go": "runner x"}, "dependencies": {"@s/used": "1.0.0", "commented": "1.0.0", "runner": "1.0.0", "@types/x": "1.0.0"}});
    let script = "import a from '@s/used/sub';\n// require('commented')\nconst text = \"import b from 'quoted'\";\nimport fs from 'fs/promises';\n\
        import c from '#inner';\nimport d from '@/lib';\nimport e from 'shared/x';\nimport './near';\nconst f = require('missing/deep');\n";
    let python = "\"\"\"\nimport in_docstring\n\"\"\"\nimport os, yaml\nfrom PIL import Image\nfrom . import near\nimport sibling\n\
        try:\n    import guarded\nexcept ImportError:\n    pass\nimport bs4\n";
    let run = audit(
        &tree(&[
            ("js/package.json", &pretty(&manifest)),
            ("js/src/a.ts", script),
            (
                "js/tsconfig.json",
                r#"{"compilerOptions": {"paths": {"shared/*": ["x/*"]}}}"#,
            ),
            ("py/requirements.txt", "PyYAML==1\nPillow==1\nidle==1\n"),
            ("py/scripts/a.py", python),
            ("py/scripts/sibling.py", ""),
        ]),
        &[],
    );
    let named = |rule: &str| -> Vec<String> {
        run.findings("new")
            .iter()
            .filter(|found| found["rule"] == rule)
            .map(|found| text(&found["data"]["package"]).to_owned())
            .collect()
    };
    assert_eq!(named("deps/unused-dependency"), ["commented", "idle"]);
    assert_eq!(
        named("deps/undeclared-import"),
        ["missing", "beautifulsoup4"]
    );
    assert!(text(&section(&run, "unused_dependencies")[0]["caveat"]).contains("dynamic"));
}

#[test]
fn an_unreadable_file_or_entry_leaves_the_rest_audited() {
    let lock = npm_lock(&[
        ("a@1.0.0", json!({})),
        ("b@1.0.0", json!({"version": null})),
    ]);
    let run = audit(
        &tree(&[
            ("package.json", "{"),
            ("package-lock.json", &lock),
            ("requirements.txt", "what is this\nc==1\n"),
        ]),
        &[],
    );
    assert_eq!(serious(&run), ["error input/unreadable package.json:1"]);
    assert_eq!(
        packages(&run),
        ["a 1.0.0 registry production", "c 1 registry production"]
    );
    assert_eq!(gaps(&run, "unread-entry").len(), 2);
    assert_eq!(
        audit(&tree(&[("package.json", "[]")]), &[]).json()["dependencies"]["status"],
        "failed"
    );
}

#[test]
fn a_tree_without_manifests_says_what_was_searched() {
    let report = &audit(&tree(&[("README.md", "")]), &[]).json()["dependencies"];
    assert_eq!(
        (&report["status"], &report["dependency_count"]),
        (&json!("completed"), &json!(0))
    );
    assert!(text(&report["summary"]).contains("Cargo"));
}

#[test]
fn recommendations_put_security_first_and_each_has_a_safe_command() {
    let manifest =
        json!({"dependencies": {"copyleft": "1.0.0", "flawed": "^1.0.0", "$(evil)": "*"}});
    let lock = npm_lock(&[
        ("copyleft@1.0.0", json!({"license": "GPL-3.0"})),
        ("flawed@1.0.0", json!({})),
        ("$(evil)@1.0.0", json!({})),
    ]);
    let repo = tree(&[
        ("my app/package.json", &pretty(&manifest)),
        ("my app/package-lock.json", &lock),
    ]);
    let dir = database(
        &repo,
        &[
            record("A", "npm", "flawed", "1.2.0", "HIGH"),
            record("B", "npm", "flawed", "1.10.0", "LOW"),
        ],
    );
    let recommended = section(
        &audit(&repo, &["--advisory-db", &dir]),
        "prioritized_recommendations",
    );
    let commands: Vec<_> = recommended
        .iter()
        .map(|item| {
            text(&item["command"])
                .strip_prefix("cd 'my app' && ")
                .unwrap()
        })
        .collect();
    assert_eq!(
        commands,
        [
            "npm install flawed@1.10.0",
            "npm explain copyleft",
            "npm audit --json",
            "npm install -E flawed@1.0.0"
        ]
    );
    let digest = repo.run(&["deps", "--advisory-db", &dir]).stdout;
    assert!(
        digest.starts_with(
            "3 packages from npm in 2 files. Advisories: 1 high and 1 low. 2 unknown licences"
        ),
        "{digest}"
    );
    assert!(
        digest.contains("$ cd 'my app' && npm install flawed@1.10.0"),
        "{digest}"
    );
}

#[test]
fn an_empty_lock_and_a_list_of_requirements_in_prose_are_only_gaps() {
    let run = audit(
        &tree(&[
            ("bun.lock", ""),
            (
                "user-requirements.txt",
                "Overview\nThe form must save.\nIt must be fast.\n",
            ),
        ]),
        &[],
    );
    assert_eq!(
        (
            run.new_findings(),
            gaps(&run, "empty-file").len(),
            gaps(&run, "unread-entry").len()
        ),
        (vec![], 1, 1)
    );
}
