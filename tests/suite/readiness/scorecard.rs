//! The scorecard: its shape, score, audience, badge and exit code.

use serde_json::{Value, json};

use super::{result, score, tool};
use crate::support::{Run, text};

const NO_QUIET: &str = "--help) echo 'Usage: tool --format F [env: F]' ;;";

#[test]
fn every_key_is_present_and_null_where_it_does_not_apply() {
    let card = score(&tool(""), &["--binary", "tool"]).json();
    let keys: Vec<_> = card.as_object().unwrap().keys().cloned().collect();
    let expected = "schema_version results summary coverage_summary audience audit_profile spec_version tool anc run target badge";
    assert_eq!(keys.join(" "), expected);
    assert_eq!(
        (text(&card["schema_version"]), text(&card["audience"])),
        ("0.5", "agent-optimized")
    );
    assert_eq!(
        card["tool"],
        json!({"name": "tool", "binary": "tool", "version": "tool 1.0"})
    );
    assert_eq!(
        card["target"],
        json!({"kind": "binary", "path": "tool", "command": null})
    );
    assert_eq!(
        card["coverage_summary"]["must"],
        json!({"total": 23, "verified": 9})
    );
    assert_eq!(card["results"][0].get("evidence"), Some(&Value::Null));
    let badge = json!({"eligible": true, "score_pct": 100, "embed_markdown": "![agent readiness](agent-readiness.svg)",
                       "scorecard_url": null, "badge_url": null, "convention_url": null});
    assert_eq!(card["badge"], badge);
    assert!(
        text(&card["run"]["started_at"])
            .parse::<jiff::Timestamp>()
            .is_ok()
    );
}

#[test]
fn a_command_is_found_on_the_path() {
    let repo = tool("");
    let args = ["score", "--command", "tool", "--format", "json"];
    let card = Run::of(repo.skillwire().args(args).env("PATH", repo.root())).json();
    assert_eq!(
        card["target"],
        json!({"kind": "command", "path": null, "command": "tool"})
    );
    assert_eq!(
        card["run"]["invocation"],
        "skillwire score --command tool --format json"
    );
}

#[test]
fn no_absolute_path_appears() {
    let repo = tool(r#"--version) echo "$0 1.0 (from $0)" ;;"#);
    let root = repo.root().to_str().unwrap();
    let (binary, badge) = (format!("--binary={root}/tool"), format!("{root}/b.svg"));
    let run = score(&repo, &["-C", root, root, &binary, "--badge", &badge]);
    assert_eq!(run.json()["tool"]["version"], "tool 1.0 (from tool)");
    assert!(
        !run.stdout
            .contains(repo.root().parent().unwrap().to_str().unwrap())
    );
    assert_eq!(
        run.json()["run"]["invocation"],
        "skillwire score --format json -C repo repo --binary=tool --badge b.svg"
    );
}

#[test]
fn the_score_leaves_skips_out_and_warnings_fail_only_on_request() {
    let repo = tool(NO_QUIET);
    let run = score(&repo, &["--binary", "tool"]);
    assert_eq!(
        run.json()["summary"],
        json!({"total": 11, "pass": 8, "warn": 1, "fail": 0, "skip": 2, "error": 0})
    );
    assert_eq!(
        (run.code, run.json()["badge"]["score_pct"].clone()),
        (0, 89.into())
    );
    assert_eq!(
        score(&repo, &["--binary", "tool", "--fail-on", "warning"]).code,
        1
    );
    let failing = tool("--version) exit 1 ;;");
    assert_eq!(score(&failing, &["--binary", "tool"]).code, 1);
    assert_eq!(
        score(&failing, &["--binary", "tool", "--fail-on", "never"]).code,
        0
    );
}

#[test]
fn the_audience_follows_the_number_of_warnings() {
    let audience =
        |arms: &str| score(&tool(arms), &["--binary", "tool"]).json()["audience"].clone();
    let no_json = format!("{NO_QUIET}\n*json) echo text ;;");
    assert_eq!(audience(NO_QUIET), "agent-optimized");
    assert_eq!(audience(&no_json), "mixed");
    assert_eq!(
        audience(&format!("{no_json}\n\"\") kill $$ ;;")),
        "human-primary"
    );
}

#[test]
fn a_profile_skips_its_checks_without_running_them() {
    let repo = tool(r#""") touch "$0.ran-bare" ;;"#);
    let run = score(&repo, &["--binary", "tool", "--audit-profile", "human-tui"]);
    assert_eq!(
        result(&run, "p6-sigpipe")["evidence"],
        "suppressed by audit_profile: human-tui"
    );
    let card = run.json();
    assert_eq!(
        [
            &card["audience"],
            &card["audience_reason"],
            &card["audit_profile"]
        ],
        [&json!(null), &json!("suppressed"), &json!("human-tui")]
    );
    assert_eq!(card["coverage_summary"]["must"]["verified"], 7);
    assert!(!repo.root().join("tool.ran-bare").exists());
}

#[test]
fn the_embed_line_appears_only_from_80() {
    let good = tool("");
    let shown = good
        .run(&["score", "--binary", "tool", "--badge", "docs/my badge.svg"])
        .stdout;
    assert!(
        shown.contains("![agent readiness](docs/my%20badge.svg)"),
        "{shown}"
    );
    assert!(roxmltree::Document::parse(&good.read("docs/my badge.svg")).is_ok());

    let poor = tool(&format!("{NO_QUIET}\n--version) exit 1 ;;"));
    let shown = poor
        .run(&["score", "--binary", "tool", "--badge", "b.svg"])
        .stdout;
    assert!(
        shown.contains("scores 78%") && !shown.contains("!["),
        "{shown}"
    );
    assert!(poor.read("b.svg").contains(">78%<"));
    assert_eq!(
        score(&poor, &["--binary", "tool"]).json()["badge"]["embed_markdown"],
        Value::Null
    );
}

#[test]
fn a_target_that_cannot_be_scored_is_a_usage_error_with_a_remedy() {
    let repo = tool("");
    repo.write("notes.txt", "");
    for (args, remedy) in [
        (&["--binary", "missing"][..], "Build it"),
        (&["--binary", "notes.txt"], "chmod +x"),
        (&["--binary", "."], "without `--binary`"),
        (&["--command", "no-such-program-here"], "Install it"),
        (&["--command", "./tool"], "Use `--binary`"),
        (&["tool"], "--binary PATH"),
    ] {
        let run = repo.run(&[&["score"], args].concat());
        assert!(run.code == 2 && run.stderr.contains(remedy), "{run:#?}");
    }
}
