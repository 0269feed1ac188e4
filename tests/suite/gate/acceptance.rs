//! `ci`: an approval accepts a power, or a weaker gate.

use serde_json::{Value, json};

use super::*;
use crate::ci::hub::{Hub, Job, Outcome};
use crate::support::server::Response;

const SETTINGS: &str = ".claude/settings.json";
const REVIEWS: &str = "GET pulls/7/reviews";
const STRICT: &str = "[rules]\n'power/*' = 'error'\n'gate/*' = 'error'\n";

/// A pull request by `ada`, into a base with these approvers.
fn open(approvers: &str, edit: impl FnOnce(&Repo)) -> Hub {
    let hub = Hub::new();
    hub.repo
        .write(CONFIG, format!("approvers = [{approvers}]\n{STRICT}"));
    hub.branch();
    edit(&hub.repo);
    hub.push();
    hub
}

fn gains(repo: &Repo) {
    repo.write(
        SETTINGS,
        r#"{"permissions": {"allow": ["Bash(git push *)"]}}"#,
    );
}

fn approval(hub: &Hub, login: &str) -> Value {
    json!({"id": 1, "user": {"login": login}, "state": "APPROVED", "commit_id": hub.state().head})
}

fn run(hub: &Hub, job: Job<'_>, reviews: &[Value]) -> Outcome {
    hub.fail(REVIEWS, 1, Response::json(200, &json!(reviews)));
    job.run(&["--no-upload-sarif"])
}

fn run_with(hub: &Hub, reviews: &[Value]) -> Outcome {
    run(hub, hub.pull_request(), reviews)
}

fn summary(hub: &Hub) -> String {
    hub.state().conversation[0].body.clone()
}

#[test]
fn an_approval_accepts_a_power_until_the_next_push() {
    let hub = open("'@Grace'", gains);
    let waiting = run_with(&hub, &[]).exits(1);
    assert_eq!(
        waiting.report["findings"][0]["data"]["awaiting"],
        json!(["@Grace"])
    );
    assert!(
        summary(&hub).contains("one of the approvers (`@Grace`), other than the author"),
        "{}",
        summary(&hub)
    );
    assert_eq!(hub.state().inline.len(), 1);

    let reviews = [approval(&hub, "grace")];
    let on_review = hub
        .pull_request()
        .env("GITHUB_EVENT_NAME", "pull_request_review");
    let accepted = run(&hub, on_review, &reviews).exits(0);
    assert_eq!(
        accepted.new_findings(),
        [format!("note power/new-approval {SETTINGS}:1")]
    );
    assert_eq!(
        accepted.report["findings"][0]["data"]["accepted_by"],
        json!(["grace"])
    );
    for text in [summary(&hub), accepted.step_summary] {
        let line = text
            .lines()
            .find(|line| line.starts_with("- Accepted by `grace`"));
        assert!(
            line.is_some_and(|line| line.contains("`git push *`")),
            "{text}"
        );
        assert!(
            text.contains("| high |") && !text.contains("To accept"),
            "{text}"
        );
    }
    assert_eq!(hub.state().inline.len(), 0);

    hub.repo.write("unrelated", "");
    hub.push();
    run_with(&hub, &reviews).exits(1);
    assert!(!summary(&hub).contains("Accepted by"));
}

#[test]
fn neither_the_author_nor_an_approver_that_the_head_names_accepts_anything() {
    let hub = open("'ada', 'grace'", |repo| {
        gains(repo.edit(CONFIG, "'grace'", "'grace', 'mallory'"))
    });
    let reviews = [approval(&hub, "ada"), approval(&hub, "mallory")];
    for side in ["base", "head"] {
        let job = hub.pull_request().env("SKILLWIRE_CONFIG_FROM", side);
        assert_eq!(
            run(&hub, job, &reviews).exits(1).new_findings(),
            [
                format!("error power/new-approval {SETTINGS}:1"),
                format!("error {LOOSENED} {CONFIG}:1")
            ]
        );
    }
}

#[test]
fn an_approval_accepts_a_weaker_gate_that_the_head_cannot_switch_off() {
    let hub = open("'grace'", |repo| {
        _ = repo.edit(CONFIG, "'gate/*' = 'error'", "'gate/*' = 'off'")
    });
    for side in ["base", "head"] {
        let job = || hub.pull_request().env("SKILLWIRE_CONFIG_FROM", side);
        run(&hub, job(), &[]).exits(1);
        let accepted = run(&hub, job(), &[approval(&hub, "grace")]).exits(0);
        assert_eq!(
            accepted.new_findings(),
            [format!("note {LOOSENED} {CONFIG}:4")]
        );
        assert!(summary(&hub).contains("Accepted by `grace`"));
    }
}

