//! Runs the Action under `act`, on this machine and with no container.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::project;
use crate::support::{Repo, Run};

/// Copies the Action's own files to the root of `repo`, where `uses: ./` finds them.
pub(super) fn copy_action(repo: &Repo) {
    fs::create_dir_all(repo.root().join("action")).unwrap();
    fs::copy(project("action.yml"), repo.root().join("action.yml")).unwrap();
    for file in fs::read_dir(project("action")).unwrap().map(Result::unwrap) {
        fs::copy(
            file.path(),
            repo.root().join("action").join(file.file_name()),
        )
        .unwrap();
    }
}

/// What a job with one step of the Action left.
#[derive(Debug)]
pub(super) struct Job {
    pub(super) succeeded: bool,
    pub(super) log: String,
    pub(super) outputs: Value,
}

/// A repository of Actions as a step names it, such as `o/r@v1`, and the directory that stands in for it.
#[derive(Clone, Copy)]
pub(super) struct Hosted<'a> {
    pub(super) name: &'a str,
    pub(super) directory: &'a Path,
}

/// Runs the job for a pull request, with `uses: ./`. `variables` are those that GitHub would set.
pub(super) fn run(repo: &Repo, inputs: Value, event: &Value, variables: &[(&str, &str)]) -> Job {
    run_step(
        repo,
        json!({"uses": "./", "with": inputs}),
        event,
        variables,
        &[],
    )
}

pub(super) fn run_step(
    repo: &Repo,
    mut step: Value,
    event: &Value,
    variables: &[(&str, &str)],
    hosted: &[Hosted],
) -> Job {
    step["id"] = json!("skillwire");
    let (workflow_file, event_file) =
        (repo.outside("workflow.yml"), repo.outside("act-event.json"));
    let outputs_file = repo.outside("outputs.json");
    let workflow = json!({"on": "pull_request", "jobs": {"review": {"runs-on": "ubuntu-latest", "steps": [
        {"uses": "actions/checkout@v7"},
        step,
        {"if": "always()", "run": r#"echo "$OUTPUTS" >"$FILE""#,
         "env": {"OUTPUTS": "${{ toJSON(steps.skillwire.outputs) }}", "FILE": outputs_file}},
    ]}}});
    fs::write(&workflow_file, workflow.to_string()).unwrap();
    fs::write(&event_file, event.to_string()).unwrap();

    // The job has a home of its own, where rustup would find no toolchain.
    let path = super::path_with(env!("CARGO"));
    let mut act = repo.isolated("act");
    act.env("PATH", path).env("ACT_DISABLE_VERSION_CHECK", "1");
    act.args([
        "pull_request",
        "--platform",
        "ubuntu-latest=-self-hosted",
        "--container-daemon-socket",
        "-",
    ]);
    act.args(["--action-offline-mode", "--no-cache-server"]);
    for Hosted { name, directory } in hosted {
        act.arg("--local-repository")
            .arg(format!("{name}={}", directory.display()));
    }
    act.arg("--workflows")
        .arg(workflow_file)
        .arg("--eventpath")
        .arg(event_file);
    for (name, value) in [("GITHUB_TOKEN", "job-token")].iter().chain(variables) {
        act.arg(if *name == "GITHUB_TOKEN" {
            "--secret"
        } else {
            "--env"
        })
        .arg(format!("{name}={value}"));
    }
    let Run {
        code,
        stdout,
        stderr,
    } = Run::of(&mut act);
    let log = stdout + &stderr;
    let outputs =
        fs::read(outputs_file).unwrap_or_else(|_| panic!("the job did not reach its end:\n{log}"));
    Job {
        succeeded: code == 0,
        outputs: serde_json::from_slice(&outputs).unwrap(),
        log,
    }
}
