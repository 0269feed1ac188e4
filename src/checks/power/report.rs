//! The table of what a change lets an agent do.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::risk::Risk;
use crate::model::finding::Finding;
use crate::model::report::Report;
use crate::text::markdown::escape::inline;
use crate::text::markdown::link;
use crate::text::markdown::section::Section;
use crate::text::phrase::short_list;

/// Fewer units with the same gain than this have a row each.
const SMALLEST_GROUP: usize = 4;
/// How many of a group's units are named.
const NAMED: usize = 3;
/// Every unit with a `high` gain is named, this many in a row.
const NAMED_IF_HIGH: usize = 10;

/// One row for each gain, by risk.
pub(crate) fn table(report: &Report, blob_url: Option<&str>) -> Section {
    let mut gains = report.worst_first();
    gains.retain(|finding| finding.family() == "power");
    gains.sort_by_cached_key(|finding| {
        let is_unrestricted = finding
            .data
            .get("unrestricted")
            .is_some_and(|flag| flag == true);
        Reverse((Risk::of(finding), is_unrestricted))
    });
    let key = |finding: &Finding| (Risk::of(finding), fact(finding, "gained"));
    let mut alike = FxHashMap::<_, Vec<_>>::default();
    for &finding in &gains {
        alike.entry(key(finding)).or_default().push(finding);
    }
    let mut rows = Vec::new();
    for finding in gains {
        let group = &alike[&key(finding)];
        if group.len() < SMALLEST_GROUP {
            rows.push(row(&[finding], NAMED, blob_url));
        } else if !std::ptr::eq(group[0], finding) {
            continue;
        } else if Risk::of(finding) == Some(Risk::High) {
            let parts = group.chunks(NAMED_IF_HIGH);
            rows.extend(parts.map(|part| row(part, NAMED_IF_HIGH, blob_url)));
        } else {
            rows.push(row(group, NAMED, blob_url));
        }
    }
    Section::table("Powers", ["Unit", "Can now", "Where", "Risk"], rows)
}

fn row(group: &[&Finding], named: usize, blob_url: Option<&str>) -> [String; 4] {
    let places = group
        .iter()
        .map(|each| link::file(blob_url, &each.path, Some(each.region.line)));
    [
        short_list(group.iter().map(|each| fact(each, "holder")), named),
        fact(group[0], "gained"),
        short_list(places, named),
        fact(group[0], "risk"),
    ]
}

fn fact(finding: &Finding, key: &str) -> String {
    inline(
        finding
            .data
            .get(key)
            .and_then(|value| value.as_str())
            .unwrap_or_default(),
    )
}
