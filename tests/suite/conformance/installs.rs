//! What fails once it is installed has a finding, and what works has no warning. The same goes for an update.

use serde_json::Value;

use super::Difference;
use super::recording::{Case, Recording};
use crate::support::{Repo, Run, text};

/// In a case of `updates`, the files of the second commit lie below this.
const NEXT: &str = "next/";

pub(super) fn differences(recording: &Recording) -> Vec<Difference> {
    let mut differences = Vec::new();
    for case in &recording.cases {
        let (column, answer) = case.answers.iter().next().unwrap();
        let (is_sound, found) = match recording.kind.as_str() {
            "updates" => (
                answer["has"] != "Old." && answer["error"] == false,
                of_update(case),
            ),
            _ => (answer["works"] == true, of_install(case)),
        };
        // An installed skill or an edit that reaches nobody may be a note, and a fault of a plugin may not.
        let counts = |it: &&Value| recording.kind != "installs" || it["level"] != "note";
        let rules: Vec<_> = found
            .iter()
            .filter(counts)
            .map(|it| text(&it["rule"]))
            .collect();
        if rules.is_empty() != is_sound {
            differences.push(Difference {
                case: case.name.clone(),
                column: column.clone(),
                detail: format!("reported: {rules:?}"),
            });
        }
    }
    differences
}

/// What is under test comes with a change, since a list can only be judged against its base.
fn of_install(case: &Case) -> Vec<Value> {
    let repo = Repo::new();
    let is_probe = |path: &str| path.contains("probe");
    case.write_some(&repo, |path| (!is_probe(path)).then(|| path.to_owned()));
    repo.commit();
    case.write_some(&repo, |path| is_probe(path).then(|| path.to_owned()));
    let mut found = faults(&repo.check_change());
    found.extend(faults(&repo.check(&[])));
    found
}

fn of_update(case: &Case) -> Vec<Value> {
    let repo = Repo::new();
    case.write_some(&repo, |path| {
        (!path.starts_with(NEXT)).then(|| path.to_owned())
    });
    repo.commit();
    case.write_some(&repo, |path| path.strip_prefix(NEXT).map(str::to_owned));
    let mut found = faults(&repo.check_change());
    // A lowered version does update, which is why it is reported. So does a manifest that leaves its entry behind.
    found.retain(|it| {
        !["release/lowered-version", "plugin/conflicting-manifests"].contains(&text(&it["rule"]))
    });
    found
}

fn faults(run: &Run) -> Vec<Value> {
    let mut found = run.findings("new");
    found.retain(|it| !text(&it["rule"]).starts_with("power/"));
    found
}
