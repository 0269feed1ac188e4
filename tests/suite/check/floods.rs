//! More findings of one rule in one file than a report lists.

use serde_json::{Value, json};

use super::PDF;
use crate::support::{Repo, skill};

const RULE: &str = "content/bidi-control";

/// Lines that differ, each with an error.
fn errors(numbers: std::ops::Range<usize>) -> String {
    numbers
        .map(|number| format!("a\u{202E}{number}\n"))
        .collect()
}

fn committed(body: &str) -> Repo {
    let repo = Repo::new();
    repo.write(PDF, skill("pdf", body)).commit();
    repo
}

fn omitted(status: &str, level: &str, count: usize) -> Value {
    json!({"path": PDF, "rule": RULE, "status": status, "level": level, "count": count})
}

#[test]
fn every_format_says_how_many_more_there_are() {
    let repo = committed(&errors(0..350));
    let run = repo.check(&[]);
    assert_eq!((run.code, run.list("findings").len()), (1, 100));
    assert_eq!(run.list("omitted_findings"), [omitted("new", "error", 250)]);
    assert_eq!(run.json()["summary"]["new"], 350);
    for format in ["text", "json", "jsonl", "markdown", "sarif", "github"] {
        let run = repo.run(&["check", "--format", format]);
        assert!(
            run.stdout.contains("has 250 more errors in this file"),
            "{run:#?}"
        );
    }
    assert!(repo.run(&["check"]).stdout.contains("fail: 350 errors"));
}

#[test]
fn a_new_error_does_not_hide_behind_old_ones() {
    // Of like lines, the last is the new one. It is also past what a rule holds on its first run.
    for old in [errors(0..6_000), "a\u{202E}6000\n".repeat(6_000)] {
        let repo = committed(&old);
        let run = repo
            .write(PDF, skill("pdf", &(old + &errors(6_000..6_001))))
            .check_change();
        assert_eq!(run.new_findings(), [format!("error {RULE} {PDF}:6005")]);
        assert_eq!(
            run.list("omitted_findings"),
            [omitted("existing", "error", 5_900)]
        );
        assert_eq!(run.code, 1);
    }
}

#[test]
fn an_error_does_not_hide_behind_warnings_or_silenced_findings() {
    let warnings = "a\u{202A}\n".repeat(150);
    let silenced = format!("<!-- skillwire: ignore[{RULE}] a sample -->\na\u{202E}\n").repeat(150);
    let run = committed(&(warnings + &silenced + &errors(0..1))).check(&[]);
    assert_eq!(
        run.new_findings().last().unwrap(),
        &format!("error {RULE} {PDF}:455")
    );
    assert_eq!(
        run.list("omitted_findings"),
        [
            omitted("new", "warning", 51),
            omitted("suppressed", "error", 50)
        ]
    );
    assert_eq!(run.code, 1);
}

#[test]
fn findings_that_move_across_the_cap_are_neither_new_nor_fixed() {
    let repo = committed(&errors(0..400));
    let run = repo
        .write(PDF, skill("pdf", &(errors(200..400) + &errors(1..200))))
        .check_change();
    assert_eq!(
        run.json()["summary"],
        json!({"new": 0, "existing": 399, "fixed": 1, "suppressed": 0})
    );
    assert_eq!((run.code, run.list("gaps").len()), (0, 0));
    assert_eq!(run.findings("fixed")[0]["line"], 5);
}

#[test]
fn a_finding_has_one_fingerprint_however_many_before_it_are_listed() {
    let line = "a\u{202E}\n";
    let repo = committed(&line.repeat(120));
    let last = repo
        .write(PDF, skill("pdf", &line.repeat(121)))
        .check_change()
        .only(RULE);
    let before = committed(&line.repeat(60));
    let spread = before
        .write(PDF, skill("pdf", &line.repeat(121)))
        .check_change();
    assert_eq!(spread.list("omitted_findings"), [Value::Null; 0]);
    assert_eq!(
        spread.findings("new").last().unwrap()["fingerprint"],
        last["fingerprint"]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_flood_takes_little_memory() {
    // Held whole, these findings take several times this limit.
    let repo = committed(&"\u{202E}\n".repeat(150_000));
    let script = r#"ulimit -c 0 -d 98304; exec "$0" check --format json"#;
    let mut command = repo.isolated("bash");
    command
        .env("RAYON_NUM_THREADS", "1")
        .args(["-c", script])
        .arg(repo.skillwire().get_program());
    let run = crate::support::Run::of(&mut command);
    assert_eq!(
        run.list("omitted_findings"),
        [omitted("new", "error", 149_900)]
    );
}

#[test]
fn a_manifest_with_more_entries_than_any_real_one_is_refused() {
    let repo = Repo::without_git();
    repo.write("requirements.txt", "a\n".repeat(100_001))
        .write(
            "run.py",
            format!(
                "# /// script\n# dependencies = [{}]\n# ///\n",
                "'a',".repeat(100_001)
            ),
        )
        .write(
            "long.py",
            "# /// script\n# dependencies = []\n# ///\n".to_owned() + &"\n".repeat(100_001),
        );
    assert_eq!(
        repo.check(&[]).new_findings(),
        [
            "error input/past-limit requirements.txt:1",
            "error input/past-limit run.py:1"
        ]
    );
}

#[test]
fn the_references_past_a_pages_limit_are_a_gap() {
    let filler = "Words and more words.\n\n".repeat(100_000);
    let run = committed(&format!("[a](first.md)\n\n{filler}[b](last.md)\n")).check(&[]);
    let found = run.only("skill/broken-reference");
    assert_eq!(found["data"]["reference"], "first.md");
    let gaps = run.list("gaps");
    assert!(
        gaps[0]["reason"].to_string().contains("more than 2 MiB"),
        "{gaps:?}"
    );
}
