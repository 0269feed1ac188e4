//! The life of a comment, from the push that causes it to the push that ends it.

use std::collections::BTreeSet;

use super::hub::{BOT, Comment, refusal};
use super::*;

/// Runs the pull request as it stands, and gives the writes that the run made.
fn run(hub: &Hub, code: i32) -> Vec<String> {
    hub.state().calls.clear();
    hub.pull_request().run(NO_UPLOAD).exits(code);
    hub.state().writes()
}

fn mend(hub: &Hub) {
    hub.repo.edit(PDF, &dead_link("missing"), "Mended.");
    hub.push();
}

fn reply_to_first(hub: &Hub) {
    let first = hub.state().inline[0].clone();
    hub.state().reply(&first, "Is it?");
}

#[test]
fn a_rerun_writes_nothing() {
    let hub = open(|repo| (breaks(repo), unquotes(repo)).0);
    assert_eq!(
        run(&hub, 1),
        ["POST pulls/7/reviews", "POST issues/7/comments"]
    );
    assert_eq!(run(&hub, 1), [""; 0]);
}

#[test]
fn a_moved_line_keeps_its_comment() {
    let hub = open(breaks);
    run(&hub, 1);
    hub.repo.edit(PDF, "Step 6.", "More.\nStep 6.");
    hub.push();
    assert_eq!(run(&hub, 1), [""; 0]);
    assert_eq!(hub.state().inline[0].line, Some(16));
}

#[test]
fn a_comment_that_an_edit_took_off_the_diff_is_not_posted_again_but_listed() {
    let hub = open(breaks);
    run(&hub, 1);
    hub.repo.edit(PDF, "Read [", "First read [");
    hub.push();
    run(&hub, 1);
    assert_eq!(hub.state().inline.len(), 1);
    assert!(hub.state().summary().contains("references/missing.md"));
}

#[test]
fn a_fixed_finding_loses_its_comment_and_the_summary_says_so() {
    let hub = open(breaks);
    run(&hub, 1);
    mend(&hub);
    run(&hub, 0);
    assert_eq!(hub.state().inline, []);
    assert!(hub.state().summary().contains("skillwire passed"));
    assert_eq!(run(&hub, 0), [""; 0]);
}

#[test]
fn a_comment_that_someone_answered_is_marked_fixed_and_keeps_its_reply() {
    let hub = open(unquotes);
    run(&hub, 1);
    reply_to_first(&hub);
    hub.repo.edit(PDF, "when: a", "when a");
    hub.push();
    run(&hub, 0);
    let [ours, reply] = &hub.state().inline.clone()[..] else {
        panic!("a comment is lost")
    };
    assert!(
        ours.body.contains("**Fixed** as of") && !ours.body.contains("```suggestion"),
        "{}",
        ours.body
    );
    assert_eq!(reply.body, "Is it?");
    assert_eq!(run(&hub, 0), [""; 0]);
}

#[test]
fn a_fault_that_comes_back_reopens_its_conversation() {
    let hub = open(breaks);
    run(&hub, 1);
    reply_to_first(&hub);
    hub.repo
        .write("skills/pdf/references/missing.md", "Here.\n");
    hub.push();
    run(&hub, 0);
    hub.repo.remove("skills/pdf/references/missing.md");
    hub.push();
    run(&hub, 1);
    assert_eq!(hub.state().open_comments().len(), 1);
    assert_eq!(hub.state().reviews.len(), 1);
}

#[test]
fn a_suppressed_finding_is_not_called_fixed() {
    let hub = open(breaks);
    run(&hub, 1);
    reply_to_first(&hub);
    hub.repo.edit(
        PDF,
        "Step 14.",
        "<!-- skillwire: ignore[skill/broken-reference] made at install time -->",
    );
    hub.push();
    run(&hub, 0);
    assert!(hub.state().inline[0].body.contains("**Suppressed**"));
    assert!(hub.state().summary().contains("made at install time"));
}

#[test]
fn a_marker_counts_only_at_the_start_of_our_own_comment() {
    let hub = open(breaks);
    run(&hub, 1);
    let mut state = hub.state();
    let (summary, comment) = (state.conversation.remove(0).body, state.inline.remove(0));
    for author in ["mallory", "github-actions", "other[bot]"] {
        state.say(author, &summary.replace("failed", "passed"));
        state.add_inline(Comment {
            author: author.into(),
            ..comment.clone()
        });
    }
    state.say(BOT, &format!("Another workflow quotes:\n{summary}"));
    drop(state);
    assert_eq!(
        run(&hub, 1),
        ["POST pulls/7/reviews", "POST issues/7/comments"]
    );
}

#[test]
fn another_app_and_a_person_know_their_own_comments() {
    for (token, viewer) in [("ghs_app", "acme-review[bot]"), ("github_pat_1", "grace")] {
        let hub = open(breaks);
        hub.state().token = token;
        hub.state().viewer = viewer.into();
        run(&hub, 1);
        assert_eq!(run(&hub, 1), [""; 0]);
        hub.fail("POST /graphql", 3, refusal(502, ""));
        assert_eq!(run(&hub, 1), [""; 0]);
    }
}

