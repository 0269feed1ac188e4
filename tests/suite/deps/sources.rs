//! Where packages come from: indexes, registries, overrides and commits.

use serde_json::{Value, json};

use super::{npm_lock, pretty, serious};
use crate::support::{Repo, Run, text};

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const PROJECT: &str = "[project]\ndependencies = ['a==1']\n";
const PACKAGE: &str = r#"{"dependencies": {"a": "1.0.0", "@s/b": "1.0.0"}}"#;

fn change(base: &[(&str, &str)], head: &[(&str, &str)]) -> Run {
    let repo = Repo::new();
    for (path, content) in base {
        repo.write(path, content);
    }
    repo.commit();
    for (path, content) in head {
        repo.write(path, content);
    }
    repo.check_change()
}

/// The new findings about sources, as `level path source`.
fn sources(run: &Run) -> Vec<String> {
    let line = |found: &Value| {
        [&found["level"], &found["path"], &found["data"]["source"]]
            .map(text)
            .join(" ")
    };
    let new = run.findings("new");
    new.iter()
        .filter(|found| found["rule"] == "deps/non-registry-source")
        .map(line)
        .collect()
}

/// The findings about sources when `more` is added to the end of a file.
fn appended(path: &str, old: &str, more: &str) -> Vec<String> {
    sources(&change(
        &[(path, old)],
        &[(path, &format!("{old}{more}\n"))],
    ))
}

#[test]
fn every_spelling_of_pips_index_options_is_a_new_source() {
    for line in [
        "--index-url https://x.example/simple",
        "--index-url=https://me:pw@X.example/simple",
        "-i https://x.example/simple",
        "-ihttps://x.example",
        "--index 'https://x.example'",
        "--index-url \\\n  https://x.example/simple",
        "--find-links https://x.example/w",
        "-f https://x.example/w",
        "--no-index --find-links=https://x.example/w",
        "--trusted-host x.example -i http://x.example -f http://x.example/w",
    ] {
        assert_eq!(
            appended("requirements.txt", "a==1\n", line),
            ["warning requirements.txt x.example"],
            "{line}"
        );
    }
    for line in [
        "--find-links ./wheels",
        "-f file:///wheels",
        "-i ${INDEX}",
        "--pre",
        "# -i https://x.example",
    ] {
        assert_eq!(
            appended("requirements.txt", "a==1\n", line),
            [""; 0],
            "{line}"
        );
    }
}

#[test]
fn the_index_settings_of_uv_poetry_and_pipenv_are_new_sources() {
    for more in [
        "[tool.uv]\nindex-url = 'https://x.example'",
        "[tool.uv]\nfind-links = ['./wheels', 'https://x.example']",
        "[tool.uv.pip]\nextra-index-url = ['https://x.example']",
        "[[tool.uv.index]]\nurl = 'https://x.example'",
        "[[tool.uv.index]]\nname = 'pypi'\nurl = 'https://x.example'\ndefault = true",
        "[[tool.uv.index]]\nname = 'x'\nurl = 'https://x.example'\nexplicit = true\n[tool.uv.sources]\na = {index = 'x'}",
        "[[tool.poetry.source]]\nname = 'x'\nurl = 'https://x.example'",
        "[[tool.poetry.source]]\nname = 'x'\nurl = 'https://x.example'\npriority = 'supplemental'",
    ] {
        assert_eq!(
            appended("pyproject.toml", PROJECT, more),
            ["warning pyproject.toml x.example"],
            "{more}"
        );
    }
    let script = |more: &str| format!("# /// script\n# dependencies = ['a==1']\n{more}# ///\n");
    let indexed = script("# [[tool.uv.index]]\n# url = 'https://x.example'\n");
    let run = change(&[("run.py", &script(""))], &[("run.py", &indexed)]);
    assert_eq!(serious(&run), ["warning deps/non-registry-source run.py:4"]);

    let pipfile = |host: &str| {
        format!("[[source]]\nname = 'pypi'\nurl = 'https://{host}'\n[packages]\na = '==1'\n")
    };
    let (usual, other) = (pipfile("usual.example"), pipfile("x.example"));
    assert_eq!(
        sources(&change(&[], &[("Pipfile", &usual)])),
        ["note Pipfile usual.example"]
    );
    assert_eq!(
        sources(&change(&[("Pipfile", &usual)], &[("Pipfile", &other)])),
        ["warning Pipfile x.example"]
    );
}

