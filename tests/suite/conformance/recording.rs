//! The recordings, and what skillwire says of their files.

use std::path::{Path, PathBuf};

use base64::Engine;
use serde_json::{Map, Value};

use crate::support::{Repo, text};

pub(super) struct Recording {
    pub(super) kind: String,
    pub(super) versions: Value,
    pub(super) cases: Vec<Case>,
}

#[derive(serde::Deserialize)]
pub(super) struct Case {
    #[serde(rename = "case")]
    pub(super) name: String,
    pub(super) files: Map<String, Value>,
    /// By host.
    pub(super) answers: Map<String, Value>,
}

pub(super) fn suite(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("conformance")
        .join(path)
}

impl Recording {
    pub(super) fn read(path: &Path) -> Self {
        let all = std::fs::read_to_string(path)
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let mut lines = all.lines();
        let head: Value = serde_json::from_str(lines.next().unwrap()).unwrap();
        Self {
            kind: text(&head["kind"]).to_owned(),
            versions: head["versions"].clone(),
            cases: lines
                .map(|line| serde_json::from_str(line).unwrap())
                .collect(),
        }
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = &str> {
        self.cases[0].answers.keys().map(String::as_str)
    }
}

impl Case {
    /// `folder` is empty, or ends in `/`.
    pub(super) fn write(&self, repo: &Repo, folder: &str) {
        self.write_some(repo, |path| Some(format!("{folder}{path}")));
    }

    /// Writes each file to where `place` says.
    pub(super) fn write_some(&self, repo: &Repo, place: impl Fn(&str) -> Option<String>) {
        for (path, content) in &self.files {
            let Some(path) = place(path) else { continue };
            match (content.as_str(), content.get("link"), content.get("base64")) {
                (Some(whole), ..) => repo.write(&path, whole),
                (_, Some(target), _) => repo.link(&path, text(target)),
                (.., Some(bytes)) => repo.write(
                    &path,
                    base64::prelude::BASE64_STANDARD
                        .decode(text(bytes))
                        .unwrap(),
                ),
                _ if content["executable"] == true => repo.program(&path, text(&content["text"])),
                _ if content["executable"] == false => repo.write(&path, text(&content["text"])),
                _ => {
                    let mut bytes = text(&content["text"]).as_bytes().to_vec();
                    bytes.resize(content["size"].as_u64().unwrap() as usize, b'\n');
                    repo.write(&path, bytes)
                }
            };
        }
    }
}

/// What `inventory` and `check` say of a tree, for one host.
pub(super) struct Claims {
    /// Each with the path of its `root`.
    pub(super) units: Vec<Value>,
    pub(super) findings: Vec<Value>,
}

impl Claims {
    pub(super) fn of(repo: &Repo, host: &str) -> Self {
        repo.write("skillwire.toml", format!("hosts = [\"{host}\"]\n"));
        let inventory = repo
            .run(&["inventory", "--host", host, "--format", "json"])
            .json();
        // A plugin's `.mcp.json` is also a project's, to whoever starts the host in its directory.
        let roots = items(&inventory["hosts"][0]["roots"]);
        let is_a_plugin = |path: &Value| {
            roots
                .iter()
                .any(|root| root["path"] == *path && root["kind"] == "plugin")
        };
        let units_of = |root: &Value| {
            let counts = root["kind"] == "plugin" || !is_a_plugin(&root["path"]);
            let mut units = items(&root["units"]).to_vec();
            units.retain(|unit| counts || unit["kind"] == "instructions");
            for unit in &mut units {
                unit["root"] = root["path"].clone();
            }
            units
        };
        let is_of_a_format = |finding: &Value| {
            ["skill/", "agent/", "plugin/", "instructions/"]
                .iter()
                .any(|family| text(&finding["rule"]).starts_with(family))
        };
        Self {
            units: roots.iter().flat_map(units_of).collect(),
            findings: repo
                .check(&[])
                .list("findings")
                .into_iter()
                .filter(is_of_a_format)
                .collect(),
        }
    }
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Whether the host loads a unit of an inventory. Of two with one name it keeps the one that has no finding.
pub(super) fn is_loaded(unit: &Value) -> bool {
    let is_a_twin = |cause: &Value| {
        matches!(
            cause["rule"].as_str(),
            Some("skill/duplicate-name" | "agent/duplicate-name")
        )
    };
    unit["outcome"] != "dropped" && !items(&unit["causes"]).iter().any(is_a_twin)
}