#[test]
fn a_suggestion_over_several_lines_stands_on_all_of_them() {
    let hub = open(|repo| {
        _ = repo.edit(
            PDF,
            "Does the pdf job.",
            "Fills forms.\n  Use when: a PDF is named.",
        )
    });
    run(&hub, 1);
    let comment = hub.state().inline[0].clone();
    assert_eq!(
        (comment.start_line, comment.line),
        (Some(3), Some(4)),
        "{}",
        comment.body
    );
    assert!(comment.body.contains("```suggestion"));
}

#[test]
fn our_comments_are_found_on_any_page() {
    let hub = open(breaks);
    for _ in 0..230 {
        hub.state().say("ada", "Thanks.");
        hub.state().add_inline(Comment {
            author: "ada".into(),
            path: PDF.into(),
            ..Comment::default()
        });
    }
    run(&hub, 1);
    assert_eq!(run(&hub, 1), [""; 0]);
}

#[test]
fn a_file_is_found_on_any_page_of_the_diff() {
    let hub = open(|repo| {
        breaks((0..150).fold(repo, |repo, n| {
            repo.write(&format!("docs/{n}.txt"), format!("{n}\n"))
        }))
    });
    run(&hub, 1);
    assert_eq!(hub.state().open_comments().len(), 1);
}

#[test]
fn doubles_that_parallel_runs_left_are_removed() {
    let hub = open(breaks);
    run(&hub, 1);
    let summary = hub.state().summary();
    let comment = hub.state().inline[0].clone();
    hub.state().say(BOT, &summary);
    hub.state().add_inline(comment.clone());
    run(&hub, 1);
    assert_eq!(hub.state().inline, [comment]);
    assert_eq!(hub.state().summary(), summary);
}

#[test]
fn two_categories_leave_each_other_alone() {
    let hub = open(breaks);
    run(&hub, 1);
    mend(&hub);
    hub.state().calls.clear();
    hub.pull_request().run(&["--category", "docs"]).exits(0);
    assert_eq!(hub.state().writes(), ["POST code-scanning/sarifs"]);
    assert_eq!(hub.state().only_upload().category(), "docs");
}

#[test]
fn an_error_takes_the_place_of_a_warning_that_nobody_answered() {
    let hub = open(|repo| {
        (0..31).for_each(|n| {
            _ = repo.write(
                &format!("skills/w{n}/SKILL.md"),
                skill(&format!("x{n}"), "Hi."),
            )
        })
    });
    run(&hub, 0);
    let last = hub.state().inline[29].clone();
    hub.state().reply(&last, "Why?");
    breaks(&hub.repo);
    hub.push();
    run(&hub, 1);
    let open = hub.state().open_comments();
    assert_eq!((open.len(), open[29].path.as_str()), (30, PDF));
    assert!(open.contains(&last));
}

#[test]
fn five_runs_over_500_changing_findings_leave_one_summary_and_only_true_comments() {
    let hub = project();
    hub.branch();
    let pushes = [
        (0, 0..500),
        (3, 0..500),
        (3, 10..510),
        (7, 200..700),
        (7, 695..700),
    ];
    for (padding, faults) in pushes {
        let lines: Vec<_> = std::iter::repeat_n("Padding.".to_owned(), padding)
            .chain(faults.clone().map(dead_link))
            .collect();
        hub.repo.write(PDF, skill("pdf", &lines.join("\n")));
        hub.push();
        assert_eq!(
            hub.pull_request().run(NO_UPLOAD).exits(1).outputs["errors"],
            faults.len().to_string()
        );

        let mut state = hub.state();
        let open = state.open_comments();
        let about = |comment: &Comment| {
            faults
                .clone()
                .find(|n| comment.body.contains(&format!("references/{n}.md")))
        };
        let subjects: BTreeSet<_> = open
            .iter()
            .map(|comment| about(comment).expect("a stale comment"))
            .collect();
        assert_eq!(
            (open.len(), subjects.len()),
            (faults.len().min(30), faults.len().min(30))
        );
        assert!(
            state
                .summary()
                .contains(&format!("failed: {} errors", faults.len())),
            "{}",
            state.summary()
        );
        state.reply(&open[0], "Seen.");
    }
    assert_eq!(
        hub.state()
            .inline
            .iter()
            .filter(|comment| comment.body == "Seen.")
            .count(),
        5
    );
}

#[test]
fn the_summary_names_a_fix_command_that_a_moving_base_does_not_change() {
    let hub = open(unquotes);
    hub.pull_request().run(&["-C", "skills/pdf"]).exits(1);
    let summary = hub.state().summary().to_owned();
    assert!(
        summary.contains("`skillwire check --fix --base origin/main skills/pdf` clears 1"),
        "{summary}"
    );
    hub.advance_main(breaks_another);
    hub.pull_request().run(&["-C", "skills/pdf"]).exits(1);
    assert_eq!(hub.state().summary(), summary);
}
