//! The traps of package.json and of the four lock formats that go with it.

use serde_json::json;

use super::{audit, gaps, inventory, npm_lock, packages, pretty, serious, tarball, tree};

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

#[test]
fn a_value_in_package_json_may_be_anything_but_a_range() {
    let manifest = json!({
        "dependencies": {"alias": "npm:@real/name@1.2.3", "cat": "catalog:", "file": "file:../x", "hub": "owner/repo#main",
                         "link": "link:x", "url": "https://files.example/x.tgz", "work": "workspace:*", "range": "^1.2.3"},
        "devDependencies": {"dev": "2.0.0"}, "optionalDependencies": {"optional": "=3.0.0"}, "peerDependencies": {"peer": "*"}});
    let run = audit(&tree(&[("package.json", &pretty(&manifest))]), &[]);
    assert_eq!(
        packages(&run),
        [
            "@real/name 1.2.3 registry production",
            "cat - registry production",
            "dev 2.0.0 registry development",
            "file - local production",
            "hub - git production",
            "link - local production",
            "optional 3.0.0 registry production",
            "range - registry production",
            "url - url production",
            "work - local production"
        ]
    );
    assert_eq!(
        serious(&run),
        [
            "warning deps/non-registry-source package.json:6",
            "warning deps/non-registry-source package.json:8"
        ]
    );
}

#[test]
fn an_override_excuses_a_locked_version_outside_its_range() {
    let lock = npm_lock(&[("@s/a@2.0.0", json!({}))]);
    for (more, disagreements) in [
        (json!({}), 1),
        (json!({"overrides": {"@s/a@1": "2.0.0"}}), 0),
        (json!({"resolutions": {"**/@s/a": "2.0.0"}}), 0),
        (json!({"pnpm": {"overrides": {"b>@s/a@>1": "2.0.0"}}}), 0),
    ] {
        let mut manifest = more.clone();
        manifest["dependencies"] = json!({"@s/a": "^1.0.0"});
        let run = audit(
            &tree(&[
                ("package.json", &manifest.to_string()),
                ("package-lock.json", &lock),
            ]),
            &[],
        );
        assert_eq!(serious(&run).len(), disagreements, "{more}");
    }
}

