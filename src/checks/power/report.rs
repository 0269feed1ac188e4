//! The table of what a change lets an agent do.

use rustc_hash::FxHashMap;

use crate::model::finding::{Finding, Level};
use crate::model::report::Report;
use crate::text::markdown::escape::inline;
use crate::text::markdown::link;
use crate::text::markdown::section::Section;
use crate::text::phrase::short_list;

/// Fewer units with the same gain than this have a row each.
const SMALLEST_GROUP: usize = 4;
/// How many of a group's units are named.
const NAMED: usize = 3;

/// One row for each gain, the gravest first.
pub(crate) fn table(report: &Report, blob_url: Option<&str>) -> Section {
    let mut gains = report.worst_first();
    gains.retain(|finding| finding.family() == "power" && finding.level > Level::Note);
    gains.sort_by_key(|finding| {
        !finding
            .data
            .get("unrestricted")
            .is_some_and(|flag| flag == true)
    });
    let mut alike = FxHashMap::<_, Vec<_>>::default();
    for &finding in &gains {
        alike
            .entry(fact(finding, "gained"))
            .or_default()
            .push(finding);
    }
    let rows = gains.iter().filter_map(|finding| {
        let gained = fact(finding, "gained");
        let group = match alike.get(&gained)? {
            few if few.len() < SMALLEST_GROUP => std::slice::from_ref(finding),
            many => std::ptr::eq(many[0], *finding).then_some(&many[..])?,
        };
        let places = group
            .iter()
            .map(|each| link::file(blob_url, &each.path, Some(each.region.line)));
        Some([
            short_list(group.iter().map(|each| fact(each, "holder")), NAMED),
            gained,
            short_list(places, NAMED),
        ])
    });
    Section::table("Powers", ["Unit", "Can now", "Where"], rows)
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
