//! What each event compares, and where its results go.

use serde_json::json;

use super::*;
use crate::support::shared;

const MAIN: &str = "refs/heads/main";
const TOPIC: &str = "refs/heads/topic";

fn error(finding: &str) -> [String; 1] {
    [format!("error {finding}")]
}

#[test]
fn a_fork_gets_annotations_and_a_sarif_file_and_keeps_its_verdict() {
    let hub = open(breaks);
    hub.state().read_only = true;
    for repository in [json!({"id": 2}), json!(null)] {
        let mut job = hub.pull_request();
        job.payload["pull_request"]["head"]["repo"] = repository;
        let outcome = job
            .run(&[])
            .exits(1)
            .logs("A fork's run has a read-only token");
        assert_eq!(outcome.annotations(), [format!("{PDF}:15")]);
        assert!(outcome.sarif.is_object() && !outcome.run.stdout.contains("::warning"));
        job.run(&["--fail-on", "never"]).exits(0);
    }
}

#[test]
fn dependabot_is_told_how_to_get_a_token_that_writes() {
    let hub = open(breaks);
    hub.state().read_only = true;
    let mut job = hub.pull_request();
    job.payload["pull_request"]["user"]["login"] = json!("dependabot[bot]");
    job.run(&[])
        .exits(1)
        .logs("Dependabot's token is read-only by default. Give the job `pull-requests: write`");
}

#[test]
fn a_closed_pull_request_touches_nothing() {
    let hub = open(breaks);
    let mut job = hub.on_ref("pull_request", MAIN, hub.pull_payload());
    job.payload["action"] = json!("closed");
    let outcome = job.run(&[]).exits(0).logs("the pull request is closed");
    assert_eq!(outcome.run.stdout, "pass: nothing was checked.\n");
    assert_eq!((hub.requests().len(), outcome.sarif), (0, json!(null)));
}

#[test]
fn pull_request_target_reads_the_head_as_data_and_uploads_to_the_head_ref() {
    let hub = open_behind_main();
    let job = hub.on_ref("pull_request_target", MAIN, hub.pull_payload());
    assert_eq!(
        job.run(&["--comments", "all"]).exits(1).new_findings(),
        error(BROKEN)
    );
    let state = hub.state();
    let upload = state.only_upload();
    assert_eq!(
        (upload.git_ref.as_str(), &upload.commit),
        ("refs/pull/7/head", &state.head)
    );
    assert_eq!(state.inline[0].line, Some(15));
    assert!(!job.workspace.read(PDF).contains("missing.md"));
}

#[test]
fn branching_from_an_old_commit_does_not_bring_back_its_configuration() {
    let hub = project();
    hub.repo
        .write("skillwire.toml", "exclude = [\"skills/**\"]\n");
    let hub = open_on(hub, breaks);
    hub.advance_main(|repo| _ = repo.write("skillwire.toml", ""));
    hub.on_ref("pull_request_target", MAIN, hub.pull_payload())
        .run(NO_UPLOAD)
        .exits(1);
}

#[test]
fn a_review_runs_as_its_pull_request_does() {
    let hub = open(breaks);
    hub.pull_request()
        .env("GITHUB_EVENT_NAME", "pull_request_review")
        .run(&[])
        .exits(1);
    assert_eq!(hub.state().only_upload().git_ref, "refs/pull/7/merge");
}

#[test]
fn a_test_merge_of_an_older_head_is_not_what_gets_checked() {
    let hub = open(|repo| _ = repo.edit(PDF, "Step 6.", "Six."));
    let stale = hub.pull_request();
    breaks(&hub.repo);
    hub.push();
    let mut job = stale;
    job.payload = hub.pull_payload();
    assert_eq!(job.run(&[]).exits(1).new_findings(), error(BROKEN));
    assert_eq!(hub.state().only_upload().git_ref, "refs/pull/7/head");
}

#[test]
fn a_push_answers_for_its_commits_and_uploads_a_full_scan() {
    let hub = project();
    let before = hub.repo.commit();
    breaks(&hub.repo);
    hub.repo.commit();
    let after = hub.repo.commit();
    let outcome = hub.pushed(MAIN, Some(&before)).run(&[]).exits(1);
    assert_eq!(outcome.new_findings(), error(BROKEN));
    let upload = hub.state().only_upload();
    assert_eq!((upload.git_ref.as_str(), &upload.commit), (MAIN, &after));
    assert_eq!(upload.results(), [OLD_FAULT, BROKEN]);
    assert_eq!(outcome.sarif, upload.sarif);
    assert_eq!(
        hub.pushed(MAIN, Some(&before))
            .run(&["--format", "sarif"])
            .run
            .json(),
        upload.sarif
    );
}

#[test]
fn a_new_branch_and_a_forced_push_are_compared_with_the_default_branch() {
    let hub = open_behind_main();
    for before in [None, Some("1".repeat(40))] {
        assert_eq!(
            hub.pushed(TOPIC, before.as_deref())
                .run(&[])
                .exits(1)
                .new_findings(),
            error(BROKEN)
        );
    }
    assert_eq!(
        Vec::from_iter(hub.state().alerts(TOPIC)),
        [OLD_FAULT, BROKEN]
    );
}

