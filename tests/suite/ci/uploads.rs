//! What may be uploaded to a ref, and what happens when it cannot be.

use serde_json::json;

use super::hub::refusal;
use super::*;
use crate::support::server::{Response, Server};

const MAIN: &str = "refs/heads/main";
const UPLOAD: &str = "POST code-scanning/sarifs";

#[test]
fn no_sequence_of_runs_closes_a_true_alert_on_the_default_branch() {
    let hub = project();
    let first = hub.repo.commit();
    let old_push = hub.pushed(MAIN, None);
    hub.branch();
    hub.repo.write(OLD, skill("old", "Mended."));
    hub.push();
    hub.advance_main(breaks_another);
    hub.pushed(MAIN, Some(&first)).run(&[]).exits(1);
    let truth = hub.state().alerts(MAIN);
    assert_eq!(truth.len(), 2);

    let mut closed = hub.on_ref("pull_request", MAIN, hub.pull_payload());
    closed.payload["action"] = json!("closed");
    let merge = hub.state().merge.clone();
    let jobs = [
        hub.pull_request(),
        hub.pull_request()
            .env("SKILLWIRE_SCOPE", "all")
            .env("GITHUB_REF", MAIN),
        hub.on_ref("pull_request_target", MAIN, hub.pull_payload()),
        closed,
        hub.on_ref(
            "push",
            MAIN,
            json!({"ref": "refs/heads/topic", "before": first, "after": "0".repeat(40)}),
        ),
        hub.on_ref(
            "merge_group",
            MAIN,
            json!({"merge_group": {"head_ref": MAIN, "base_sha": first, "head_sha": merge}}),
        ),
        hub.pushed("refs/heads/topic", None),
        hub.pushed(MAIN, Some(&hub.repo.git(&["rev-parse", "main"]))),
        hub.on_ref("schedule", MAIN, json!({})),
        hub.on_ref("schedule", MAIN, json!({}))
            .env("SKILLWIRE_DIRECTORY", "skills/pdf"),
        old_push,
    ];
    // The newest upload is the whole state, so if no single run does harm, no sequence does.
    for job in jobs {
        let outcome = job.run(&[]);
        assert!(outcome.run.code < 2, "{outcome:#?}");
        assert_eq!(hub.state().alerts(MAIN), truth, "{:?}", job.env);
    }
}

#[test]
fn a_branch_that_is_forced_back_gets_the_older_results() {
    let hub = project();
    breaks(&hub.repo);
    let newer = hub.repo.commit();
    hub.pushed(MAIN, None).run(&[]).exits(1);
    hub.repo.git(&["reset", "-q", "--hard", "HEAD~1"]);
    hub.pushed(MAIN, Some(&newer)).run(&[]).exits(0);
    assert_eq!(Vec::from_iter(hub.state().alerts(MAIN)), [OLD_FAULT]);
}

#[test]
fn a_file_that_cannot_be_read_does_not_hold_back_a_branchs_upload() {
    let hub = project();
    hub.repo.write(PDF, vec![b'a'; 9 << 20]).commit();
    hub.pushed(MAIN, None).run(&[]).exits(1);
    assert!(
        hub.state()
            .only_upload()
            .results()
            .iter()
            .any(|result| result.starts_with("input/"))
    );
}

#[test]
fn without_code_scanning_findings_become_comments_and_then_annotations() {
    let hub = open(breaks);
    hub.state().code_scanning = false;
    hub.fail(
        "POST pulls/7/reviews",
        1,
        refusal(403, "Resource not accessible by integration"),
    );
    let outcome = hub
        .pull_request()
        .run(&[])
        .exits(1)
        .logs("set `upload-sarif: false`")
        .logs("`pull-requests: write`");
    assert_eq!(outcome.annotations(), [format!("{PDF}:15")]);
    let outcome = hub.pull_request().run(&[]).exits(1);
    assert_eq!(
        (hub.state().inline[0].line, outcome.annotations().len()),
        (Some(15), 0)
    );
}

