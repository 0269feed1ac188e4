//! JSON and JSON Lines.

use serde_json::Value;

use super::{change, diff_as};

fn keys(object: &Value) -> Vec<&str> {
    object
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect()
}

#[test]
fn json_has_every_key_of_the_contract_and_a_finding_of_every_status() {
    let report: Value = serde_json::from_str(&diff_as(&change(), "json")).unwrap();
    for key in "schema_version tool verdict scope units findings gaps dependencies sources summary"
        .split(' ')
    {
        assert!(keys(&report).contains(&key), "{key}");
    }
    let finding = "rule level status path line column end_line end_column unit fingerprint message help data fix";
    for found in report["findings"].as_array().unwrap() {
        assert!(
            finding.split(' ').all(|key| keys(found).contains(&key)),
            "{found}"
        );
    }
    assert_eq!(
        report["summary"].to_string(),
        r#"{"new":3,"existing":1,"fixed":1,"suppressed":1}"#
    );
}

#[test]
fn json_lines_hold_one_finding_a_line_and_then_the_rest() {
    let repo = change();
    let mut lines: Vec<Value> = diff_as(&repo, "jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let types: Vec<_> = lines
        .iter_mut()
        .map(|line| line.as_object_mut().unwrap().remove("type").unwrap())
        .collect();
    assert_eq!(types, [["finding"; 6].as_slice(), &["summary"]].concat());
    let mut rejoined = lines.pop().unwrap();
    rejoined["findings"] = lines.into();
    assert_eq!(
        rejoined,
        serde_json::from_str::<Value>(&diff_as(&repo, "json")).unwrap()
    );
}