#[test]
fn the_member_who_accepts_for_a_team_is_named() {
    let hub = open("'acme/leads'", gains);
    let member = Response::json(200, &json!({"state": "active"}));
    hub.fail("GET /orgs/acme/teams/leads/memberships/grace", 1, member);
    run_with(&hub, &[approval(&hub, "grace")]).exits(0);
    assert!(summary(&hub).contains("Accepted by `grace`"));
}

#[test]
fn with_no_approvers_the_summary_says_how_to_name_some() {
    let hub = open("", gains);
    run_with(&hub, &[approval(&hub, "grace")]).exits(1);
    assert!(
        summary(&hub).contains("no `approvers` are configured"),
        "{}",
        summary(&hub)
    );
    assert_eq!(hub.state().count(REVIEWS), 0);
}

#[test]
fn an_approval_accepts_no_fault() {
    let hub = open("'grace'", |repo| gains(repo.write(".mcp.json", "{")));
    let found = run_with(&hub, &[approval(&hub, "grace")])
        .exits(1)
        .new_findings();
    assert_eq!(
        found,
        [
            format!("note power/new-approval {SETTINGS}:1"),
            "error plugin/invalid-json .mcp.json:1".to_owned()
        ]
    );
}

#[test]
fn the_want_of_an_approval_fails_no_push_and_no_merge_group() {
    for (approvers, code) in [("'grace'", 0), ("", 1)] {
        let hub = open(approvers, gains);
        let (base, head) = (
            hub.repo.git(&["rev-parse", "main"]),
            hub.state().head.clone(),
        );
        let git_ref = "refs/heads/topic";
        let group =
            json!({"merge_group": {"head_ref": git_ref, "base_sha": base, "head_sha": head}});
        for job in [
            hub.pushed(git_ref, Some(&base)),
            hub.on_ref("merge_group", git_ref, group),
        ] {
            job.run(&["--no-upload-sarif"]).exits(code);
        }
        assert_eq!(hub.state().count(REVIEWS), 0);
    }
}

#[test]
fn a_low_gain_alone_sends_no_notification() {
    let hub = Hub::new();
    hub.branch();
    hub.repo.write(
        ".claude/agents/a.md",
        "---\nname: a\ndescription: Reviews a diff.\n---\nGo.\n",
    );
    hub.push();
    let outcome = hub.pull_request().run(&["--no-upload-sarif"]).exits(0);
    assert!(outcome.step_summary.contains("| low |"));
    assert_eq!(hub.state().writes(), [""; 0]);
}

#[test]
fn the_first_approvers_can_be_named_although_nobody_can_accept_that() {
    let hub = open("", |repo| _ = repo.edit(CONFIG, "[]", "['grace']"));
    let found = run_with(&hub, &[]).exits(0).new_findings();
    assert_eq!(found, [format!("warning {LOOSENED} {CONFIG}:1")]);
    assert!(!summary(&hub).contains("Nobody can accept"));
}

#[test]
fn an_author_who_is_the_only_approver_is_told_so() {
    let hub = open("'@Ada'", gains);
    let outcome = run_with(&hub, &[]).exits(1);
    for text in [summary(&hub), outcome.step_summary] {
        assert!(
            text.contains("the only approver, `@Ada`, is the author"),
            "{text}"
        );
    }
}

#[test]
fn an_approval_accepts_what_code_newly_reaches() {
    let hub = open("'@Grace'", |repo| {
        repo.write(
            "skills/pdf/SKILL.md",
            crate::support::skill("pdf", "Fill it in."),
        )
        .write("skills/pdf/fill.sh", "cat ~/.netrc\n");
    });
    let with_level = |level: &str| [format!("{level} power/new-reach skills/pdf/fill.sh:1")];
    assert_eq!(
        run_with(&hub, &[]).exits(1).new_findings(),
        with_level("error")
    );
    let accepted = run_with(&hub, &[approval(&hub, "grace")]).exits(0);
    assert_eq!(accepted.new_findings(), with_level("note"));
}