#[test]
fn a_registry_in_npms_settings_is_reported_once_for_all_the_manifests_below() {
    let base = [("package.json", PACKAGE), ("app/package.json", PACKAGE)];
    for (path, setting, level) in [
        (".npmrc", "registry = https://x.example/ ; ours", "warning"),
        (".npmrc", "@s:registry=https://x.example/", "warning"),
        (".npmrc", "@new:registry=https://x.example/", "note"),
        (
            ".yarnrc.yml",
            "npmRegistryServer: https://x.example",
            "warning",
        ),
    ] {
        assert_eq!(
            sources(&change(&base, &[(path, setting)])),
            [format!("{level} {path} x.example")],
            "{setting}"
        );
    }
}

#[test]
fn a_bare_registry_may_be_the_default_where_the_lock_writes_no_host() {
    let base = [
        ("package.json", "{}"),
        ("pnpm-lock.yaml", "lockfileVersion: '9.0'\n"),
    ];
    for (address, level) in [
        ("https://x.example/", "note"),
        ("https://x.example/npm/", "warning"),
    ] {
        let run = change(&base, &[(".npmrc", &format!("registry={address}"))]);
        assert_eq!(sources(&run), [format!("{level} .npmrc x.example")]);
    }
}

#[test]
fn a_host_that_the_base_locks_or_declares_nearby_is_not_new() {
    let lock = npm_lock(&[("a@1.0.0", json!({})), ("@s/b@1.0.0", json!({}))]);
    let run = change(
        &[
            ("app/package.json", PACKAGE),
            ("app/package-lock.json", &lock),
            ("js/.npmrc", "registry=https://x.example"),
            ("requirements.txt", "-i https://x.example\na==1\n"),
        ],
        &[
            ("app/.npmrc", "registry=https://npm.registry.example/"),
            ("js/new/package.json", PACKAGE),
            ("requirements-dev.txt", "-i https://x.example\nb==1\n"),
        ],
    );
    assert_eq!(sources(&run), [""; 0]);
}

#[test]
fn a_constraints_file_can_name_an_index_or_an_address() {
    let run = change(
        &[
            ("requirements.txt", "-c pins.txt\na==1\n"),
            ("pins.txt", ""),
        ],
        &[(
            "pins.txt",
            "-i https://x.example\nb @ https://y.example/b.zip\nc==1\n",
        )],
    );
    assert_eq!(
        sources(&run),
        [
            "warning pins.txt x.example",
            "warning pins.txt https://y.example/b.zip"
        ]
    );
}

#[test]
fn a_host_is_a_note_where_the_base_lock_wrote_none() {
    let unwritten = json!({"resolved": null});
    let run = change(
        &[("package-lock.json", &npm_lock(&[("a@1.0.0", unwritten)]))],
        &[("package-lock.json", &npm_lock(&[("a@1.0.0", json!({}))]))],
    );
    assert_eq!(
        sources(&run),
        ["note package-lock.json npm.registry.example"]
    );

    let lock = "lockfileVersion: '9.0'\npackages:\n  a@1.0.0:\n    resolution: {}\n";
    let written = "  b@1.0.0:\n    resolution: {tarball: 'https://x.example/b/-/b-1.0.0.tgz'}";
    assert_eq!(
        appended("pnpm-lock.yaml", lock, written),
        ["note pnpm-lock.yaml x.example"]
    );
}

