//! The comment on stale text stands where the author is looking.

use super::*;

fn with_instructions(edit: impl FnOnce(&Repo)) -> Hub {
    let hub = Hub::new();
    let lines = "Read `docs/old-guide.md`.\n".repeat(5) + "Call `open_kiln`.\n";
    hub.repo
        .write("AGENTS.md", lines)
        .write("docs/old-guide.md", "Old.\n");
    hub.repo
        .write("src/api.py", "import os\n\ndef open_kiln():\n    pass\n")
        .commit();
    open_on(hub, edit)
}

fn writes(hub: &Hub) -> Vec<String> {
    hub.state().calls.clear();
    hub.pull_request().run(NO_UPLOAD).exits(0);
    hub.state().writes()
}

#[test]
fn a_deleted_definition_gets_its_comment_beside_the_deletion() {
    let hub = with_instructions(|repo| _ = repo.write("src/api.py", "import os\n"));
    writes(&hub);
    let comments = hub.state().open_comments();
    assert_eq!(
        (comments.len(), &*comments[0].path, comments[0].line),
        (1, "src/api.py", Some(1))
    );
    assert!(comments[0].body.contains("`AGENTS.md:6`"));
}

#[test]
fn a_moved_file_gets_one_comment_which_goes_with_the_fix() {
    let hub = with_instructions(|repo| _ = repo.rename("docs/old-guide.md", "docs/guide.md"));
    assert_eq!(
        writes(&hub),
        ["POST pulls/7/comments", "POST issues/7/comments"]
    );
    let comment = hub.state().inline[0].clone();
    assert_eq!(
        (&*comment.path, comment.is_on_file),
        ("docs/guide.md", true)
    );
    assert!(
        (1..=5).all(|line| comment.body.contains(&format!("`AGENTS.md:{line}`"))),
        "{}",
        comment.body
    );
    assert_eq!(writes(&hub), [""; 0]);

    hub.repo.write("AGENTS.md", "Read `docs/guide.md`.\n");
    hub.push();
    writes(&hub);
    assert_eq!(hub.state().inline, []);
}

#[test]
fn a_deleted_file_takes_the_comment_itself() {
    let hub = with_instructions(|repo| _ = repo.remove("docs/old-guide.md"));
    writes(&hub);
    assert_eq!(hub.state().open_comments()[0].path, "docs/old-guide.md");
}
