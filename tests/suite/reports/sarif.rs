//! SARIF, as code scanning reads it.

use serde_json::{Value, json};

use super::{broken, change, diff_as, scan_as};
use crate::support::{Repo, shared, skill, text};

fn run(log: &str) -> Value {
    serde_json::from_str::<Value>(log).unwrap()["runs"][0].clone()
}

fn results(run: &Value) -> Vec<String> {
    let line = |result: &Value| {
        let uri = &result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
        format!("{} {}", text(&result["ruleId"]), text(uri))
    };
    let mut lines: Vec<_> = run["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect();
    lines.sort();
    lines
}

#[test]
fn a_diff_holds_only_new_findings_and_is_marked_partial() {
    let run = run(&diff_as(&change(), "sarif"));
    let new = [
        "skill/broken-reference skills/csv/SKILL.md",
        "skill/name-mismatch skills/csv/SKILL.md",
        "skill/unquoted-colon skills/pdf/SKILL.md",
    ];
    assert_eq!(results(&run), new);
    assert_eq!(run["properties"]["incrementalMode"], "diff-informed");
    assert_eq!(run["automationDetails"]["id"], "skillwire/");
    for result in run["results"].as_array().unwrap() {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
        assert!(
            ["shortDescription", "fullDescription", "help"]
                .iter()
                .all(|key| !text(&rule[key]["text"]).is_empty())
        );
    }
}

#[test]
fn a_full_scan_holds_old_faults_but_no_suppressed_finding_or_note() {
    let repo = change();
    repo.write(
        "skillwire.toml",
        "[rules]\n\"skill/name-mismatch\" = \"note\"\n",
    );
    let run = run(&scan_as(&repo, "sarif"));
    let open = [
        "skill/broken-reference skills/csv/SKILL.md",
        "skill/broken-reference skills/old/SKILL.md",
        "skill/unquoted-colon skills/pdf/SKILL.md",
    ];
    assert_eq!(results(&run), open);
    assert_eq!(run["properties"]["incrementalMode"], Value::Null);
}

#[test]
fn a_clean_run_has_an_empty_list_of_results() {
    let repo = Repo::new();
    repo.write("skills/pdf/SKILL.md", skill("pdf", "Fill the form."));
    assert_eq!(run(&scan_as(&repo, "sarif"))["results"], json!([]));
}

#[test]
fn a_location_has_an_encoded_path_and_utf16_columns() {
    let repo = Repo::new();
    repo.write(
        "a b%#?:é/pdf/SKILL.md",
        skill("pdf", "😀😀 Read [the guide](references/guide.md)."),
    );
    let column = repo.check(&[]).only("skill/broken-reference")["column"]
        .as_u64()
        .unwrap();
    let run = run(&scan_as(&repo, "sarif"));
    let location = &run["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(
        location["artifactLocation"]["uri"],
        "a%20b%25%23%3F%3A%C3%A9/pdf/SKILL.md"
    );
    assert_eq!(run["columnKind"], "utf16CodeUnits");
    assert_eq!(location["region"]["startColumn"], column + 2);
}

/// The values are those of GitHub's own uploader for this text.
#[test]
fn the_line_hash_is_the_one_that_github_computes() {
    let repo = Repo::new();
    repo.write("skills/demo/SKILL.md", "---\nname: demo\n---\n");
    let result = &run(&scan_as(&repo, "sarif"))["results"][0];
    let line = result["locations"][0]["physicalLocation"]["region"]["startLine"]
        .as_u64()
        .unwrap() as usize;
    let hashes = [
        "c3360d27cb6c6cc3:1",
        "b6d0e49a72ca259a:1",
        "ee086fff8efa695c:1",
    ];
    assert_eq!(
        result["partialFingerprints"]["primaryLocationLineHash"],
        hashes[line - 1]
    );
    repo.check(&["--sarif-file", "../beside.sarif"]);
    assert!(repo.read("../beside.sarif").contains(hashes[line - 1]));
}

/// Logs of every shape: partial, full with awkward paths and unreadable files, and clean.
pub(crate) fn samples() -> [String; 3] {
    let repo = change();
    let partial = diff_as(&repo, "sarif");
    repo.write("a b%#?:é/pdf/SKILL.md", broken("{0}[x](1)"))
        .write("skills/bytes/SKILL.md", b"\xff\xfe\0\xd8");
    [
        partial,
        scan_as(&repo, "sarif"),
        scan_as(&Repo::new(), "sarif"),
    ]
}

#[test]
#[ignore = "needs the SARIF schema"]
fn every_shape_of_log_fits_the_schema() {
    let schema = std::fs::read(shared("github/sarif-schema-2.1.0.json")).unwrap();
    let schema = jsonschema::validator_for(&serde_json::from_slice(&schema).unwrap()).unwrap();
    for log in samples() {
        schema
            .validate(&serde_json::from_str(&log).unwrap())
            .unwrap();
    }
}

#[test]
fn a_sarif_file_may_be_a_descriptor_that_is_redirected_to_a_file() {
    let repo = Repo::new();
    let script = r#""$0" check --sarif-file /dev/fd/3 3>out"#;
    repo.isolated("bash")
        .args(["-c", script, env!("CARGO_BIN_EXE_skillwire")])
        .output()
        .unwrap();
    assert!(repo.read("out").contains("2.1.0"));
}
