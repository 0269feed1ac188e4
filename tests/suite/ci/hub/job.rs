//! One job of a workflow: its event, its checkout, and a run of `skillwire ci` in it.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{Hub, NUMBER, REPOSITORY, TOKEN, contract};
use crate::support::{Repo, Run};

/// Short enough that pauses take a fraction of a second, long enough for a busy machine.
const TIMEOUT_SECONDS: &str = "3";

pub(crate) struct Job<'a> {
    hub: &'a Hub,
    /// What `actions/checkout` left: by default `GITHUB_SHA` at depth 1.
    pub(crate) workspace: Repo,
    pub(crate) payload: Value,
    pub(crate) env: BTreeMap<&'static str, String>,
}

/// What a job left.
#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) run: Run,
    pub(crate) outputs: BTreeMap<String, String>,
    pub(crate) step_summary: String,
    /// The files that the outputs name; null for one that was not written.
    pub(crate) report: Value,
    pub(crate) sarif: Value,
}

impl Hub {
    pub(crate) fn pull_request(&self) -> Job<'_> {
        let merge = self.state().merge.clone();
        self.job(
            "pull_request",
            &format!("refs/pull/{NUMBER}/merge"),
            &merge,
            self.pull_payload(),
        )
    }

    pub(crate) fn pull_payload(&self) -> Value {
        let state = self.state();
        json!({"action": "synchronize", "pull_request": {
            "number": NUMBER, "state": "open", "user": {"login": "ada"},
            "head": {"ref": "topic", "sha": state.head, "repo": {"id": 1}},
            "base": {"ref": "main", "sha": state.opened_on, "repo": {"id": 1}},
        }})
    }

    /// A push that took `git_ref` from `before`, if it was there, to where it is now.
    pub(crate) fn pushed(&self, git_ref: &str, before: Option<&str>) -> Job<'_> {
        let payload = json!({
            "ref": git_ref, "before": before.unwrap_or(&"0".repeat(40)), "after": self.repo.git(&["rev-parse", git_ref]),
            "deleted": false, "repository": {"id": 1, "default_branch": "main"},
        });
        self.on_ref("push", git_ref, payload)
    }

    /// Any event whose commit is the one that `git_ref` has now.
    pub(crate) fn on_ref(&self, event: &str, git_ref: &str, payload: Value) -> Job<'_> {
        self.job(
            event,
            git_ref,
            &self
                .repo
                .git(&["rev-parse", &format!("{git_ref}^{{commit}}")]),
            payload,
        )
    }

    fn job(&self, event: &str, git_ref: &str, commit: &str, payload: Value) -> Job<'_> {
        // A missing contract fails the test here, and not a thread of the server.
        LazyLock::force(&contract::CONTRACTS);
        let (api, graphql) = if self.state().enterprise {
            ("/api/v3", "/api/graphql")
        } else {
            ("", "/graphql")
        };
        let token = self.state().token;
        let env = BTreeMap::from([
            ("GITHUB_EVENT_NAME", event.to_owned()),
            ("GITHUB_REF", git_ref.to_owned()),
            ("GITHUB_SHA", commit.to_owned()),
            ("GITHUB_REPOSITORY", REPOSITORY.to_owned()),
            ("GITHUB_SERVER_URL", self.url()),
            ("GITHUB_API_URL", self.url() + api),
            ("GITHUB_GRAPHQL_URL", self.url() + graphql),
            ("GITHUB_TOKEN", token.to_owned()),
            ("SKILLWIRE_OFFLINE", "true".to_owned()),
            ("SKILLWIRE_REQUEST_TIMEOUT", TIMEOUT_SECONDS.to_owned()),
        ]);
        Job {
            hub: self,
            workspace: Repo::without_git(),
            payload,
            env,
        }
        .checkout(commit, &["--depth=1"])
    }
}

