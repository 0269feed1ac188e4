//! `skillwire tripwires`.

use serde_json::json;

use super::{CONFIG, governed, wire};
use crate::support::{Repo, text};

fn names(repo: &Repo, arguments: &[&str]) -> Vec<String> {
    let wires = repo
        .run(&[&["tripwires", "--format", "json"], arguments].concat())
        .list("wires");
    wires
        .iter()
        .map(|wire| text(&wire["name"]).to_owned())
        .collect()
}

#[test]
fn globs_match_whole_paths_and_a_star_crosses_directories() {
    for (glob, spanned, others) in [
        (
            "src/auth/**",
            &["src/auth/a/b.rs", "src/auth/.env"][..],
            &["src/auth", "src/authz/a.rs", "x/src/auth/a.rs"][..],
        ),
        ("src/*.rs", &["src/a/b.rs"], &["SRC/a.rs"]),
        ("a?b", &["a/b"], &["ab"]),
        (
            "**/SKILL.md",
            &["SKILL.md", ".claude/skills/x/SKILL.md"],
            &["xSKILL.md"],
        ),
        ("[!a]x", &["bx"], &["ax"]),
        ("a[*]", &["a*"], &["ab"]),
        ("Cargo.toml", &["Cargo.toml"], &["a/Cargo.toml"]),
        ("*.{js,ts}", &["a.{js,ts}"], &["a.js"]),
    ] {
        let repo = Repo::without_git();
        repo.write(CONFIG, wire("a", glob, "deny"));
        let run = repo.run(&[&["tripwires", "--format", "json"], spanned, others].concat());
        let mut expected = spanned.to_vec();
        expected.sort_unstable();
        assert_eq!(
            (run.code, &run.list("wires")[0]["files"]),
            (0, &json!(expected)),
            "{glob}"
        );
    }
}

#[test]
fn a_path_may_be_a_directory_relative_absolute_or_behind_a_link() {
    let repo =
        governed(&(wire("tree", "skills/deploy/**", "warn") + &wire("locks", "*.lock", "deny")));
    repo.write("skills/deploy/a.lock", "")
        .link("alias", "skills/deploy");
    let absolute = repo.root().join("skills/deploy/new.md");
    assert_eq!(names(&repo, &["skills"]), ["locks", "tree"]);
    assert_eq!(names(&repo, &["."]), ["locks", "tree"]);
    assert_eq!(names(&repo, &["-C", "skills", "./deploy/new/"]), ["tree"]);
    assert_eq!(names(&repo, &[absolute.to_str().unwrap()]), ["tree"]);
    assert_eq!(names(&repo, &["alias/new.md"]), ["tree"]);
    assert_eq!(repo.run(&["tripwires", "../elsewhere"]).code, 2);
}

#[test]
fn with_no_path_every_wire_is_listed_with_its_defects() {
    let sound = wire("frozen", "a/**", "deny")
        + "claim = \"Ask\\n::error::first.\"\nclass = 'soft'\npoint = 'PAA'\n";
    let expected = "\
Tripwire `frozen` declares `deny`
  Claim: Ask ::error::first.
  Globs: `a/**`
  Placement: class `soft`, judged afterwards, without stopping this edit
  From: `skillwire.toml:2`

Tripwire `odd` declares the unknown effect `quarantine`
  Globs: `/b`
  Placement: no `class` or `point` declared
  From: `skillwire.toml:9`
  Defect: its glob `/b` matches no path, because it starts with `/`

Found 2 tripwires. skillwire reports what a policy declares, and does not enforce it.
  Source: `skillwire.toml`
";
    assert_eq!(
        governed(&(sound + &wire("odd", "/b", "quarantine")))
            .run(&["tripwires"])
            .stdout,
        expected
    );
}

#[test]
fn finding_nothing_differs_from_not_looking() {
    let said = |config: &str| governed(config).run(&["tripwires", "a"]).stdout;
    assert_eq!(said(""), "No tripwires are declared.\n");
    assert!(said(&wire("b", "b", "deny")).starts_with("No tripwire covers `a`"));
    assert!(
        said(&wire("b", "./a", "deny"))
            .starts_with("Not checked: `skillwire.toml`: The tripwire `b`")
    );
    assert!(
        said("[policies]\nfiles = ['gone.ttl']\n").contains("it is unknown which paths they cover")
    );
}

#[test]
fn the_wires_of_a_revision_can_be_listed() {
    let repo = governed(&wire("committed", "a", "deny"));
    repo.write(CONFIG, wire("edited", "a", "deny"));
    assert_eq!(
        [names(&repo, &[]), names(&repo, &["--base", "HEAD"])],
        [["edited"], ["committed"]]
    );
}
