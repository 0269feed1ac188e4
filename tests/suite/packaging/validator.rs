//! Microsoft's SARIF validator, with the rules of the standard and those of GitHub.

use serde_json::Value;

use crate::reports::sarif::samples;
use crate::support::{Repo, Run};

/// The validator exits 0 whatever it finds, so its own log decides.
fn errors(log: &str) -> Vec<Value> {
    let dir = Repo::without_git();
    dir.write("in.sarif", log);
    let mut validator = dir.isolated("sarif-multitool");
    validator
        .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")
        .env("DOTNET_CLI_TELEMETRY_OPTOUT", "1");
    let run = Run::of(validator.args([
        "validate",
        "in.sarif",
        "--rule-kind",
        "Sarif;Gh",
        "-o",
        "out.sarif",
    ]));
    assert_eq!(run.code, 0, "{run:#?}");
    let verdict: Value =
        serde_json::from_str(dir.read("out.sarif").trim_start_matches('\u{feff}')).unwrap();
    let results = verdict["runs"][0]["results"]
        .as_array()
        .cloned()
        .unwrap_or_default();
    results
        .into_iter()
        .filter(|result| result["level"] == "error")
        .collect()
}

#[test]
#[ignore = "needs sarif-multitool"]
fn the_validator_finds_no_error_in_any_shape_of_log() {
    let samples = samples();
    for log in &samples {
        assert_eq!(errors(log), [] as [Value; 0]);
    }
    assert!(!errors(&samples[0].replace(r#""startLine": 5"#, r#""startLine": 0"#)).is_empty());
}
