//! Files that are empty, unfinished, very large, or only look like manifests.

use serde_json::json;

use super::{audit, gaps, inventory, packages, pretty, serious, tree};
use crate::support::text;

#[test]
fn an_empty_lock_of_any_format_is_a_gap_with_its_own_tools_command() {
    let node = ("package.json", r#"{"dependencies": {"a": "1.0.0"}}"#);
    let python = ("pyproject.toml", "[project]\ndependencies = ['a==1']\n");
    for (manifest, lock, tool) in [
        (node, "package-lock.json", "npm"),
        (node, "yarn.lock", "yarn"),
        (node, "pnpm-lock.yaml", "pnpm"),
        (node, "bun.lock", "bun"),
        (python, "uv.lock", "uv"),
        (python, "poetry.lock", "poetry"),
        (
            ("Pipfile", "[packages]\na = '==1'\n"),
            "Pipfile.lock",
            "pipenv",
        ),
        (
            ("a.py", "# /// script\n# dependencies = ['a==1']\n# ///\n"),
            "a.py.lock",
            "uv",
        ),
        (
            ("go.mod", "module m\ngo 1.22\nrequire a.example/a v1.0.0\n"),
            "go.sum",
            "go",
        ),
        (
            ("Cargo.toml", "[dependencies]\na = '=1.0.0'\n"),
            "Cargo.lock",
            "cargo",
        ),
        (("Gemfile", "gem 'a', '1.0.0'\n"), "Gemfile.lock", "bundle"),
    ] {
        let run = audit(&tree(&[manifest, (lock, "\n")]), &[]);
        assert_eq!(
            (
                serious(&run),
                gaps(&run, "empty-file").len(),
                packages(&run).len()
            ),
            (vec![], 1, 1),
            "{lock}"
        );
        for gap in run
            .list("gaps")
            .iter()
            .filter(|gap| gap["kind"] == "empty-file" || gap["kind"] == "transitive-unknown")
        {
            assert!(text(&gap["command"]).starts_with(tool), "{gap}");
        }
    }
}

#[test]
fn a_file_that_fails_at_a_placeholder_is_a_template_wherever_it_lies() {
    let run = audit(
        &tree(&[
            (
                "scaffold/package.json",
                r#"{"dependencies": { {{#if x}} "a": "1" {{/if}} }}"#,
            ),
            ("scaffold/Cargo.toml", "[package]\nname = {{ name }}\n"),
            (
                "broken/package.json",
                r#"{"scripts": {"ps": "ps --format {{.ID}}",}}"#,
            ),
        ]),
        &[],
    );
    assert_eq!(
        serious(&run),
        ["error input/unreadable broken/package.json:1"]
    );
    assert_eq!(gaps(&run, "unread-template").len(), 2);
}

#[test]
fn a_merge_conflict_is_named_as_the_cause() {
    let run = audit(
        &tree(&[(
            "package-lock.json",
            "{\n<<<<<<< HEAD\n=======\n>>>>>>> topic\n}\n",
        )]),
        &[],
    );
    assert!(
        text(&run.only("input/unreadable")["message"]).contains("merge conflict"),
        "{run:#?}"
    );
}

#[test]
fn a_heading_over_one_sentence_is_no_package() {
    assert_eq!(
        inventory(&[("business-requirements.txt", "Goals\n\nWe want forms.\n")]),
        [""; 0]
    );
}

#[test]
fn a_script_block_is_read_whatever_ends_its_lines() {
    for end in ["\r", "\r\n", "  \n"] {
        let script = "# /// script\n# dependencies = ['a==1']\n#\n# ///\n".replace('\n', end);
        assert_eq!(
            inventory(&[("a.py", &script)]),
            ["a 1 registry production"],
            "{end:?}"
        );
    }
}

#[test]
fn an_opening_line_inside_a_block_hides_nothing_before_it() {
    let script =
        "# /// script\n# dependencies = ['a==1']\n# x = '''\n# /// script\n# #'''\n# ///\n";
    assert_eq!(inventory(&[("a.py", script)]), ["a 1 registry production"]);
}

#[test]
fn a_script_that_writes_scripts_is_no_error() {
    let writer = "HEADER = \"\"\"\n# /// script\n# dependencies = [{names}]\n# ///\n\"\"\"\n";
    let both = format!("# /// script\n# dependencies = ['a==1']\n# ///\n{writer}");
    let run = audit(&tree(&[("writer.py", writer), ("both.py", &both)]), &[]);
    assert_eq!(
        (serious(&run), gaps(&run, "unread-entry").len()),
        (vec![], 2)
    );
    assert_eq!(packages(&run), ["a 1 registry production"]);
}

#[test]
fn a_workspace_that_lists_thousands_of_members_is_one_unit() {
    let members: Vec<_> = (0..2000).map(|n| format!("packages/m{n}")).collect();
    let repo = tree(&[("package.json", &pretty(&json!({"workspaces": members})))]);
    for (n, member) in members.iter().enumerate() {
        repo.write(
            &format!("{member}/package.json"),
            pretty(&json!({"dependencies": {format!("p{n}"): "1.0.0"}})),
        );
    }
    let run = audit(&repo, &[]);
    assert_eq!((run.units().len(), packages(&run).len()), (1, 2000));
}
