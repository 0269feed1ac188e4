//! The gate: what weakens it, who can accept that or a power, and whose configuration judges a change.

mod acceptance;
mod config_from;
mod configuration;
mod workflow;

use crate::support::{Repo, Run, text};

const CONFIG: &str = "skillwire.toml";
const WORKFLOW: &str = ".github/workflows/skillwire.yml";
const LOOSENED: &str = "gate/loosened";

/// A workflow whose one job ends with `step`, which starts on line 10.
fn workflow(step: &str) -> String {
    format!(
        "on:\n  pull_request:\n  push:\n    branches: [main]\njobs:\n  review:\n    runs-on: ubuntu-latest\n    steps:\n      \
         - uses: actions/checkout@v7\n      - {}\n",
        step.replace('\n', "\n        ")
    )
}

fn with_action() -> String {
    workflow("uses: acme/skillwire@v1")
}

/// The messages of the new `gate/loosened` findings.
fn loosened(run: &Run) -> Vec<String> {
    let mut found = run.findings("new");
    found.retain(|finding| finding["rule"] == LOOSENED);
    found
        .iter()
        .map(|finding| text(&finding["message"]).to_owned())
        .collect()
}

/// A base, a head, and what the one finding says; nothing, if there must be none.
type Case<'a> = [&'a str; 3];

/// Holds each of `cases`, as edits to `path` in `repo`.
fn assert_cases(repo: &Repo, path: &str, cases: &[Case<'_>]) {
    let mut failures = Vec::new();
    let mut committed = None;
    for [base, head, says] in cases {
        if committed.replace(base) != Some(base) {
            repo.write(path, base).commit();
        }
        let found = loosened(&repo.write(path, head).check(&["--base", "HEAD"]));
        let holds = match &found[..] {
            [] => says.is_empty(),
            [only] => !says.is_empty() && only.contains(says),
            _ => false,
        };
        if !holds {
            failures.push(format!(
                "{base}\n-- to --\n{head}\n-- wanted {says:?}, found {found:?}\n"
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