#[test]
fn only_a_development_tool_at_a_full_commit_is_a_note() {
    let level = |path: &str, content: String| {
        let run = change(&[], &[(path, &content)]);
        text(&run.only("deps/non-registry-source")["level"]).to_owned()
    };
    let pip = |revision: &str| format!("a @ git+https://forge.example/o/a.git@{revision}\n");
    let npm = |section: &str| json!({section: {"a": format!("o/a#{COMMIT}")}}).to_string();
    assert_eq!(level("requirements-dev.txt", pip(COMMIT)), "note");
    assert_eq!(level("package.json", npm("devDependencies")), "note");
    let cargo =
        format!("[dev-dependencies]\na = {{git = 'https://forge.example/o/a', rev = '{COMMIT}'}}");
    assert_eq!(level("Cargo.toml", cargo), "note");
    assert_eq!(level("package.json", npm("dependencies")), "warning");
    for revision in ["main", &COMMIT[..12], &format!("main#{COMMIT}")] {
        assert_eq!(
            level("requirements-dev.txt", pip(revision)),
            "warning",
            "{revision}"
        );
    }
    let locked =
        json!({"resolved": format!("git+ssh://git@forge.example/o/a.git#{COMMIT}"), "dev": true});
    let run = change(
        &[],
        &[
            ("package.json", r#"{"devDependencies": {"a": "o/a#main"}}"#),
            ("package-lock.json", &npm_lock(&[("a@1.0.0", locked)])),
        ],
    );
    assert_eq!(
        serious(&run),
        ["warning deps/non-registry-source package.json:1"]
    );
}

/// The rules of the errors and warnings when `more` joins a `package.json`, where `slip` and `b@2.0.0` are denied.
fn overridden(more: &Value, lock: Option<&str>) -> Vec<String> {
    let mut manifest = json!({"dependencies": {"a": "1.0.0"}});
    let old = pretty(&manifest);
    manifest
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    let mut base = vec![
        (
            "skillwire.toml",
            "[deps]\ndeny-packages = ['slip', 'b@2.0.0']",
        ),
        ("package.json", &old),
    ];
    let old_lock = npm_lock(&[("a@1.0.0", json!({}))]);
    base.extend(lock.map(|_| ("package-lock.json", old_lock.as_str())));
    let new = pretty(&manifest);
    let mut head = vec![("package.json", new.as_str())];
    head.extend(lock.map(|lock| ("package-lock.json", lock)));
    let found = serious(&change(&base, &head));
    found
        .iter()
        .map(|found| found.split(' ').nth(1).unwrap().to_owned())
        .collect()
}

#[test]
fn an_override_cannot_bring_in_a_denied_package_or_another_source() {
    let forms: [fn(&str) -> Value; 5] = [
        |value| json!({"overrides": {"b": value}}),
        |value| json!({"overrides": {"a": {"c@1": {"b": value}}}}),
        |value| json!({"overrides": {"b": {".": value}}}),
        |value| json!({"resolutions": {"a/**/b": value}}),
        |value| json!({"pnpm": {"overrides": {"a>b": value}}}),
    ];
    for form in forms {
        for (value, expected) in [
            ("npm:slip@^3", &["deps/denied-package"][..]),
            ("2.0.0", &["deps/denied-package"]),
            ("someone/b#main", &["deps/non-registry-source"]),
            ("1.0.0", &[]),
        ] {
            assert_eq!(overridden(&form(value), None), expected, "{}", form(value));
        }
    }
    let harmless = json!({"overrides": {"c": ">=1", "d": "$a", "e": "-", "f": "file:f", "//": "see a/b", "why": "see a/b", "g": "npm:h@1.0.0"}});
    assert_eq!(overridden(&harmless, None), [""; 0]);
}

#[test]
fn an_override_is_reported_once_whether_or_not_the_lock_has_it() {
    let stale = npm_lock(&[("a@1.0.0", json!({}))]);
    let address = format!("git+ssh://git@forge.example/someone/b.git#{COMMIT}");
    let fresh = npm_lock(&[
        ("a@1.0.0", json!({})),
        ("b@1.0.0", json!({"resolved": address})),
    ]);
    for lock in [&stale, &fresh] {
        let forced = json!({"overrides": {"b": "github:someone/b#main"}});
        assert_eq!(
            overridden(&forced, Some(lock)),
            ["deps/non-registry-source"]
        );
    }
    // Nothing needs `b`, so its version does not matter.
    assert_eq!(
        overridden(&json!({"overrides": {"b": "2.0.0"}}), Some(&stale)),
        [""; 0]
    );
}

#[test]
fn the_overrides_of_pnpms_workspace_file_and_of_uv_are_read() {
    let run = change(
        &[("package.json", PACKAGE)],
        &[("pnpm-workspace.yaml", "overrides:\n  c: someone/c\n")],
    );
    assert_eq!(sources(&run), ["warning pnpm-workspace.yaml someone/c"]);
    let more = "[tool.uv]\noverride-dependencies = ['b @ https://x.example/b.zip', 'c==1']";
    assert_eq!(
        appended("pyproject.toml", PROJECT, more),
        ["warning pyproject.toml https://x.example/b.zip"]
    );
}
