//! A pull request that is merged or closed while its run goes on.

use super::hub::{Ending, Outcome, refusal};
use super::*;

const UPLOAD: &str = "POST code-scanning/sarifs";

/// Ends the pull request just before GitHub answers `call`.
fn end_at(hub: &Hub, call: &str, ending: Ending) {
    hub.intercept(call, 1, move |state, request| {
        state.end(ending);
        state.answer(request)
    });
}

#[track_caller]
fn assert_left_alone(hub: &Hub, outcome: Outcome, how: &str) {
    let outcome = outcome.exits(1).logs(&format!("was {how} during the run"));
    let state = hub.state();
    assert_eq!((state.reviews.len(), state.conversation.len()), (0, 0));
    let said = [
        &outcome.run.stdout,
        &outcome.run.stderr,
        &outcome.step_summary,
    ];
    for text in said {
        assert!(
            !text.contains("permissions") && !text.contains("::warning"),
            "{text}"
        );
    }
    assert!(outcome.step_summary.contains("failed: 1 error"));
}

#[test]
fn one_that_ends_during_the_analysis_gets_no_write() {
    for (ending, how) in [(Ending::Merged, "merged"), (Ending::Closed, "closed")] {
        let hub = open(breaks);
        let job = hub.pull_request();
        hub.state().end(ending);
        assert_left_alone(&hub, job.run(&[]), how);
        assert_eq!(hub.state().writes(), [""; 0]);
    }
}

#[test]
fn an_upload_that_a_merge_overtakes_brings_no_advice_about_permissions() {
    for comments in ["auto", "none"] {
        let hub = open(breaks);
        end_at(&hub, UPLOAD, Ending::Merged);
        let outcome = hub.pull_request().run(&["--comments", comments]);
        assert_left_alone(&hub, outcome, "merged");
        assert_eq!(hub.state().uploads.len(), 0);
    }
}

#[test]
fn one_that_ends_just_before_the_review_gets_none() {
    for (call, flags) in [
        ("GET code-scanning/sarifs", &[][..]),
        ("GET pulls/7/comments", NO_UPLOAD),
    ] {
        let hub = open(unquotes);
        end_at(&hub, call, Ending::Closed);
        assert_left_alone(&hub, hub.pull_request().run(flags), "closed");
    }
}

#[test]
fn a_review_that_is_refused_after_a_merge_brings_no_advice_about_permissions() {
    let hub = open(breaks);
    hub.intercept("POST pulls/7/reviews", 1, |state, _| {
        state.end(Ending::Merged);
        refusal(403, "Unable to create comment because issue is locked.")
    });
    assert_left_alone(&hub, hub.pull_request().run(NO_UPLOAD), "merged");
}