impl Job<'_> {
    /// Checks out `commit` afresh, with these options for `git fetch`.
    pub(crate) fn checkout(mut self, commit: &str, options: &[&str]) -> Self {
        self.workspace = Repo::new();
        let git = |args: &[&str]| self.workspace.git(args);
        git(&[
            "remote",
            "add",
            "origin",
            &format!("file://{}", self.hub.repo.root().display()),
        ]);
        let server =
            "git -c uploadpack.allowAnySHA1InWant=true -c uploadpack.allowFilter=true upload-pack";
        git(&["config", "remote.origin.uploadpack", server]);
        git(&[&["fetch", "-q", "--no-tags"], options, &["origin", commit]].concat());
        git(&["checkout", "-q", "--detach", commit]);
        self
    }

    pub(crate) fn env(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.env.insert(name, value.into());
        self
    }

    /// `skillwire ci` as the runner would start it, with empty files for its outputs.
    pub(crate) fn command(&self) -> Command {
        let file = |name: &str, content: &str| {
            fs::write(self.workspace.outside(name), content).unwrap();
            self.workspace.outside(name)
        };
        let mut command = self.workspace.skillwire();
        command
            .arg("ci")
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_WORKSPACE", self.workspace.root());
        command.env("RUNNER_TEMP", self.workspace.outside("temp"));
        command.env(
            "GITHUB_EVENT_PATH",
            file("event.json", &self.payload.to_string()),
        );
        command
            .env("GITHUB_OUTPUT", file("outputs", ""))
            .env("GITHUB_STEP_SUMMARY", file("summary.md", ""));
        command.envs(&self.env);
        command
    }

    pub(crate) fn run(&self, args: &[&str]) -> Outcome {
        self.finish(self.command().args(args))
    }

    /// Runs a [`Self::command`]. Whatever the test, the contract must hold and the token must not show.
    pub(crate) fn finish(&self, command: &mut Command) -> Outcome {
        let run = Run::of(command);
        let read = |name| fs::read_to_string(self.workspace.outside(name)).unwrap();
        let pair = |line: &str| {
            line.split_once('=')
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
        };
        let outputs: BTreeMap<_, _> = read("outputs").lines().filter_map(pair).collect();
        let file = |output: &str| match outputs.get(output).filter(|path| !path.is_empty()) {
            Some(path) => {
                serde_json::from_slice(&fs::read(self.workspace.root().join(path)).unwrap())
                    .unwrap()
            }
            None => Value::Null,
        };
        let (report, sarif) = (file("json-file"), file("sarif-file"));
        let outcome = Outcome {
            run,
            step_summary: read("summary.md"),
            report,
            sarif,
            outputs,
        };
        self.hub.assert_contract();
        let everything = format!("{outcome:?}");
        assert!(!everything.contains(TOKEN), "{everything}");
        assert!(
            !everything.contains(&BASE64_STANDARD.encode(format!("x-access-token:{TOKEN}"))),
            "{everything}"
        );
        outcome
    }
}

impl Outcome {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(
            self.run.code, code,
            "{}\n{}",
            self.run.stdout, self.run.stderr
        );
        self
    }

    #[track_caller]
    pub(crate) fn logs(self, words: &str) -> Self {
        assert!(
            self.run.stderr.contains(words),
            "no {words:?} in:\n{}",
            self.run.stderr
        );
        self
    }

    /// Each new finding as `level rule path:line`.
    pub(crate) fn new_findings(&self) -> Vec<String> {
        Run {
            code: 0,
            stdout: self.report.to_string(),
            stderr: self.run.stderr.clone(),
        }
        .new_findings()
    }

    /// Each annotation on a file, as `path:line`.
    pub(crate) fn annotations(&self) -> Vec<String> {
        let place = |line: &str| {
            let (path, rest) = line
                .strip_prefix("::")?
                .split_once(" file=")?
                .1
                .split_once(",line=")?;
            Some(format!("{path}:{}", rest.split(',').next()?))
        };
        self.run.stdout.lines().filter_map(place).collect()
    }
}
