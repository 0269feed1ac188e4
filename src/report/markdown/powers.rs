//! The table of what a change lets an agent do.

use super::escape::inline;
use super::section::Section;
use super::summary::Context;
use crate::finding::{Finding, Level, Report};

/// One row for each gain, the gravest first.
pub(super) fn table(report: &Report, context: &Context) -> Section {
    let mut gains = report.worst_first();
    gains.retain(|finding| finding.family() == "power" && finding.level > Level::Note);
    gains.sort_by_key(|finding| !finding.data.get("unrestricted").is_some_and(|flag| flag == true));
    let rows = gains.into_iter().map(|finding| {
        let place = context.place(&finding.path, Some(finding.region.line));
        [fact(finding, "holder"), fact(finding, "gained"), place]
    });
    Section::table("Powers", ["Unit", "Can now", "Where"], rows)
}

fn fact(finding: &Finding, key: &str) -> String {
    inline(finding.data.get(key).and_then(|value| value.as_str()).unwrap_or_default())
}
