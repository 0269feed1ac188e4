//! What the README shows is what the product does.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::ci::hub::Hub;
use crate::support::Repo;

const README: &str = include_str!("../../README.md");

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

/// The example as it is before its pull request.
fn lay_base(repo: &Repo) {
    lay(repo, "demo", ".");
    lay(repo, "demo-base", ".");
    repo.remove("skills/pdf/scripts/fill_form.py");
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
        .filter_map(|line| {
            line.strip_prefix("skillwire ")
                .or(line.strip_prefix("cargo run -- "))
        });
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
    // Only the first, which checks the example, has anything to find.
    assert_eq!(codes, [1, 0, 0, 0, 0, 0]);
    let found = repo.check(&["examples/demo"]).new_findings();
    assert_eq!(
        found,
        [
            "error skill/broken-reference examples/demo/skills/pdf/SKILL.md:9",
            "note skill/unquoted-colon examples/demo/skills/release-notes/SKILL.md:3"
        ]
    );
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
    lay_base(&hub.repo);
    hub.repo.commit();
    hub.branch();
    lay(hub.repo.remove("skills"), "demo", ".");
    hub.push();
    hub.pull_request().run(&[]).exits(1);

    let state = hub.state();
    let summary = state.summary();
    for shown in [
        "Powers",
        "`reviewer`",
        "`release-notes`",
        "This change renames `scripts/fill.py`",
    ] {
        assert!(summary.contains(shown), "{shown} in {summary}");
    }
    let suggestion = state
        .inline
        .iter()
        .find(|comment| comment.body.contains("```suggestion"))
        .unwrap();
    let line = hub
        .repo
        .read(&suggestion.path)
        .lines()
        .nth(suggestion.line.unwrap() - 1)
        .unwrap()
        .to_owned();
    let comment = json!({"path": suggestion.path, "line": suggestion.line, "code": line, "body": suggestion.body});
    let review = json!({"summary": summary, "comment": comment});
    fs::write(
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("review.json"),
        review.to_string(),
    )
    .unwrap();
}
