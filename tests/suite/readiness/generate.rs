//! `generate`, in a scratch directory.

use serde_json::{Value, json};

use super::{score, tool};
use crate::support::{Repo, skill, text};

fn generated() -> Repo {
    let repo = Repo::without_git();
    assert_eq!(repo.run(&["generate"]).code, 0);
    repo
}

fn document(repo: &Repo, name: &str) -> Value {
    serde_json::from_str(&repo.read(&format!("docs/{name}"))).unwrap()
}

fn schema(name: &str) -> jsonschema::Validator {
    jsonschema::validator_for(&document(
        &generated(),
        &format!("schemas/{name}.schema.json"),
    ))
    .unwrap()
}

#[test]
fn check_names_each_stale_or_missing_file_and_writes_nothing() {
    let repo = generated();
    repo.write(
        "docs/coverage-matrix.md",
        repo.read("docs/coverage-matrix.md") + "\n\n",
    );
    assert_eq!(repo.run(&["generate", "--check"]).code, 0);

    repo.write("docs/rules.md", "old")
        .remove("docs/schemas/config.schema.json");
    let run = repo.run(&["generate", "--check"]);
    let outdated: Vec<_> = run
        .stdout
        .lines()
        .filter(|line| !line.starts_with("current"))
        .collect();
    assert_eq!(
        outdated,
        [
            "stale    docs/rules.md",
            "missing  docs/schemas/config.schema.json"
        ]
    );
    assert_eq!(
        (run.code, repo.run(&["generate", "--dry-run"]).code),
        (1, 0)
    );
    assert_eq!(repo.read("docs/rules.md"), "old");

    repo.run(&["generate"]);
    assert_eq!(repo.run(&["generate", "--check"]).code, 0);
}

#[test]
fn a_users_own_page_is_replaced_only_by_force() {
    let repo = Repo::without_git();
    let run = repo
        .write("docs/rules.md", "House rules")
        .run(&["generate"]);
    assert!(run.code == 2 && run.stderr.contains("--force"), "{run:#?}");
    assert_eq!(repo.read("docs/rules.md"), "House rules");
    assert_eq!(
        repo.run(&["generate", "rules", "--force", "--format", "json"])
            .list("files"),
        [json!({"path": "rules.md", "state": "written"})]
    );
}

#[test]
fn the_rules_page_has_every_rule() {
    let repo = generated();
    let page = repo.read("docs/rules.md");
    for rule in repo.run(&["rules", "--format", "json"]).list("rules") {
        assert!(
            page.contains(&format!(
                "\n### {}\n\n{}",
                text(&rule["id"]),
                text(&rule["summary"])
            )),
            "{rule}"
        );
    }
}

#[test]
fn the_matrix_joins_checks_and_script_rules_to_requirements() {
    let matrix = document(&generated(), "coverage-matrix.json");
    let summary = json!({"total": 46, "covered": 19, "uncovered": 27, "dual_layer": 10, "must": {"total": 23, "covered": 17},
                         "should": {"total": 16, "covered": 2}, "may": {"total": 7, "covered": 0}});
    assert_eq!(matrix["summary"], summary);
    let row = matrix["rows"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["id"] == "p6-must-timeout-network")
        .unwrap();
    let verifiers = json!([{"check_id": "p6-timeout", "layer": "source"}, {"check_id": "script/request-without-timeout", "layer": "script"}]);
    assert_eq!(row["verifiers"], verifiers);
}

#[test]
fn the_report_schema_takes_a_real_report_and_refuses_one_that_lacks_a_null() {
    let repo = Repo::without_git();
    let mut report = repo
        .write("skills/a/SKILL.md", skill("b", "Text."))
        .check(&[])
        .json();
    let schema = schema("report");
    schema.validate(&report).unwrap();
    report["findings"][0]
        .as_object_mut()
        .unwrap()
        .remove("help")
        .unwrap();
    assert!(!schema.is_valid(&report));
}

#[test]
fn the_scorecard_schema_takes_real_scorecards() {
    let (repo, schema) = (tool(""), schema("scorecard"));
    schema
        .validate(&score(&repo, &["--binary", "tool"]).json())
        .unwrap();
    schema
        .validate(&score(&repo, &[".", "--audit-profile", "diagnostic-only"]).json())
        .unwrap();
    assert!(!schema.is_valid(&json!({"schema_version": "0.5"})));
}

#[test]
fn the_configuration_schema_refuses_what_skillwire_refuses() {
    let schema = schema("config");
    schema
        .validate(
            &json!({"exclude": ["drafts/**"], "hosts": ["codex"], "rules": {"script/*": "off"}}),
        )
        .unwrap();
    assert!(!schema.is_valid(&json!({"exclud": []})));
    assert!(!schema.is_valid(&json!({"rules": {"script/*": "loud"}})));
}
