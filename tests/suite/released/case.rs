//! A recorded run: a repository, a command line, and what the release answered.

use std::collections::BTreeMap;
use std::fs;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Release;
use crate::rule_pages::expanded;
use crate::support::{Repo, Run};

/// By path. Text is in the notation of the rule pages, such as `<U+202E>`.
pub(super) type Files = BTreeMap<String, Entry>;

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Entry {
    Text(String),
    Other(Other),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Other {
    Deleted {},
    Link(String),
    Submodule(String),
    /// A file of the release's folder.
    Copy(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Case {
    pub(super) name: String,
    /// `<source>` stands for the checkout of `source`.
    pub(super) arguments: Vec<String>,
    /// The commits of a second repository.
    #[serde(default)]
    source: Vec<Files>,
    /// The commit at `HEAD`.
    before: Option<Files>,
    /// The working tree, as edits to `before`.
    #[serde(default)]
    after: Files,
    pub(super) exit_code: Option<i32>,
    /// The keys of the JSON that it prints.
    #[serde(default)]
    pub(super) keys: Vec<String>,
    /// A part of that JSON.
    #[serde(default)]
    pub(super) expected: Map<String, Value>,
    /// The `partialFingerprints` of results in its SARIF.
    #[serde(default)]
    pub(super) sarif: Vec<Value>,
}

/// What today's binary makes of a case.
pub(super) struct Replay {
    pub(super) case: Case,
    pub(super) run: Run,
    /// From stdout, or else from stderr. Several lines of JSON are an array.
    pub(super) json: Value,
    /// Null unless the case records some.
    pub(super) sarif: Value,
}

impl Release {
    pub(super) fn cases(&self, file: &str) -> Vec<Case> {
        self.toml::<BTreeMap<String, Vec<Case>>>(file)
            .remove("case")
            .unwrap()
    }

    pub(super) fn replay(&self, file: &str) -> Vec<Replay> {
        self.cases(file)
            .into_par_iter()
            .map(|case| self.replay_one(case))
            .collect()
    }

    pub(super) fn lay_out(&self, repo: &Repo, files: &Files) {
        for (path, entry) in files {
            match entry {
                Entry::Text(text) => repo.write(path, expanded(text)),
                Entry::Other(Other::Deleted {}) => repo.remove(path),
                Entry::Other(Other::Link(target)) => repo.link(path, target),
                Entry::Other(Other::Submodule(commit)) => repo.submodule(path, commit),
                Entry::Other(Other::Copy(file)) => repo.write(path, self.text(file)),
            };
        }
    }

    /// At a fixed time, so that the commit has the id that recorded pins name.
    fn commit(&self, repo: &Repo, files: &Files) {
        self.lay_out(repo, files);
        repo.git(&["add", "-A"]);
        let mut git = repo.isolated("git");
        git.envs(
            ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "2020-01-01T00:00:00Z")),
        );
        assert_eq!(
            Run::of(git.args(["commit", "-q", "--allow-empty", "-m", "Change"])).code,
            0
        );
    }

    fn replay_one(&self, case: Case) -> Replay {
        let repo = Repo::new();
        case.before
            .iter()
            .for_each(|files| self.commit(&repo, files));
        self.lay_out(&repo, &case.after);
        let source = (!case.source.is_empty()).then(Repo::new);
        let mut arguments = case.arguments.clone();
        if let Some(source) = &source {
            case.source
                .iter()
                .for_each(|files| self.commit(source, files));
            for argument in &mut arguments {
                *argument = argument.replace("<source>", source.root().to_str().unwrap());
            }
        }
        let (mut command, sarif_file) = (repo.skillwire(), repo.outside("results.sarif"));
        command.args(arguments);
        if !case.sarif.is_empty() {
            command.arg("--sarif-file").arg(&sarif_file);
        }
        let run = Run::of(&mut command);
        let json = parsed(if run.stdout.is_empty() {
            &run.stderr
        } else {
            &run.stdout
        });
        let sarif = fs::read_to_string(sarif_file).map_or(Value::Null, |text| parsed(&text));
        Replay {
            case,
            run,
            json,
            sarif,
        }
    }
}

fn parsed(text: &str) -> Value {
    let lines = || text.lines().map(serde_json::from_str::<Value>).collect();
    serde_json::from_str(text)
        .or_else(|_| lines())
        .unwrap_or_default()
}

impl Replay {
    /// Each expected value, or item of an expected array, that today's answer lacks.
    pub(super) fn lost_values(&self) -> Vec<String> {
        let mut lost = Vec::new();
        for (key, expected) in &self.case.expected {
            let today = &self.json[key];
            let parts = match expected {
                Value::Array(items) => items
                    .iter()
                    .map(|item| Value::Array(vec![item.clone()]))
                    .collect(),
                other => vec![other.clone()],
            };
            for part in parts.iter().filter(|part| !holds(today, part)) {
                lost.push(format!(
                    "{}: `{key}` lacks {part}\n  in {today}\n  {}",
                    self.case.name, self.run.stderr
                ));
            }
        }
        lost
    }
}

/// Whether `whole` has all that `part` has. The items of an array may come in any order, and among others.
pub(super) fn holds(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(_), Value::Object(part)) => {
            part.iter().all(|(key, value)| holds(&whole[key], value))
        }
        (Value::Array(whole), Value::Array(part)) => part
            .iter()
            .all(|wanted| whole.iter().any(|item| holds(item, wanted))),
        _ => whole == part,
    }
}
