//! A GitHub that misbehaves. Retries are bounded, repeat no write, and leave the verdict alone.

use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use serde_json::json;

use super::hub::{TOKEN, refusal};
use super::*;
use crate::support::server::{Response, Server};

const REVIEW: &str = "POST pulls/7/reviews";
const SUMMARY: &str = "POST issues/7/comments";
const UPLOAD: &str = "POST code-scanning/sarifs";

#[track_caller]
fn has_one_of_each(hub: &Hub) {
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
fn every_call_but_the_upload_outlasts_one_server_error() {
    let hub = open(unquotes);
    for call in [
        "GET pulls/7/files",
        "GET code-scanning",
        "GET pulls/7/comments",
        "GET issues",
        REVIEW,
        SUMMARY,
    ] {
        hub.fail(call, 1, Response::new(502, "<html>Bad gateway</html>"));
    }
    let outcome = hub.pull_request().run(&[]).exits(1);
    assert!(
        !outcome.run.stderr.contains("warning"),
        "{}",
        outcome.run.stderr
    );
    has_one_of_each(&hub);
    hub.state().only_upload();
}

#[test]
fn an_outage_is_tried_three_times_and_changes_no_verdict() {
    for (edit, code) in [
        (breaks as fn(&Repo), 1),
        (|repo| _ = repo.edit(PDF, "Step 6.", "Six."), 0),
    ] {
        let hub = open(edit);
        hub.fail("GET", usize::MAX, Response::new(503, ""));
        hub.fail("POST", usize::MAX, Response::new(500, ""));
        let outcome = hub
            .pull_request()
            .run(&[])
            .exits(code)
            .logs("GitHub answered 503");
        assert_eq!(outcome.annotations().len(), code as usize);
        assert_eq!(hub.state().count(UPLOAD), 1);
        assert_eq!(hub.state().count("GET issues/7/comments"), 3);
    }
}

#[test]
fn a_write_whose_answer_is_lost_is_not_made_again() {
    let cut = Response::json(200, &json!({"id": 1})).cut_short();
    for answer in [
        Response::hang_up(),
        Response::new(502, ""),
        cut,
        Response::new(200, "<html>"),
    ] {
        let hub = open(breaks);
        hub.lose_answer(REVIEW, answer.clone());
        hub.lose_answer(SUMMARY, answer);
        hub.pull_request().run(NO_UPLOAD).exits(1);
        has_one_of_each(&hub);
        assert!(
            hub.state()
                .summary()
                .contains("1 finding is shown on the diff")
        );
    }
}

#[test]
fn an_upload_whose_answer_is_lost_is_not_made_again() {
    for answer in [
        Response::hang_up(),
        Response::new(502, ""),
        Response::new(503, ""),
    ] {
        let hub = open(breaks);
        hub.lose_answer(UPLOAD, answer);
        hub.pull_request()
            .run(&[])
            .exits(1)
            .logs("may not have arrived");
        hub.state().only_upload();
        has_one_of_each(&hub);
    }
}

#[test]
fn a_write_that_stalls_is_not_made_again() {
    let hub = open(breaks);
    hub.fail(REVIEW, 1, Response::stall());
    let outcome = hub
        .pull_request()
        .run(NO_UPLOAD)
        .exits(1)
        .logs("did not answer in time");
    assert_eq!(
        (hub.state().count(REVIEW), outcome.annotations().len()),
        (1, 1)
    );
    assert!(hub.state().summary().contains("references/missing.md"));
}

#[test]
fn a_github_that_never_answers_is_given_up_on() {
    let hub = open(breaks);
    hub.fail("GET", usize::MAX, Response::stall());
    hub.fail("POST", usize::MAX, Response::stall());
    let outcome = hub
        .pull_request()
        .run(&[])
        .exits(1)
        .logs("did not answer in time");
    assert_eq!(outcome.annotations().len(), 1);
    assert!(hub.state().calls.len() <= 3);
}

#[test]
fn a_secondary_rate_limit_is_waited_out() {
    for status in [403, 429] {
        let hub = open(breaks);
        hub.fail(
            REVIEW,
            1,
            refusal(status, "You have exceeded a secondary rate limit.").header("retry-after", 1),
        );
        let (job, start) = (hub.pull_request(), Instant::now());
        job.run(NO_UPLOAD).exits(1);
        assert!(start.elapsed() >= Duration::from_secs(1));
        has_one_of_each(&hub);
    }
}

#[test]
fn after_a_rate_limit_that_lifts_too_late_nothing_more_is_sent() {
    let reset = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap()
        .as_secs()
        + 3_000;
    let primary = refusal(403, "API rate limit exceeded")
        .header("x-ratelimit-remaining", 0)
        .header("x-ratelimit-reset", reset);
    for answer in [
        primary,
        refusal(403, "You have exceeded a secondary rate limit."),
    ] {
        let hub = open(breaks);
        hub.fail("GET", 1, answer);
        let outcome = hub
            .pull_request()
            .run(&[])
            .exits(1)
            .logs("rate limit is reached");
        assert_eq!(
            (hub.state().calls.len(), outcome.annotations().len()),
            (1, 1)
        );
    }
}

#[test]
fn a_review_that_gets_422_goes_in_the_summary() {
    let hub = open(breaks);
    hub.fail(
        REVIEW,
        1,
        Response::json(
            422,
            &json!({"message": "Unprocessable Entity", "errors": ["No such line"]}),
        ),
    );
    hub.pull_request()
        .run(NO_UPLOAD)
        .exits(1)
        .logs("422 (Unprocessable Entity: No such line)");
    assert_eq!(hub.state().count(REVIEW), 1);
    assert!(hub.state().summary().contains("references/missing.md"));
}

#[test]
fn a_comment_that_someone_deleted_during_the_run_is_no_fault() {
    let hub = open(breaks);
    hub.pull_request().run(NO_UPLOAD).exits(1);
    unquotes(hub.repo.edit(PDF, &dead_link("missing"), "Mended."));
    hub.push();
    hub.intercept("DELETE", 1, |state, request| {
        (state.inline, state.conversation) = Default::default();
        state.answer(request)
    });
    let outcome = hub.pull_request().run(NO_UPLOAD).exits(1);
    assert!(
        !outcome.run.stderr.contains("warning"),
        "{}",
        outcome.run.stderr
    );
    assert!(hub.state().summary().contains("failed"));
}

#[test]
fn a_run_whose_head_has_moved_leaves_the_pull_request_alone() {
    let hub = open(breaks);
    let job = hub.pull_request();
    hub.push();
    job.run(&[]).exits(1).logs("the head moved");
    assert_eq!(hub.state().writes(), [""; 0]);
}

#[test]
fn a_head_that_moves_during_the_upload_gets_no_comment() {
    let hub = open(unquotes);
    hub.intercept(UPLOAD, 1, |state, request| {
        state.head = "1".repeat(40);
        state.answer(request)
    });
    hub.pull_request().run(&[]).exits(1).logs("the head moved");
    assert_eq!(hub.state().writes(), [UPLOAD]);
}

#[test]
fn without_a_token_the_run_still_annotates() {
    let hub = open(breaks);
    let merge = hub.state().merge.clone();
    let outcome = hub
        .pull_request()
        .checkout(&merge, &["--depth=2"])
        .env("GITHUB_TOKEN", "")
        .run(&[]);
    assert_eq!(
        outcome
            .exits(1)
            .logs("GITHUB_TOKEN is not set")
            .annotations()
            .len(),
        1
    );
    assert_eq!(hub.requests().len(), 0);
}

#[test]
fn a_token_that_a_server_echoes_is_struck_out() {
    let hub = open(breaks);
    hub.fail(
        UPLOAD,
        1,
        refusal(400, &format!("bad header: Bearer {TOKEN}")),
    );
    hub.pull_request()
        .run(&["--verbose"])
        .exits(1)
        .logs("Bearer ***");
}

#[test]
fn the_token_follows_no_link_or_redirect_to_another_server() {
    let (hub, other) = (open(breaks), Server::start(|_| refusal(404, "Not Found")));
    let next = format!("<{}/files?page=2>; rel=\"next\"", other.url());
    hub.fail(
        "GET pulls/7/files",
        3,
        Response::json(200, &json!([])).header("link", next),
    );
    hub.fail(
        "GET pulls/7/comments",
        1,
        Response::new(302, "").header("location", other.url()),
    );
    hub.pull_request()
        .run(NO_UPLOAD)
        .exits(1)
        .logs("on another server");
    let [request] = &other.requests()[..] else {
        panic!("{:#?}", other.requests())
    };
    assert_eq!(request.header("authorization"), None);
}

#[test]
fn a_write_follows_the_redirect_of_a_renamed_repository() {
    let hub = open(breaks);
    hub.fail(
        REVIEW,
        1,
        Response::new(307, "").header("location", "/repos/acme/skills/pulls/7/reviews"),
    );
    hub.pull_request().run(NO_UPLOAD).exits(1);
    has_one_of_each(&hub);
}

#[test]
fn delivery_gives_way_before_the_runs_time_limit() {
    let hub = open(breaks);
    hub.fail("GET", usize::MAX, Response::stall());
    let outcome = hub
        .pull_request()
        .env("SKILLWIRE_REQUEST_TIMEOUT", "")
        .run(&["--timeout", "5"])
        .exits(1);
    assert_eq!(outcome.annotations().len(), 1);
}
