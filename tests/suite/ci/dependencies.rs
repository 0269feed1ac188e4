//! Dependencies at the gate.

use serde_json::json;

use super::open;

#[test]
fn a_pull_request_cannot_call_its_own_package_private_to_escape_the_audit() {
    let hub = open(|repo| {
        repo.write(".npmrc", "@ours:registry=https://ours.example\n");
        repo.write("package.json", r#"{"dependencies": {"@ours/a": "1.0.0"}}"#);
    });
    let affected =
        json!([{"package": {"ecosystem": "npm", "name": "@ours/a"}, "versions": ["1.0.0"]}]);
    hub.repo.write(
        "../osv/MAL-1.json",
        json!({"id": "MAL-1", "affected": affected}).to_string(),
    );
    let records = hub.repo.outside("osv");
    let flags = [
        "--no-upload-sarif",
        "--offline",
        "--advisory-db",
        records.to_str().unwrap(),
    ];
    let outcome = hub.pull_request().run(&flags).exits(1);
    assert!(
        outcome
            .step_summary
            .contains("| added | `@ours/a` | `1.0.0` |"),
        "{}",
        outcome.step_summary
    );
    hub.pull_request()
        .run(&[&flags[..], &["--config-from", "head"]].concat())
        .exits(0);
}