#[test]
fn a_forced_push_is_compared_with_the_tip_that_it_replaced() {
    let hub = open(breaks);
    let before = hub.state().head.clone();
    hub.repo.git(&["commit", "-q", "--amend", "-m", "Reworded"]);
    hub.pushed(TOPIC, Some(&before)).run(NO_UPLOAD).exits(0);
}

#[test]
fn a_push_with_nothing_to_compare_against_is_scanned_whole() {
    let hub = project();
    assert_eq!(
        hub.pushed(MAIN, None)
            .run(NO_UPLOAD)
            .exits(1)
            .new_findings(),
        error(OLD_FAULT)
    );
    hub.repo.git(&["checkout", "-q", "--orphan", "topic"]);
    hub.repo.write("README.md", "Unrelated.\n").commit();
    assert_eq!(
        hub.pushed(TOPIC, None).run(NO_UPLOAD).exits(1).report["scope"]["mode"],
        "full"
    );
}

#[test]
fn a_tag_uploads_its_commit() {
    let hub = project();
    hub.repo.git(&["tag", "-a", "-m", "One", "v1"]);
    hub.pushed("refs/tags/v1", None).run(&[]).exits(0);
    let upload = hub.state().only_upload();
    assert_eq!(
        (upload.results(), upload.commit),
        (vec![OLD_FAULT.into()], hub.repo.git(&["rev-parse", "main"]))
    );
}

#[test]
fn a_deleted_branch_touches_nothing() {
    let hub = project();
    let payload =
        json!({"ref": TOPIC, "before": "1".repeat(40), "after": "0".repeat(40), "deleted": true});
    hub.on_ref("push", MAIN, payload)
        .run(&[])
        .exits(0)
        .logs("deletes its ref");
    assert_eq!(hub.requests().len(), 0);
}

#[test]
fn a_merge_queue_is_checked_and_gets_no_upload() {
    let hub = open(breaks);
    let queue = "refs/heads/gh-readonly-queue/main/pr-7";
    let (base, head) = (
        hub.repo.git(&["rev-parse", "main"]),
        hub.state().merge.clone(),
    );
    hub.repo.git(&["update-ref", queue, &head]);
    let payload = json!({"merge_group": {"head_ref": queue, "base_sha": base, "head_sha": head}});
    for job in [
        hub.on_ref("merge_group", queue, payload),
        hub.pushed(queue, None),
    ] {
        assert_eq!(job.run(&[]).exits(1).annotations(), [format!("{PDF}:15")]);
    }
    assert_eq!(hub.state().writes(), [""; 0]);
}

#[test]
fn a_scheduled_or_manual_run_scans_everything() {
    for event in ["schedule", "workflow_dispatch"] {
        let hub = project();
        assert_eq!(
            hub.on_ref(event, MAIN, json!({}))
                .run(&[])
                .exits(1)
                .new_findings(),
            error(OLD_FAULT)
        );
        assert_eq!(hub.state().only_upload().results(), [OLD_FAULT]);
    }
}

#[test]
fn any_other_event_names_those_that_work() {
    let hub = project();
    let outcome = hub
        .on_ref("release", MAIN, json!({}))
        .run(&[])
        .exits(2)
        .logs("`release`")
        .logs("`merge_group`");
    assert!(outcome.outputs.is_empty());
}

#[test]
fn a_missing_or_broken_event_is_named() {
    let hub = open(breaks);
    hub.pull_request()
        .env("GITHUB_EVENT_PATH", "absent.json")
        .run(&[])
        .exits(2)
        .logs("absent.json");
    hub.pull_request()
        .env("GITHUB_EVENT_NAME", "")
        .run(&[])
        .exits(2)
        .logs("use `skillwire check");
    hub.pull_request()
        .env("GITHUB_EVENT_NAME", "push")
        .run(&[])
        .exits(2)
        .logs("missing field `ref`");
    let mut job = hub.pull_request();
    job.payload["pull_request"]["head"]["sha"] = json!("--upload-pack=x");
    job.run(&[]).exits(2).logs("is not a commit id");
    assert_eq!(hub.requests().len(), 0);
}

#[test]
#[ignore = "needs GitHub's example payloads"]
fn the_payloads_that_github_publishes_are_understood() {
    let hub = open(breaks);
    let (base, head) = (
        hub.repo.git(&["rev-parse", "main"]),
        hub.state().head.clone(),
    );
    let mut names = 0;
    for file in std::fs::read_dir(shared("github/events"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let name = file.file_name().unwrap().to_str().unwrap();
        let mut job = hub
            .pull_request()
            .env("GITHUB_EVENT_NAME", name.split('.').next().unwrap());
        job.payload = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        let bases = ["/before", "/merge_group/base_sha", "/pull_request/base/sha"]
            .map(|pointer| (pointer, &base));
        let heads = ["/after", "/merge_group/head_sha", "/pull_request/head/sha"]
            .map(|pointer| (pointer, &head));
        for (pointer, commit) in bases.into_iter().chain(heads) {
            if let Some(id) = job
                .payload
                .pointer_mut(pointer)
                .filter(|id| **id != "0".repeat(40))
            {
                *id = json!(commit);
            }
        }
        let outcome = job.run(&["--no-upload-sarif", "--comments", "none"]);
        assert_eq!(
            outcome.run.code,
            i32::from(name != "push.deleted.json"),
            "{name}: {outcome:#?}"
        );
        names += 1;
    }
    assert_eq!(names, 8);
}
