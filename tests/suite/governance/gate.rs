//! `ci`: the base's wires, and approvals.

use serde_json::{Value, json};

use super::endpoint::Quipu;
use super::{CHANGED, CONFIG, CROSSED, assert_says, wire};
use crate::ci::hub::{Hub, Outcome, refusal};
use crate::support::Repo;
use crate::support::server::Response;

const QUIET: &[&str] = &["--no-upload-sarif", "--comments", "none"];
const REVIEWS: &str = "GET pulls/7/reviews";

/// A pull request by `ada`.
fn open(config: &str, edit: impl FnOnce(&Repo)) -> Hub {
    let hub = Hub::new();
    hub.repo.write(CONFIG, config).write("deploy/a", "one\n");
    hub.branch();
    edit(&hub.repo);
    hub.push();
    hub
}

fn crosses(repo: &Repo) {
    repo.write("deploy/a", "one\ntwo\n");
}

fn awaiting(approvers: &str) -> Hub {
    open(
        &format!(
            "{}approvers = [{approvers}]\n",
            wire("release", "deploy/**", "require-approval")
        ),
        crosses,
    )
}

fn review(login: &str, state: &str, commit: &str) -> Value {
    json!({"id": 1, "user": {"login": login}, "state": state, "commit_id": commit})
}

fn run_with(hub: &Hub, reviews: &[Value]) -> Outcome {
    hub.fail(REVIEWS, 1, Response::json(200, &json!(reviews)));
    hub.pull_request().run(QUIET)
}

fn head(hub: &Hub) -> String {
    hub.state().head.clone()
}

#[test]
fn deleting_a_wire_and_crossing_it_fails_and_both_are_posted() {
    let hub = open(&wire("frozen", "deploy/**", "deny"), |repo| {
        crosses(repo.write(CONFIG, "# Nothing.\n"))
    });
    let outcome = hub.pull_request().run(&["--no-upload-sarif"]).exits(1);
    assert_eq!(
        outcome.new_findings(),
        [
            format!("error {CROSSED} deploy/a:2"),
            format!("warning {CHANGED} {CONFIG}:1")
        ]
    );
    assert_eq!(hub.state().inline.len(), 2);
}

#[test]
fn pointing_the_endpoint_elsewhere_and_crossing_its_wire_fails() {
    let (ours, theirs) = (Quipu::open(), Quipu::open());
    let hub = open(&ours.config(), |repo| {
        crosses(repo.write(CONFIG, theirs.config()))
    });
    for scope in ["changed", "all"] {
        let job = hub
            .pull_request()
            .env("SKILLWIRE_OFFLINE", "false")
            .env("SKILLWIRE_SCOPE", scope);
        let outcome = job.run(QUIET).exits(1);
        assert_eq!(
            outcome.new_findings(),
            [
                format!("error {CROSSED} deploy/a:2"),
                format!("warning {CHANGED} {CONFIG}:2")
            ]
        );
        assert_eq!(outcome.report["sources"][0]["state"], "live");
    }
    assert!(theirs.server.requests().is_empty());
}

#[test]
fn only_the_wires_of_the_base_branch_hold() {
    let hub = open("", |repo| {
        crosses(repo.write(CONFIG, wire("new", "deploy/**", "deny")))
    });
    hub.pull_request().run(QUIET).exits(0);
    let hub = open("", crosses);
    hub.advance_main(|repo| _ = repo.write(CONFIG, wire("since", "deploy/**", "deny")));
    assert_eq!(
        hub.pull_request().run(QUIET).exits(1).new_findings(),
        [format!("error {CROSSED} deploy/a:2")]
    );
}

#[test]
fn an_approval_of_the_current_head_settles_a_wire_until_the_next_push() {
    let hub = awaiting("'@Grace'");
    assert_says(
        &run_with(&hub, &[]).exits(1).report["findings"][0]["help"],
        "until one of its approvers (`@Grace`)",
    );
    let reviews = [
        review("grace", "APPROVED", &head(&hub)),
        review("grace", "COMMENTED", &head(&hub)),
    ];
    assert_eq!(
        run_with(&hub, &reviews).exits(0).new_findings(),
        [format!("note {CROSSED} deploy/a:2")]
    );
    hub.repo.write("unrelated", "");
    hub.push();
    run_with(&hub, &reviews).exits(1);
}

