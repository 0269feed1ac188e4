//! Comments that a release left on a pull request, which today's `ci` must know for its own.

use serde::Deserialize;

use super::Release;
use super::case::Files;
use crate::ci::hub::{BOT, Comment, Hub};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    base: Files,
    head: Files,
    posted: Vec<Posted>,
}

/// What the runs with one command line wrote.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Posted {
    arguments: Vec<String>,
    summary: String,
    inline: Vec<Inline>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Inline {
    path: String,
    line: usize,
    /// Its body while the finding stands, and after the finding has gone.
    open: String,
    fixed: String,
}

/// The recorded pull request, with no comment yet.
pub(super) fn pull_request(release: &Release) -> Hub {
    let (record, hub): (Record, _) = (release.toml("comments.toml"), Hub::new());
    release.lay_out(&hub.repo, &record.base);
    hub.branch();
    release.lay_out(&hub.repo, &record.head);
    hub.push();
    hub
}

/// Calls `test` with each recorded set of comments in place, with `body` for those on the diff.
fn with_comments(body: fn(&Inline) -> &String, test: impl Fn(&Hub, &[&str])) {
    for release in Release::all() {
        let all = release.toml::<Record>("comments.toml").posted;
        assert!(
            all.iter().any(|posted| !posted.inline.is_empty()),
            "no comment is recorded"
        );
        for posted in all {
            let hub = pull_request(&release);
            hub.state().say(BOT, &posted.summary);
            for inline in &posted.inline {
                hub.state().add_inline(Comment {
                    author: BOT.into(),
                    body: body(inline).clone(),
                    path: inline.path.clone(),
                    line: Some(inline.line),
                    ..Comment::default()
                });
            }
            test(
                &hub,
                &posted
                    .arguments
                    .iter()
                    .map(String::as_str)
                    .collect::<Vec<_>>(),
            );
        }
    }
}

fn assert_all_open_and_none_doubled(hub: &Hub, arguments: &[&str]) {
    let ids = |comments: &[Comment]| {
        comments
            .iter()
            .map(|comment| comment.id)
            .collect::<Vec<_>>()
    };
    let inline = hub.state().inline.clone();
    let conversation = hub.state().conversation.clone();
    hub.pull_request().run(arguments).exits(1);
    let state = hub.state();
    assert_eq!(
        ids(&state.open_comments()),
        ids(&inline),
        "{inline:#?} became {:#?}",
        state.inline
    );
    assert_eq!(
        ids(&state.conversation),
        ids(&conversation),
        "{:#?}",
        state.conversation
    );
}

#[test]
fn open_comments_and_the_summary_are_kept_and_not_posted_again() {
    with_comments(|inline| &inline.open, assert_all_open_and_none_doubled);
}

#[test]
fn comments_marked_fixed_are_reopened_and_not_posted_again() {
    with_comments(|inline| &inline.fixed, assert_all_open_and_none_doubled);
}

#[test]
fn open_comments_go_with_their_findings_and_the_summary_is_updated() {
    with_comments(
        |inline| &inline.open,
        |hub, arguments| {
            let summary = hub.state().summary();
            hub.repo.git(&["read-tree", "-u", "--reset", "main"]);
            hub.push();
            hub.pull_request().run(arguments).exits(0);
            assert_eq!(hub.state().inline, []);
            assert_ne!(hub.state().summary(), summary);
        },
    );
}
