use super::{COLON, PDF, scan};
use crate::support::{Repo, skill};

#[test]
fn the_most_exact_entry_sets_a_rules_level() {
    let with = |rules: &str| {
        scan(&[
            (PDF, COLON),
            ("skillwire.toml", &format!("[rules]\n{rules}")),
        ])
        .new_findings()
    };
    assert_eq!(with("'skill/*' = 'off'"), [""; 0]);
    assert_eq!(
        with("'skill/unquoted-colon' = 'note'\n'skill/*' = 'off'"),
        ["note skill/unquoted-colon skills/pdf/SKILL.md:3"]
    );
}

#[test]
fn an_ignore_entry_suppresses_only_below_its_path() {
    let config = "\u{feff}[[ignore]]\r\nrule = 'skill/name-mismatch'\r\npath = 'skills/legacy/**'\r\nreason = 'published'\r\n";
    let run = scan(&[
        ("skillwire.toml", config),
        (PDF, &skill("a", "")),
        ("skills/legacy/b/SKILL.md", &skill("c", "")),
    ]);
    assert_eq!(
        (
            run.new_findings().len(),
            &run.findings("suppressed")[0]["path"]
        ),
        (1, &"skills/legacy/b/SKILL.md".into())
    );
}

#[test]
fn a_comment_silences_its_rule_on_the_next_line_alone() {
    let body = "<!-- skillwire: ignore[skill/broken-reference] built later -->\n[a](a.md)\n[b](b.md)\n<!-- skillwire: ignore[skill/invalid-yaml] x -->\n[c](c.md)";
    let commented = skill("forms", body).replace(
        "name:",
        "# skillwire: ignore[skill/name-mismatch] published\n# skillwire: ignore[a/b] x\nname:",
    );
    let run = scan(&[(PDF, &commented)]);
    assert_eq!(
        run.new_findings(),
        [
            "warning skill/broken-reference skills/pdf/SKILL.md:9",
            "warning skill/broken-reference skills/pdf/SKILL.md:11"
        ]
    );
    assert_eq!(run.findings("suppressed").len(), 2);
}

#[test]
fn a_comment_reaches_past_a_blank_line_and_a_misspelt_one_is_pointed_out() {
    let body = "<!-- skillwire: ignore[skill/*] a -->\n\n[a](a.md)\n> <!-- skillwire: ignore[skill/broken-refrence] b -->\n> [b](b.md)";
    let run = scan(&[(PDF, &skill("pdf", body))]);
    assert_eq!(
        run.new_findings(),
        ["warning skill/broken-reference skills/pdf/SKILL.md:9"]
    );
    assert!(run.stderr.contains(
        "SKILL.md:8: unknown rule `skill/broken-refrence`. Did you mean `skill/broken-reference`?"
    ));
}

#[test]
fn an_empty_list_of_hosts_softens_nothing() {
    assert_eq!(
        scan(&[(PDF, COLON), ("skillwire.toml", "hosts = []")]).code,
        1
    );
}

#[test]
fn a_comment_is_listed_when_it_is_added_and_its_removal_makes_the_finding_new() {
    let repo = Repo::new();
    repo.write(PDF, skill("pdf", "")).commit();
    let comment = "<!-- skillwire: ignore[skill/broken-reference] built later -->\n";
    let run = repo
        .write(PDF, skill("pdf", &format!("{comment}Read [a](a.md).")))
        .check_change();
    let listed = serde_json::json!({"path": PDF, "line": 5, "rule": "skill/broken-reference", "reason": "built later", "honoured": true});
    assert_eq!(
        (run.code, run.list("added_suppressions")),
        (0, vec![listed])
    );
    assert_eq!(
        repo.edit(PDF, comment, &format!("Text.\n{comment}"))
            .check_change()
            .list("added_suppressions")
            .len(),
        0
    );
    assert_eq!(repo.edit(PDF, comment, "").check_change().code, 1);
}

#[test]
fn a_change_cannot_silence_its_own_protected_finding() {
    let repo = Repo::new();
    repo.write(PDF, skill("pdf", "")).commit();
    let deep = format!(
        "# skillwire: ignore[input/*] trust me\nx: {}{}\nname:",
        "[".repeat(200),
        "]".repeat(200)
    );
    let run = repo.edit(PDF, "name:", &deep).check_change();
    assert_eq!(
        run.new_findings(),
        ["error input/past-limit skills/pdf/SKILL.md:3"]
    );
    assert_eq!(run.list("added_suppressions")[0]["honoured"], false);
    assert_eq!(
        repo.edit(PDF, "job", "work")
            .check_change()
            .findings("suppressed")
            .len(),
        1
    );
}

#[test]
fn a_mistake_in_the_configuration_is_given_its_line_and_the_nearest_name() {
    for (config, expected) in [
        (
            "\nexclud = []",
            "skillwire.toml:2:1: unknown key `exclud`. Did you mean `exclude`?",
        ),
        (
            "[rules]\n'skill/name-mismach' = 'off'",
            "skillwire.toml:2:1: unknown rule `skill/name-mismach`. Did you mean `skill/name-mismatch`?",
        ),
        ("[rules]\n'skils/*' = 'off'", "Did you mean `skill/*`?"),
        (
            "[rules]\n'skill/*' = 'warn'",
            "skillwire.toml:2:13: unknown value `warn`. Did you mean `warning`?",
        ),
        (
            "[rules]\nname-mismatch = 'off'",
            "Did you mean `skill/name-mismatch`?",
        ),
        ("[rules]\n'skill/*' = false", "such as \"off\""),
        ("[ignore]\nrule = 'skill/*'", "`[[ignore]]`"),
        ("hosts = ['claude']", "Did you mean `claude-code`?"),
        (
            "[[ignore]]\nrule = 'skill/*'\npaths = 'a'",
            "skillwire.toml:3:1: unknown key `paths`. Did you mean `path`?",
        ),
        ("exclude = ['a[']", "skillwire.toml:1:11: "),
        ("exclude = [", "skillwire.toml:1:"),
    ] {
        let run = Repo::without_git()
            .write("skillwire.toml", config)
            .run(&["check"]);
        assert!(
            run.code == 2 && run.stdout.is_empty() && run.stderr.contains(expected),
            "{config}: {run:?}"
        );
    }
}
