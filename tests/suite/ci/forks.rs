//! `workflow_run`: the run that follows a fork's own, and can comment.

use serde_json::json;

use super::hub::{Branch, Ending, Job, refusal};
use super::*;
use crate::support::server::Response;

const RUN: &str = "pull_request";
const REVIEW: &str = "pull_request_review";

fn fork(branch: &str) -> Branch {
    Branch::in_fork(2, "ada", branch)
}

fn from_fork(hub: Hub) -> Hub {
    hub.state().from = fork("topic");
    hub
}

#[track_caller]
fn assert_idle(hub: &Hub, job: &Job, reason: &str) {
    let outcome = job.run(&[]).exits(0).logs(reason);
    assert_eq!(
        (
            &*outcome.outputs["verdict"],
            &*outcome.outputs["sarif-file"]
        ),
        ("pass", "")
    );
    assert_eq!(hub.state().writes(), [""; 0]);
}

#[test]
fn a_fork_gets_its_review_and_the_default_branch_no_upload() {
    let hub = from_fork(open_behind_main());
    let job = hub.after_run(RUN);
    let outcome = job.run(&["--comments", "all"]).exits(1);
    assert_eq!(
        outcome.new_findings(),
        ["error skill/broken-reference skills/pdf/SKILL.md:17"]
    );
    assert!(outcome.step_summary.contains("[Pull request 7]("));
    let state = hub.state();
    let upload = state.only_upload();
    assert_eq!(
        (&*upload.git_ref, &upload.commit),
        ("refs/pull/7/merge", &state.merge)
    );
    assert_eq!((state.inline.len(), state.inline[0].line), (1, Some(15)));
    assert_eq!(state.reviews[0]["commit_id"], state.head);
    assert!(state.summary().contains("skillwire failed: 1 error"));
    assert!(!job.workspace.read(PDF).contains("missing.md"));
    assert_eq!(state.count("GET actions"), 0);
}

#[test]
fn with_a_test_merge_that_is_stale_or_gone_the_head_is_checked() {
    let hub = from_fork(open(|repo| _ = repo.edit(PDF, "Step 6.", "Six.")));
    let stale = hub.state().merge.clone();
    breaks(&hub.repo);
    hub.push();
    for merge in [stale, "1".repeat(40)] {
        hub.state().merge = merge;
        hub.after_run(RUN).run(&[]).exits(1);
        let state = hub.state();
        let upload = state.uploads.last().unwrap();
        assert_eq!(
            (&*upload.git_ref, &upload.commit),
            ("refs/pull/7/head", &state.head)
        );
    }
}

#[test]
fn neither_the_forks_configuration_nor_its_runs_conclusion_counts() {
    let hub = from_fork(open(|repo| {
        breaks(repo.write("skillwire.toml", "exclude = ['skills/**']\n"))
    }));
    let mut job = hub.after_run(RUN);
    job.payload["workflow_run"]["conclusion"] = json!("success");
    job.payload["workflow_run"]["pull_requests"] = json!([{"number": 99}]);
    let outcome = job.run(NO_UPLOAD).exits(1);
    assert!(outcome.new_findings().contains(&format!("error {BROKEN}")));
}

#[test]
fn the_forks_own_run_annotates_and_the_next_comments_once() {
    let hub = from_fork(open(breaks));
    hub.state().read_only = true;
    let mut own = hub.pull_request();
    own.payload["pull_request"]["head"]["repo"] = json!({"id": 2});
    assert_eq!(own.run(NO_UPLOAD).exits(1).annotations().len(), 1);
    // Even with nothing posted, it puts no annotation on the default branch's commit.
    let refused = hub
        .after_run(RUN)
        .run(NO_UPLOAD)
        .logs("`pull-requests: write`");
    assert_eq!(refused.annotations(), [""; 0]);

    hub.state().read_only = false;
    for event in [RUN, RUN, REVIEW] {
        hub.after_run(event).run(NO_UPLOAD).exits(1);
    }
    let state = hub.state();
    assert_eq!(
        (
            state.reviews.len(),
            state.inline.len(),
            state.conversation.len()
        ),
        (1, 1, 1)
    );
}

#[test]
fn after_a_run_that_could_comment_nothing_is_written_again() {
    let hub = open_behind_main();
    hub.pull_request().run(NO_UPLOAD).exits(1);
    hub.state().calls.clear();
    for event in [RUN, REVIEW] {
        hub.after_run(event).run(NO_UPLOAD).exits(1);
    }
    assert_eq!(hub.state().writes(), [""; 0]);
}

#[test]
fn the_same_commit_in_another_fork_or_branch_is_another_pull_request() {
    let hub = open(breaks);
    let name = "fix/c++&#1";
    hub.state().from = fork(name);
    hub.open_other(8, Branch::in_fork(3, "eve", name), "main");
    hub.open_other(9, Branch::in_fork(4, "ada", name), "main");
    hub.open_other(10, fork("copy"), "main");
    hub.open_other(11, Branch::own(name), "main");
    hub.after_run(RUN).run(NO_UPLOAD).exits(1);
    assert_eq!(
        hub.state().writes(),
        ["POST pulls/7/reviews", "POST issues/7/comments"]
    );
}

