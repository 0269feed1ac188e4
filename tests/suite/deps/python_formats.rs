//! The traps of Python's manifests and lock files.

use super::{audit, gaps, inventory, packages, section, serious, tree};
use crate::support::text;

#[test]
fn requirements_are_read_as_pip_reads_them() {
    let requirements = "--index-url https://${TOKEN}@python.registry.example/simple\n\
        Hashed_Name.Py==1.0 \\\n    --hash=sha256:aa \\\n    --hash=sha256:bb  # a comment\n\
        extras[one, two] == 2.0 ; python_version < '3'\nextras==3.0 ; python_version >= '3'\nstar==1.*\n\
        named @ https://files.example/a.zip#sha256=aa\n-e git+https://secret@forge.example/o/r.git@main#egg=edited\n-e .\n\
        variable==${VERSION}\n";
    let run = audit(&tree(&[("requirements.txt", requirements)]), &[]);
    assert_eq!(
        packages(&run),
        [
            "edited - git production",
            "extras 2.0 registry production",
            "extras 3.0 registry production",
            "hashed-name-py 1.0 registry production",
            "named - url production",
            "star - registry production",
            "variable - registry production"
        ]
    );
    assert!(!run.stdout.contains("secret"));
}

#[test]
fn requirements_files_go_by_many_names_and_encodings() {
    let repo = tree(&[
        ("requirements-dev.txt", "\u{feff}a==1"),
        ("requirements/base.txt", "b==1"),
        ("notes.txt", "c==1"),
    ]);
    repo.write(
        "win/requirements.txt",
        "\u{feff}d==1\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_eq!(
        packages(&audit(&repo, &[])),
        [
            "a 1 registry development",
            "b 1 registry production",
            "d 1 registry production"
        ]
    );
}

#[test]
fn an_include_installs_and_a_constraint_only_pins() {
    let run = audit(
        &tree(&[
            (
                "app/requirements.txt",
                "-r sub/more.in\n-c ../pins.txt\nloose\n-r missing.txt\n-r ../../outside.txt\n",
            ),
            ("app/sub/more.in", "-r ../requirements.txt\nincluded\n"),
            ("pins.txt", "loose==2.0\nnever-asked-for==1\n"),
        ]),
        &[],
    );
    assert_eq!(
        packages(&run),
        [
            "included - registry production",
            "loose 2.0 registry production"
        ]
    );
    assert_eq!(serious(&run), ["warning deps/wide-range app/sub/more.in:2"]);
    assert_eq!(gaps(&run, "unread-entry").len(), 1);
    assert!(gaps(&run, "unread-entry")[0].contains("missing.txt"));
}

#[test]
fn a_file_that_two_units_hold_is_reported_once() {
    let run = audit(
        &tree(&[
            ("requirements.txt", "wide\n"),
            ("requirements-dev.txt", "-r requirements.txt\n"),
        ]),
        &[],
    );
    assert_eq!(
        serious(&run),
        ["warning deps/wide-range requirements.txt:1"]
    );
    let files: Vec<_> = section(&run, "packages")
        .iter()
        .map(|package| text(&package["file"]).to_owned())
        .collect();
    assert_eq!(files, ["requirements-dev.txt", "requirements.txt"]);
}

#[test]
fn pyproject_has_dependencies_in_five_places() {
    let pyproject = r#"
[project]
name = "app"
dependencies = ["main==1", "moved>=1", "near"]
[project.optional-dependencies]
fast = ["extra==2", "app[other]"]
[dependency-groups]
lint = ["grouped==3", {include-group = "other"}]
[build-system]
requires = ["builder"]
[tool.uv.sources]
moved = {git = "https://forge.example/o/r"}
near = {path = "../near"}
"#;
    assert_eq!(
        inventory(&[("pyproject.toml", pyproject)]),
        [
            "builder - registry development",
            "extra 2 registry production",
            "grouped 3 registry development",
            "main 1 registry production",
            "moved - git production",
            "near - local production"
        ]
    );
    let dynamic = audit(
        &tree(&[(
            "pyproject.toml",
            "[project]\ndynamic = ['version', 'dependencies']",
        )]),
        &[],
    );
    assert_eq!(gaps(&dynamic, "unread-entry").len(), 1);
}

#[test]
fn in_poetry_a_bare_version_is_exact_and_python_is_no_package() {
    let pyproject = "[tool.poetry.dependencies]\npython = '^3.9'\nbare = '1.2'\ncaret = {version = '^1.2'}\n\
        forked = [{version = '1', python = '<3.9'}, {version = '2', python = '>=3.9'}]\n[tool.poetry.group.lint.dependencies]\nruff = '0.8'\n";
    assert_eq!(
        inventory(&[("pyproject.toml", pyproject)]),
        [
            "bare 1.2 registry production",
            "caret - registry production",
            "forked 1 registry production",
            "forked 2 registry production",
            "ruff 0.8 registry development"
        ]
    );
}