#[test]
fn a_refused_upload_names_the_permission() {
    for status in [403, 404] {
        let hub = open(breaks);
        hub.fail(
            UPLOAD,
            1,
            refusal(status, "Resource not accessible by integration"),
        );
        hub.pull_request()
            .run(&[])
            .exits(1)
            .logs("`security-events: write`");
        assert_eq!(hub.state().open_comments().len(), 1);
        assert_eq!(hub.state().count(UPLOAD), 1);
    }
}

#[test]
fn an_upload_that_fails_processing_is_not_taken_for_alerts() {
    let hub = open(breaks);
    let failed = json!({"processing_status": "failed", "errors": ["a location is not valid"]});
    hub.fail("GET code-scanning/sarifs", 1, refusal(404, "Not Found"));
    hub.fail("GET code-scanning/sarifs", 1, Response::json(200, &failed));
    hub.pull_request()
        .run(&[])
        .exits(1)
        .logs("could not process it: a location is not valid");
    assert_eq!(hub.state().open_comments().len(), 1);
}

#[test]
fn an_upload_that_stays_pending_is_listed_in_the_summary_within_twelve_requests() {
    let hub = open(|repo| (breaks(repo), unquotes(repo)).0);
    hub.state().backlog = true;
    hub.pull_request()
        .run(&[])
        .exits(1)
        .logs("has not confirmed");
    let state = hub.state();
    assert!(state.summary().contains("references/missing.md"));
    assert!(state.calls.len() <= 12, "{:#?}", state.calls);
}

#[test]
fn a_pull_request_too_large_for_github_drops_its_least_severe_results() {
    let hub = open(|repo| breaks(repo.write("skills/a/SKILL.md", skill("b", "Named otherwise."))));
    hub.fail(UPLOAD, 1, refusal(413, "Payload Too Large"));
    hub.pull_request()
        .run(&[])
        .exits(1)
        .logs("leaves out the least severe 1 result");
    assert_eq!(hub.state().only_upload().results(), [BROKEN]);
    assert!(hub.state().summary().contains("leaves out"));
}

#[test]
fn a_branch_too_large_for_github_gets_no_upload() {
    let hub = project();
    breaks(&hub.repo);
    hub.repo.commit();
    hub.fail(UPLOAD, 1, refusal(413, "Payload Too Large"));
    hub.pushed(MAIN, None)
        .run(&[])
        .exits(1)
        .logs("exceed code scanning's limits");
    assert_eq!(hub.state().count(UPLOAD), 1);
}

#[test]
fn a_branch_whose_configuration_is_invalid_keeps_its_alerts() {
    let hub = project();
    let before = hub.repo.write("skillwire.toml", "exclud = []\n").commit();
    hub.repo.commit();
    let outcome = hub
        .pushed(MAIN, Some(&before))
        .run(&[])
        .exits(0)
        .logs("no SARIF is uploaded or written");
    assert_eq!(outcome.outputs["sarif-file"], "");
    hub.on_ref("schedule", MAIN, json!({})).run(&[]).exits(2);
    assert_eq!(hub.state().writes(), [""; 0]);
}

#[test]
fn an_outage_withholds_a_branchs_upload_and_file_but_not_a_pull_requests() {
    let hub = open(|repo| _ = repo.write("requirements.txt", "some-name==1.0\n"));
    let services = Server::start(|_| Response::new(503, ""));
    let down = services.url();
    let run = |job: hub::Job, more: &[&str]| {
        job.env("SKILLWIRE_OFFLINE", "")
            .run(&[&["--osv-url", &down, "--deps-dev-url", &down], more].concat())
    };
    let outcome = run(hub.pushed("refs/heads/topic", None), &["--format", "sarif"])
        .exits(0)
        .logs("the scan is incomplete");
    assert_eq!(
        [
            &outcome.outputs["verdict"],
            &outcome.outputs["sarif-file"],
            &outcome.run.stdout
        ],
        ["incomplete", "", ""]
    );
    assert_eq!(hub.state().writes(), [""; 0]);

    assert!(
        run(hub.pull_request(), &["--fail-on-gap"])
            .exits(3)
            .sarif
            .is_object()
    );
    assert_eq!(hub.state().only_upload().git_ref, "refs/pull/7/merge");
    assert!(hub.state().summary().contains("Not checked"));
}