#[test]
fn the_author_a_stranger_and_a_withdrawn_approval_do_not_count() {
    let hub = awaiting("'ada', 'grace'");
    let by = |login, state| review(login, state, &head(&hub));
    for reviews in [
        vec![by("Ada", "APPROVED")],
        vec![
            by("mallory", "APPROVED"),
            json!({"user": null, "state": "APPROVED", "commit_id": null}),
        ],
        vec![by("grace", "APPROVED"), by("grace", "CHANGES_REQUESTED")],
        vec![by("grace", "DISMISSED")],
    ] {
        run_with(&hub, &reviews).exits(1);
    }
}

#[test]
fn the_pull_request_cannot_name_its_own_approver() {
    let hub = awaiting("'grace'");
    hub.repo.edit(CONFIG, "grace", "mallory");
    hub.push();
    run_with(&hub, &[review("mallory", "APPROVED", &head(&hub))]).exits(1);
}

#[test]
fn an_active_member_approves_for_a_team() {
    let hub = awaiting("'acme/release'");
    let reviews = [review("grace", "APPROVED", &head(&hub))];
    for (state, code) in [("active", 0), ("pending", 1)] {
        hub.fail(
            "GET /orgs/acme/teams/release/memberships/grace",
            1,
            Response::json(200, &json!({"state": state})),
        );
        assert_eq!(
            run_with(&hub, &reviews).exits(code).report["gaps"],
            json!([])
        );
    }
    let unseen = run_with(&hub, &reviews).exits(1);
    assert_says(
        &unseen.report["gaps"][0]["reason"],
        "does not count for the team `acme/release`",
    );
}

#[test]
fn reviews_that_cannot_be_read_are_a_gap_and_no_approval() {
    let hub = awaiting("'grace'");
    hub.fail(
        REVIEWS,
        1,
        refusal(403, "Resource not accessible by integration"),
    );
    assert_says(
        &hub.pull_request().run(QUIET).exits(1).report["gaps"][0]["reason"],
        "`pull-requests: read`",
    );
}

#[test]
fn no_review_is_fetched_unless_something_awaits_one() {
    let needs = wire("release", "deploy/**", "escalate");
    let uncrossed = open(&format!("approvers = ['grace']\n{needs}"), |repo| {
        _ = repo.write("other", "")
    });
    for (hub, findings) in [
        (uncrossed, vec![]),
        (
            open(&needs, crosses),
            vec![format!("warning {CROSSED} deploy/a:2")],
        ),
    ] {
        assert_eq!(
            hub.pull_request().run(QUIET).exits(0).new_findings(),
            findings
        );
        assert_eq!(hub.state().count(REVIEWS), 0);
    }
}

#[test]
fn a_wire_in_turtle_takes_its_approvers_from_the_configuration() {
    let hub = Hub::new();
    let policy = super::turtle::policy("release", "deploy/**", "; aegis:effect \"escalate\"");
    hub.repo
        .write("a.ttl", super::turtle::PREFIXES.to_owned() + &policy);
    hub.repo.write(
        CONFIG,
        "approvers = ['alan']\n[policies]\nfiles = ['a.ttl']\napprovers.release = ['grace']\n",
    );
    hub.branch();
    crosses(&hub.repo);
    hub.push();
    run_with(&hub, &[review("alan", "APPROVED", &head(&hub))]).exits(1);
    run_with(&hub, &[review("grace", "APPROVED", &head(&hub))]).exits(0);
}

#[test]
fn the_want_of_an_approval_fails_no_push() {
    let hub = awaiting("'grace'");
    let base = hub.state().opened_on.clone();
    let outcome = hub
        .pushed("refs/heads/topic", Some(&base))
        .run(QUIET)
        .exits(0);
    assert_eq!(
        outcome.new_findings(),
        [format!("note {CROSSED} deploy/a:2")]
    );
}

#[test]
fn an_approver_accepts_a_new_suppression_of_a_protected_finding() {
    let hub = open("approvers = ['grace']\n", |repo| {
        let comment = "# skillwire: ignore[tripwire/defective-wire] kept for another tool\n";
        repo.write(
            CONFIG,
            format!("[[tripwire]]\neffect = 'deny'\nname = 'a'\n{comment}paths = ['/a']\n"),
        );
    });
    assert_eq!(
        run_with(&hub, &[]).exits(1).report["added_suppressions"][0]["honoured"],
        false
    );
    let approved = run_with(&hub, &[review("grace", "APPROVED", &head(&hub))]).exits(0);
    assert_eq!(approved.report["added_suppressions"][0]["honoured"], true);
}