#[test]
fn pipenv_has_categories_and_production_wins() {
    let lock = r#"{"_meta": {"sources": [{"name": "main"}, {"name": "ours"}]},
        "default": {"Both": {"version": "==1.0", "index": "main"}, "git": {"git": "https://forge.example/o/r", "ref": "a"},
                    "inner": {"version": "==1", "index": "ours"}, "near": {"path": ".", "editable": true}},
        "develop": {"both": {"version": "==1.0"}, "tool": {"version": "==2"}}, "gpu": {"custom": {"version": "==3"}}}"#;
    assert_eq!(
        inventory(&[("Pipfile.lock", lock)]),
        [
            "both 1.0 registry production",
            "custom 3 registry unknown",
            "git - git production",
            "inner 1 private production",
            "near - local production",
            "tool 2 registry development"
        ]
    );
}

#[test]
fn poetry_locks_state_scope_in_two_ways_or_not_at_all() {
    let entry = |name: &str, version: u8, more: &str| {
        format!("[[package]]\nname = '{name}'\nversion = '{version}'\n{more}\n")
    };
    let source = |kind: &str| {
        format!(
            "[package.source]\ntype = '{kind}'\nurl = 'https://other.example/x'\nreference = 'ours'"
        )
    };
    let lock = [
        entry("old", 1, "category = 'dev'"),
        entry("new", 1, "groups = ['main', 'dev']"),
        entry("new", 2, "groups = ['dev']"),
        entry("silent", 1, "[package.dependencies]\nBelow = '*'"),
        entry("below", 1, ""),
        entry("git", 1, &source("git")),
        entry("dir", 1, &source("directory")),
        entry("url", 1, &source("url")),
        entry("inner", 1, &source("legacy")),
    ];
    assert_eq!(
        inventory(&[
            ("poetry.lock", &lock.concat()),
            (
                "pyproject.toml",
                "[tool.poetry.dev-dependencies]\nsilent = '1'"
            )
        ]),
        [
            "below 1 registry development",
            "dir 1 local unknown",
            "git 1 git unknown",
            "inner 1 private unknown",
            "new 1 registry production",
            "new 2 registry development",
            "old 1 registry development",
            "silent 1 registry development",
            "url 1 url unknown"
        ]
    );
}

#[test]
fn uv_locks_the_project_itself_and_forks_by_marker() {
    let entry = |name: &str, version: u8| {
        format!(
            "[[package]]\nname = '{name}'\nversion = '{version}'\nsource = {{registry = 'https://python.registry.example/simple'}}\n"
        )
    };
    let own = "[[package]]\nname = 'app'\nsource = {editable = '.'}\ndependencies = [{name = 'forked', version = '2'}, {name = 'git'}]\n\
        [package.dev-dependencies]\ndev = [{name = 'forked', version = '1'}]\n\
        [[package]]\nname = 'git'\nversion = '1'\nsource = {git = 'https://forge.example/o/r#abc'}\n";
    assert_eq!(
        inventory(&[(
            "uv.lock",
            &[own, &entry("forked", 1), &entry("forked", 2)].concat()
        )]),
        [
            "app - local unknown",
            "forked 1 registry development",
            "forked 2 registry production",
            "git 1 git production"
        ]
    );
}

const SCRIPT: &str = "#!/usr/bin/env python\n# /// script\n# dependencies = [\n#\n#   \"pinned==1\", \"wide\",\n# ]\n# ///\n";

#[test]
fn a_finding_in_a_script_block_stands_on_the_scripts_own_line() {
    let run = audit(
        &tree(&[
            ("scripts/run.py", SCRIPT),
            ("scripts/plain.py", "import os\n"),
        ]),
        &[],
    );
    let finding = run.only("deps/wide-range");
    assert_eq!(
        (&finding["line"], &finding["column"], &finding["end_column"]),
        (&5.into(), &18.into(), &24.into())
    );
    assert_eq!(run.units(), ["scanned scripts/run.py"]);
}

#[test]
fn two_script_blocks_are_an_error_and_an_unclosed_one_is_nothing() {
    let run = audit(
        &tree(&[
            ("two.py", &SCRIPT.repeat(2)),
            ("open.py", SCRIPT.trim_end_matches("# ///\n")),
        ]),
        &[],
    );
    assert_eq!(run.units(), ["scanned two.py"]);
    assert!(
        serious(&run)[0].starts_with("error input/") && serious(&run)[0].ends_with("two.py:9"),
        "{run:#?}"
    );
}

#[test]
fn a_scripts_lock_lies_beside_it() {
    let lock =
        "[[package]]\nname = 'pinned'\nversion = '1'\n[[package]]\nname = 'wide'\nversion = '7'\n";
    let run = audit(&tree(&[("run.py", SCRIPT), ("run.py.lock", lock)]), &[]);
    assert_eq!(
        packages(&run),
        ["pinned 1 registry production", "wide 7 registry production"]
    );
    assert_eq!(
        (&section(&run, "packages")[0]["file"], serious(&run).len()),
        (&"run.py.lock".into(), 0)
    );
}

#[test]
fn a_comment_hides_no_requirement_behind_a_line_end_that_only_pip_sees() {
    assert_eq!(
        inventory(&[("requirements.txt", "# a\rb==1 # c\x0cd==2\n")]),
        ["b 1 registry production", "d 2 registry production"]
    );
}