/// The pull request's branch is also offered to `release`, whose configuration is `config`.
fn also_for_release(config: &str) -> Hub {
    let hub = from_fork(open(breaks));
    hub.repo.git(&["checkout", "-q", "-b", "release", "main"]);
    hub.repo.write("skillwire.toml", config).commit();
    hub.repo.git(&["checkout", "-q", "topic"]);
    hub.open_other(3, fork("topic"), "release");
    hub
}

#[test]
fn one_branch_that_is_offered_to_two_bases_is_judged_by_each() {
    let hub = also_for_release("[rules]\n'skill/broken-reference' = 'warning'\n");
    let outcome = hub.after_run(RUN).run(&["--format", "json"]).exits(1);
    assert_eq!(
        (&outcome.run.json()["verdict"], &*outcome.outputs["errors"]),
        (&json!("fail"), "1")
    );
    for heading in ["[Pull request 3](", "[Pull request 7]("] {
        assert!(outcome.step_summary.contains(heading));
    }
    let state = hub.state();
    assert!(state.summary().contains("failed: 1 error"));
    assert!(
        state.others[0].conversation[0]
            .body
            .contains("passed: 1 warning")
    );
    let refs: Vec<_> = state
        .uploads
        .iter()
        .map(|upload| &*upload.git_ref)
        .collect();
    assert_eq!(refs, ["refs/pull/7/merge", "refs/pull/3/head"]);
}

#[test]
fn one_that_cannot_be_analysed_is_a_gap_and_does_not_stop_the_other() {
    let hub = also_for_release("");
    hub.fail("GET compare", 3, refusal(500, "Server Error"));
    let outcome = hub.after_run(RUN).run(NO_UPLOAD).exits(1);
    assert!(
        outcome.step_summary.contains("was not reviewed"),
        "{}",
        outcome.step_summary
    );
    assert_eq!(outcome.report["gaps"][0]["kind"], "pull-request");
    assert_eq!(
        hub.state().writes(),
        ["POST pulls/7/reviews", "POST issues/7/comments"]
    );
}

#[test]
fn an_approval_reaches_the_summary_through_the_run_of_its_review() {
    let hub = project();
    let wire = "[[tripwire]]\nname = 'pdf'\npaths = ['skills/pdf/**']\neffect = 'require-approval'\napprovers = ['grace']\n";
    hub.repo.write("skillwire.toml", wire);
    let hub = from_fork(open_on(hub, |repo| _ = repo.edit(PDF, "Step 6.", "Six.")));
    // They push it off the first page of the list.
    for number in 100..220 {
        hub.open_other(number, Branch::in_fork(number, "eve", "patch-1"), "main");
    }
    hub.after_run(RUN).run(NO_UPLOAD).exits(1);
    assert!(hub.state().summary().contains("skillwire failed"));

    let approval =
        json!([{"user": {"login": "grace"}, "state": "APPROVED", "commit_id": hub.state().head}]);
    hub.fail("GET pulls/7/reviews", 1, Response::json(200, &approval));
    hub.after_run(REVIEW).run(NO_UPLOAD).exits(0);
    let state = hub.state();
    assert!(state.summary().contains("skillwire passed"));
    assert!(
        state
            .others
            .iter()
            .all(|other| other.conversation.is_empty())
    );
}

#[test]
fn a_fork_that_is_deleted_is_still_found() {
    let hub = from_fork(open(breaks));
    let mut job = hub.after_run(RUN);
    job.payload["workflow_run"]["head_repository"] = json!(null);
    job.run(NO_UPLOAD).exits(1);
    assert_eq!(hub.state().reviews.len(), 1);
}

#[test]
fn a_head_that_has_moved_on_or_is_closed_is_left_alone() {
    let hub = from_fork(open(breaks));
    let earlier = hub.after_run(RUN);
    hub.push();
    assert_idle(&hub, &earlier, "a later run will review");
    hub.state().end(Ending::Merged);
    assert_idle(
        &hub,
        &hub.after_run(RUN),
        "no open pull request has the head",
    );
}

#[test]
fn a_run_that_no_pull_request_started_or_nobody_approved_is_not_followed() {
    let hub = open(breaks);
    for event in ["push", "merge_group", "schedule", "pull_request_target"] {
        assert_idle(
            &hub,
            &hub.after_run(event),
            &format!("started by `{event}`"),
        );
    }
    let mut waiting = hub.after_run(RUN);
    waiting.payload["workflow_run"]["conclusion"] = json!("action_required");
    assert_idle(&hub, &waiting, "awaits a maintainer's approval");
    assert_eq!(hub.requests().len(), 0);
}

#[test]
fn a_search_that_fails_gives_no_verdict_and_names_the_remedy() {
    let hub = from_fork(open(breaks));
    hub.fail(
        "GET pulls",
        1,
        refusal(403, "Resource not accessible by integration"),
    );
    let outcome = hub
        .after_run(RUN)
        .run(&[])
        .exits(3)
        .logs("`pull-requests: write`");
    assert!(outcome.outputs.is_empty());
    let mut job = hub.after_run(RUN);
    job.payload["workflow_run"]["head_sha"] = json!("main");
    job.run(&[]).exits(2).logs("is not a commit id");
}
