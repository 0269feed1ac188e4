//! A call by name has a `stale/` finding exactly if Claude Code finds nothing to run.

use super::Difference;
use super::recording::Recording;
use crate::support::{Repo, text};

pub(super) fn differences(recording: &Recording) -> Vec<Difference> {
    let mut differences = Vec::new();
    for case in &recording.cases {
        let repo = Repo::without_git();
        case.write(&repo, "p/");
        let findings = repo.check(&[]).list("findings");
        let is_reported = findings
            .iter()
            .any(|it| text(&it["rule"]).starts_with("stale/"));
        if case.answers["claude-code"]["found"] == is_reported {
            differences.push(Difference {
                case: case.name.clone(),
                column: "claude-code".to_owned(),
                detail: format!("reported: {is_reported}"),
            });
        }
    }
    differences
}
