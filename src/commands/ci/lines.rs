//! From the lines of a test merge to those of the pull request's head. They differ where the base has edited
//! the same file.

use std::collections::{HashMap, HashSet};

use crate::model::change::LineMap;
use crate::model::files::Files;
use crate::model::finding::{Finding, Status};
use crate::model::fix::Suggestion;
use crate::model::report::Report;
use crate::repo::{Snapshot, line_map};
use crate::syntax::limits;
use crate::syntax::source::Region;

/// A report with the lines that its author sees.
pub(super) struct OnHead {
    pub(super) report: Report,
    /// The fingerprints of the findings whose line the head does not have. They keep the merge's lines.
    pub(super) missing: HashSet<String>,
}

pub(super) fn on_head(report: &Report, merge: &Snapshot, head: Option<&Snapshot>) -> OnHead {
    let (mut report, mut missing) = (report.clone(), HashSet::new());
    let Some(head) = head else {
        return OnHead { report, missing };
    };
    let mut maps = HashMap::new();
    let mut follow = |path: &str, line: usize| {
        maps.entry(path.to_owned())
            .or_insert_with(|| map(merge, head, path))
            .as_ref()?
            .forward(line)
    };
    for finding in report
        .findings
        .iter_mut()
        .filter(|finding| finding.status == Status::New)
    {
        if relocate(finding, &mut follow).is_none() {
            missing.insert(finding.fingerprint.clone());
        }
    }
    for added in &mut report.added_suppressions {
        added.line = follow(&added.path, added.line).unwrap_or(added.line);
    }
    OnHead { report, missing }
}

fn relocate(
    finding: &mut Finding,
    follow: &mut impl FnMut(&str, usize) -> Option<usize>,
) -> Option<()> {
    let Region {
        line: first,
        end_line: last,
        ..
    } = finding.region;
    let line = follow(&finding.path, first)?;
    let end_line = follow(&finding.path, last).unwrap_or(line);
    finding.region = Region {
        line,
        end_line,
        ..finding.region
    };
    // A suggestion replaces whole lines, so the head must have exactly those, in one piece.
    finding.suggestion = finding.suggestion.take().and_then(|fix| {
        let line = follow(&finding.path, fix.line)?;
        let end_line = line + (fix.end_line - fix.line);
        let mut pairs = (fix.line..=fix.end_line).zip(line..);
        pairs
            .all(|(old, new)| follow(&finding.path, old) == Some(new))
            .then_some(Suggestion {
                line,
                end_line,
                ..fix
            })
    });
    Some(())
}

/// `None` if only the merge has the file.
fn map(merge: &Snapshot, head: &Snapshot, path: &str) -> Option<LineMap> {
    if merge.id(path) == head.id(path) {
        return Some(LineMap::default());
    }
    let read = |side: &Snapshot| side.raw(path, limits::LOCK_FILE_BYTES).ok();
    Some(line_map(&read(merge)?, &read(head)?))
}
