//! What the README shows is what the product does.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::ci::hub::Hub;
use crate::support::Repo;

const README: &str = include_str!("../../README.md");

/// What the README says that the example's review holds.
const REVIEW: [&str; 5] = [
    "| the project in Claude Code | run `git push *` without asking |",
    "| the project in Codex | run commands outside the sandbox |",
    "| `copy-editor` agent | use every tool",
    "This change renames `scripts/fill.py`",
    "This change renames the agent `style-checker`",
];

/// Copies a directory of `examples/` over `to`.
fn lay(repo: &Repo, example: &str, to: &str) {
    let from = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("examples")
        .join(example)
        .join(".");
    fs::create_dir_all(repo.root().join(to)).unwrap();
    assert!(
        repo.isolated("cp")
            .arg("-R")
            .arg(from)
            .arg(repo.root().join(to))
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn each_command_that_the_readme_shows_runs() {
    let repo = Repo::new();
    lay(&repo, "demo", "examples/demo");
    repo.write("skillwire.toml", include_str!("../../skillwire.toml"))
        .commit();
    repo.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    let commands = README
        .split("```sh")
        .skip(1)
        .flat_map(|block| block.lines().take_while(|line| *line != "```"))
        .filter_map(|line| line.strip_prefix("skillwire "));
    let mut codes = Vec::new();
    for command in commands {
        let run = repo.run(
            &command
                .split(" #")
                .next()
                .unwrap()
                .split_whitespace()
                .collect::<Vec<_>>(),
        );
        assert!(
            !run.stdout.is_empty() || !run.stderr.is_empty(),
            "{command}"
        );
        codes.push(run.code);
    }
    // The configuration excludes the example, which has faults on purpose.
    assert_eq!(codes, [0; 5]);
}

#[test]
#[cfg(unix)]
fn the_example_script_prints_what_the_readme_shows() {
    let repo = Repo::without_git();
    let mut script =
        repo.isolated(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/review.sh"));
    let run = crate::support::Run::of(script.env("EXAMPLE_BINARY", repo.skillwire().get_program()));
    assert_eq!(run.code, 1, "{run:#?}");
    for shown in REVIEW {
        assert!(run.stdout.contains(shown), "{shown} in {}", run.stdout);
    }
    assert!(README.contains("\nexamples/review.sh "));
}

#[test]
fn the_table_of_hosts_is_the_generated_one() {
    let repo = Repo::without_git();
    assert_eq!(repo.run(&["generate", "files"]).code, 0);
    let page = repo.read("docs/files.md");
    let table = page
        .split("\n\n")
        .find(|part| part.starts_with("| Host |"))
        .unwrap();
    assert!(
        README.contains(&format!("\n\n{table}\n\n")),
        "The README needs this table:\n\n{table}"
    );
}

/// `examples/picture.py` draws the file that this leaves.
#[test]
fn the_example_pull_request_gets_the_review_in_the_picture() {
    let hub = Hub::new();
    lay(&hub.repo, "demo-base", ".");
    hub.repo.commit();
    hub.branch();
    lay(hub.repo.remove("skills").remove(".claude"), "demo", ".");
    hub.push();
    // Otherwise the stale name would be a code scanning alert, which the stand-in does not draw.
    hub.pull_request().run(&["--comments", "all"]).exits(1);

    let state = hub.state();
    let summary = state.summary();
    let drawn = ["stale/name", "```suggestion"].map(|words| {
        let mut comments = state.inline.iter();
        let comment = comments.find(|it| it.body.contains(words)).unwrap();
        let (text, line) = (hub.repo.read(&comment.path), comment.line.unwrap());
        let code = text.lines().nth(line - 1).unwrap();
        json!({"path": comment.path, "line": line, "code": code, "body": comment.body})
    });
    let review = json!({"summary": summary, "comments": drawn});
    for shown in REVIEW {
        assert!(review.to_string().contains(shown), "{shown} in {review:#}");
    }
    fs::write(
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("review.json"),
        review.to_string(),
    )
    .unwrap();
}
