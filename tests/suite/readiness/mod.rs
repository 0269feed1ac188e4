//! Agent readiness: the `script/` rules, `score`, `generate`, `skill install`, and skillwire's own manners.

// The tools that these score are shell scripts.
#[cfg(unix)]
mod behaviour_checks;
mod generate;
mod install;
mod manners;
#[cfg(unix)]
mod probing;
#[cfg(unix)]
mod scorecard;
mod script_levels;
mod scripts;
#[cfg(unix)]
mod source_checks;

use serde_json::Value;

use crate::support::{Repo, Run, text};

/// The arms of a shell `case` on all arguments, for a program that passes every check.
const MODEL: &str = r#"
*"--format json"*) echo '{"version": "1.0"}' ;;
""|--help) printf 'Usage: tool [OPTIONS]\n  --format <FORMAT>  [env: TOOL_FORMAT]\n  --quiet\n  --no-pager\n' ;;
--version) echo "tool 1.0" ;;
*) echo "unknown argument" >&2; exit 2 ;;
"#;

/// A directory with the model program at `tool`, except that `arms` come first.
fn tool(arms: &str) -> Repo {
    let repo = Repo::without_git();
    write_tool(&repo, "tool", arms);
    repo
}

fn write_tool(repo: &Repo, path: &str, arms: &str) {
    repo.program(
        path,
        &format!("#!/bin/sh\ncase \"$*\" in\n{arms}\n{MODEL}\nesac\n"),
    );
}

fn score(repo: &Repo, args: &[&str]) -> Run {
    repo.run(&[&["score", "--format", "json"], args].concat())
}

fn result(run: &Run, id: &str) -> Value {
    run.list("results")
        .into_iter()
        .find(|result| result["id"] == id)
        .unwrap_or_else(|| panic!("no {id}: {run:#?}"))
}

#[cfg_attr(windows, allow(dead_code))]
fn status(run: &Run, id: &str) -> String {
    text(&result(run, id)["status"]).to_owned()
}
