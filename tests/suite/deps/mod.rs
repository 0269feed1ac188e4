//! The dependency audit.

mod checks;
mod corpus;
mod database;
mod diff;
mod npm_formats;
mod odd_files;
mod other_formats;
mod python_formats;
mod services;
mod sources;

use serde_json::{Value, json};

use crate::support::{Repo, Run, text};

/// A directory without git that holds `files`.
fn tree(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::without_git();
    for (path, content) in files {
        repo.write(path, content);
    }
    repo
}

/// `deps --format json` with more arguments.
fn audit(repo: &Repo, args: &[&str]) -> Run {
    repo.run(&[&["deps", "--format", "json"], args].concat())
}

/// An array of the audit's report.
fn section(run: &Run, key: &str) -> Vec<Value> {
    run.json()["dependencies"][key]
        .as_array()
        .unwrap_or_else(|| panic!("{key}: {run:#?}"))
        .clone()
}

/// Each package as `name version source scope`, sorted.
fn packages(run: &Run) -> Vec<String> {
    let line = |package: &Value| {
        ["name", "version", "source", "scope"]
            .map(|key| package[key].as_str().unwrap_or("-"))
            .join(" ")
    };
    let mut lines: Vec<String> = section(run, "packages").iter().map(line).collect();
    lines.sort();
    lines
}

fn inventory(files: &[(&str, &str)]) -> Vec<String> {
    packages(&audit(&tree(files), &[]))
}

/// The new errors and warnings, as `level rule path:line`.
fn serious(run: &Run) -> Vec<String> {
    run.new_findings()
        .into_iter()
        .filter(|finding| !finding.starts_with("note"))
        .collect()
}

/// The reasons of the gaps of one kind.
fn gaps(run: &Run, kind: &str) -> Vec<String> {
    run.list("gaps")
        .iter()
        .filter(|gap| gap["kind"] == kind)
        .map(|gap| text(&gap["reason"]).to_owned())
        .collect()
}

/// An OSV record for every version of a package below `fixed`.
fn record(id: &str, ecosystem: &str, name: &str, fixed: &str, severity: &str) -> Value {
    json!({"id": id, "modified": "2026-01-01T00:00:00Z", "summary": "A flaw",
           "database_specific": {"severity": severity},
           "affected": [{"package": {"ecosystem": ecosystem, "name": name},
                         "ranges": [{"type": "ECOSYSTEM", "events": [{"introduced": "0"}, {"fixed": fixed}]}]}]})
}

/// Writes `records` beside the repository and gives their directory.
fn database(repo: &Repo, records: &[Value]) -> String {
    let dir = repo.outside("osv");
    std::fs::create_dir_all(&dir).unwrap();
    for record in records {
        std::fs::write(
            dir.join(format!("{}.json", text(&record["id"]))),
            record.to_string(),
        )
        .unwrap();
    }
    dir.to_str().unwrap().to_owned()
}

fn tarball(name: &str, version: &str) -> String {
    format!(
        "https://npm.registry.example/{name}/-/{}-{version}.tgz",
        name.rsplit('/').next().unwrap()
    )
}

/// A `package-lock.json` of `name@version` entries, each with more fields. Its lines are one a field.
fn npm_lock(entries: &[(&str, Value)]) -> String {
    let mut packages = json!({"": {}});
    for (label, more) in entries {
        let (path, version) = label.rsplit_once('@').unwrap();
        let name = path.rsplit("node_modules/").next().unwrap();
        let mut entry = json!({"version": version, "resolved": tarball(name, version)});
        entry
            .as_object_mut()
            .unwrap()
            .extend(more.as_object().unwrap().clone());
        packages[format!("node_modules/{path}")] = entry;
    }
    pretty(&json!({"lockfileVersion": 3, "packages": packages}))
}

fn pretty(value: &Value) -> String {
    serde_json::to_string_pretty(value).unwrap() + "\n"
}