#[test]
fn members_of_a_workspace_use_the_lock_at_its_root() {
    let lock = json!({"lockfileVersion": 3, "packages": {
        "": {}, "packages/a": {"version": "1.0.0", "dependencies": {"b": "*", "ms": "^2.0.0"}}, "packages/b": {"version": "1.0.0"},
        "node_modules/a": {"resolved": "packages/a", "link": true}, "node_modules/b": {"resolved": "packages/b", "link": true},
        "node_modules/ms": {"version": "1.0.0", "dev": true}, "packages/a/node_modules/ms": {"version": "2.1.0"}}});
    for workspaces in [
        json!(["packages/*"]),
        json!({"packages": ["./packages/**"]}),
    ] {
        let run = audit(
            &tree(&[
                (
                    "package.json",
                    &json!({"workspaces": workspaces}).to_string(),
                ),
                (
                    "packages/a/package.json",
                    r#"{"name": "a", "dependencies": {"b": "*", "ms": "^2.0.0"}}"#,
                ),
                ("packages/b/package.json", r#"{"name": "b"}"#),
                ("package-lock.json", &lock.to_string()),
            ]),
            &[],
        );
        assert_eq!(run.units(), ["scanned package.json"]);
        assert_eq!(serious(&run), [""; 0]);
        let from_registry: Vec<_> = packages(&run)
            .into_iter()
            .filter(|line| !line.contains("local"))
            .collect();
        assert_eq!(
            from_registry,
            [
                "ms 1.0.0 registry development",
                "ms 2.1.0 registry production"
            ]
        );
    }
}

#[test]
fn version_1_is_a_tree_whose_versions_may_be_aliases_or_addresses() {
    let lock = json!({"lockfileVersion": 1, "dependencies": {
        "a": {"version": "1.0.0", "dependencies": {"b": {"version": "2.0.0", "dev": true}}},
        "alias": {"version": "npm:@real/name@3.0.0", "resolved": tarball("@real/name", "3.0.0")},
        "file": {"version": "file:lib"}, "git": {"version": format!("git+ssh://git@forge.example/o/r.git#{COMMIT}")}}});
    let shadowed = npm_lock(&[("shadowed@1.0.0", json!({}))]);
    assert_eq!(
        inventory(&[
            ("npm-shrinkwrap.json", &lock.to_string()),
            ("package-lock.json", &shadowed)
        ]),
        [
            "@real/name 3.0.0 registry production",
            "a 1.0.0 registry production",
            "b 2.0.0 registry development",
            "file - local production",
            "git - git production"
        ]
    );
}

#[test]
fn version_2_is_read_from_its_packages_alone() {
    let lock = json!({"lockfileVersion": 2, "dependencies": {"stale": {"version": "1.0.0"}}, "packages": {
        "": {"name": "root", "version": "1.0.0"},
        "node_modules/alias": {"name": "real", "version": "1.0.0", "resolved": tarball("real", "1.0.0")},
        "node_modules/both": {"version": "1.0.0", "dev": true},
        "node_modules/alias/node_modules/both": {"version": "1.0.0", "devOptional": true},
        "node_modules/git": {"version": "1.0.0", "resolved": format!("git+ssh://git@forge.example/o/r.git#{COMMIT}")},
        "node_modules/old": {"version": "v2019.0.0", "license": [{"type": "GPL-2.0"}, "MIT"]}}});
    let run = audit(&tree(&[("package-lock.json", &lock.to_string())]), &[]);
    assert_eq!(
        packages(&run),
        [
            "both 1.0.0 registry production",
            "git 1.0.0 git production",
            "old v2019.0.0 registry production",
            "real 1.0.0 registry production"
        ]
    );
    assert_eq!(
        run.json()["dependencies"]["licenses"]["permissive"],
        json!(["old"])
    );
}

#[test]
fn yarn_1_takes_names_from_aliases_sources_from_addresses_and_scope_from_the_manifest() {
    let lock = format!(
        "# yarn lockfile v1\r\n\r\n\"@s/a@^1.0.0\", \"@s/a@^1.1.0\":\r\n  version \"1.2.0\"\r\n  resolved \"{}#abc\"\r\n  dependencies:\r\n    version \"^1\"\r\n\r\n\
         version@^1:\r\n  version \"1.0.0\"\r\n\r\n\"short@npm:@types/long\":\r\n  version \"9.0.0\"\r\n  resolved \"{}\"\r\n\r\n\
         shared@0.0.8, \"shared@ssh://git@forge.example/o/r.git#0.0.8\":\r\n  version \"0.0.8\"\r\n  resolved \"ssh://git@forge.example/o/r.git#{COMMIT}\"\r\n\r\n\
         archive@o/r:\r\n  version \"1.0.0\"\r\n  resolved \"https://code.forge.example/o/r/tar.gz/{COMMIT}\"\r\n",
        tarball("@s/a", "1.2.0"),
        tarball("@types/long", "9.0.0")
    );
    let manifest =
        r#"{"dependencies": {"short": "npm:@types/long"}, "devDependencies": {"@s/a": "^1.1.0"}}"#;
    assert_eq!(
        inventory(&[("yarn.lock", &lock), ("package.json", manifest)]),
        [
            "@s/a 1.2.0 registry development",
            "@types/long 9.0.0 registry production",
            "archive 1.0.0 git unknown",
            "shared 0.0.8 git unknown",
            "version 1.0.0 registry development"
        ]
    );
}

#[test]
fn yarn_berry_takes_names_and_protocols_from_resolutions() {
    let lock = r#"
__metadata:
  version: 8
"alias@npm:real@^5.0.0":
  version: 5.0.1
  resolution: "real@npm:5.0.1"
  checksum: sha1-is-not-meant
# between entries
"app@workspace:.":
  version: 0.0.0-use.local
  resolution: "app@workspace:."
  dependencies:
    alias: "npm:real@^5.0.0"
"hub@o/r":
  version: 1.0.0
  resolution: "hub@https://forge.example/o/r.git#commit=abc"
"mended@patch:mended@npm%3A^1.0.0#./fix.patch":
  version: 1.1.0
  resolution: "mended@patch:mended@npm%3A1.1.0#./fix.patch::version=1.1.0&hash=1"
"near@portal:../near":
  version: 0.0.0-use.local
  resolution: "near@portal:../near::locator=app%40workspace%3A."
"#;
    let run = audit(
        &tree(&[
            ("yarn.lock", lock),
            (
                "package.json",
                r#"{"devDependencies": {"alias": "npm:real@^5.0.0"}}"#,
            ),
        ]),
        &[],
    );
    assert_eq!(
        packages(&run),
        [
            "app 0.0.0-use.local local unknown",
            "hub 1.0.0 git unknown",
            "mended 1.1.0 registry unknown",
            "near 0.0.0-use.local local unknown",
            "real 5.0.1 registry development"
        ]
    );
    let rules = run.new_findings().join("\n");
    assert!(
        !rules.contains("weak-integrity")
            && !rules.contains("unstable")
            && !rules.contains("tamper"),
        "{rules}"
    );
}

#[test]
fn pnpm_5_and_6_keys_lose_their_peer_suffixes() {
    let v5 = "lockfileVersion: 5.4\ndependencies:\n  '@s/a_b': 1.0.0_@s+peer@2.0.0\npackages:\n  /@s/a_b/1.0.0_@s+peer@2.0.0:\n    resolution: {}\n  \
              /tool/1.0.0:\n    dev: true\n  forge.example/o/r/abc:\n    resolution: {type: git, repo: 'https://forge.example/o/r', commit: abc}\n    name: hub\n    version: 3.0.0\n    dev: false\n";
    let v6 = v5
        .replace("5.4", "'6.0'")
        .replace("b/1.0.0", "b@1.0.0")
        .replace("tool/", "tool@")
        .replace("_@s+peer@2.0.0", "(@s/peer@2.0.0)");
    for lock in [v5, &v6] {
        assert_eq!(
            inventory(&[("pnpm-lock.yaml", lock)]),
            [
                "@s/a_b 1.0.0 registry production",
                "hub 3.0.0 git production",
                "tool 1.0.0 registry development"
            ]
        );
    }
}

#[test]
fn pnpm_9_is_walked_from_its_importers_in_both_documents() {
    let lock = "---
lockfileVersion: '9.0'
importers:
  .:
    packageManagerDependencies:
      pnpm: {specifier: ^11.0.0, version: 11.0.0}
packages:
  pnpm@11.0.0: {}
---
lockfileVersion: '9.0'
importers:
  app:
    dependencies:
      a: {specifier: ^1.0.0, version: 1.0.0(b@2.0.0(a@1.0.0))}
    devDependencies:
      alias: {specifier: 'npm:c@3.0.0', version: c@3.0.0}
packages:
  a@1.0.0: {}
  b@2.0.0: {}
  c@3.0.0: {}
snapshots:
  a@1.0.0(b@2.0.0(a@1.0.0)):
    dependencies: {b: 2.0.0(a@1.0.0)}
  b@2.0.0(a@1.0.0):
    dependencies: {a: 1.0.0(b@2.0.0(a@1.0.0))}
";
    let run = audit(
        &tree(&[
            ("pnpm-lock.yaml", lock),
            ("package.json", "{}"),
            ("pnpm-workspace.yaml", "packages: [app]"),
            (
                "app/package.json",
                r#"{"dependencies": {"a": "^1.0.0"}, "devDependencies": {"alias": "npm:c@3.0.0"}}"#,
            ),
        ]),
        &[],
    );
    assert_eq!(
        packages(&run),
        [
            "a 1.0.0 registry production",
            "b 2.0.0 registry production",
            "c 3.0.0 registry development",
            "pnpm 11.0.0 registry development"
        ]
    );
    assert_eq!((run.units().len(), serious(&run).len()), (1, 0));
}

#[test]
fn bun_entries_are_known_by_their_first_item() {
    let lock = r#"{"workspaces": {"": {"dependencies": {"a": "^2"}, "devDependencies": {"old": "npm:a@^1", "hub": "o/r",},},},
      "packages": {
        "a": ["a@2.0.0", "", {"dependencies": {"b": "^2"}}, "sha512-x"], "b": ["b@2.0.0", "", {}, "sha512-x"],
        "old": ["a@1.0.0", "", {"dependencies": {"b": "^1"}}, "sha512-x"], "old/b": ["b@1.0.0", "", {}, "sha512-x"],
        "hub": ["real@github:o/r#abc", {}, "o-r-abc"],},}"#;
    assert_eq!(
        inventory(&[("bun.lock", lock)]),
        [
            "a 1.0.0 registry development",
            "a 2.0.0 registry production",
            "b 1.0.0 registry development",
            "b 2.0.0 registry production",
            "real - git development"
        ]
    );
}

#[test]
fn a_binary_bun_lock_is_a_gap() {
    let run = audit(
        &tree(&[
            ("bun.lockb", "\0\u{1}"),
            ("package.json", r#"{"dependencies": {"a": "1.0.0"}}"#),
        ]),
        &[],
    );
    assert_eq!((run.code, gaps(&run, "unread-lock").len()), (0, 1));
    assert!(!run.stdout.contains("deps/missing-lock"));
}
