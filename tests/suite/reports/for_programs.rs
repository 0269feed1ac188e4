//! The whole of each format that programs read.

use super::{change, diff_as};

/// The report of [`change`], with names in place of what differs between runs and releases.
fn layout(format: &str) -> String {
    let repo = change();
    let version = env!("CARGO_PKG_VERSION");
    diff_as(&repo, format)
        .replace(&repo.git(&["rev-parse", "HEAD~1"]), "<base>")
        .replace(&repo.git(&["rev-parse", "HEAD"]), "<head>")
        .replace(&format!("\"{version}\""), "\"<version>\"")
}

#[test]
fn json_holds_findings_of_every_status() {
    insta::assert_snapshot!(layout("json"));
}

#[test]
fn jsonl_has_a_line_for_each_finding_and_then_the_summary() {
    insta::assert_snapshot!(layout("jsonl"));
}

#[test]
fn sarif_holds_the_new_findings_and_their_rules() {
    let mut log: serde_json::Value = serde_json::from_str(&layout("sarif")).unwrap();
    // The help is the rule's page, which has tests of its own.
    let rules = log["runs"][0]["tool"]["driver"]["rules"].as_array_mut();
    for rule in rules.unwrap() {
        for form in rule["help"].as_object_mut().unwrap().values_mut() {
            *form = "<page>".into();
        }
    }
    insta::assert_snapshot!(format!("{log:#}"));
}
