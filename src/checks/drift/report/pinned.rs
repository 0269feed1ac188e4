//! Pinned skills in a report.

use serde_json::Value;

use crate::model::report::Report;
use crate::text::markdown::escape::code;
use crate::text::markdown::link;
use crate::text::markdown::section::Section;

/// One pinned skill of a report.
pub(crate) struct Row<'a> {
    pub(crate) path: &'a str,
    pub(crate) guard: &'a str,
    pub(crate) citations: String,
}

impl Row<'_> {
    pub(crate) fn line(&self) -> String {
        format!(
            "{}: guard {}; citations: {}",
            self.path, self.guard, self.citations
        )
    }
}

pub(crate) fn rows(report: &Report) -> Vec<Row<'_>> {
    let rows = report.units.iter().filter_map(|unit| {
        let drift = unit.drift.as_ref()?;
        Some(Row {
            path: &unit.path,
            guard: drift["guard_detail"].as_str()?,
            citations: citations(drift),
        })
    });
    rows.collect()
}

/// "9 same, 2 moved", of a unit's `drift`.
pub(crate) fn citations(drift: &Value) -> String {
    let tallied =
        ["same", "moved", "changed", "invalid"].map(|fate| (&drift["citations"][fate], fate));
    let numbers = tallied
        .into_iter()
        .chain([(&drift["unchecked"], "not checked")]);
    let parts: Vec<_> = numbers
        .filter(|(number, _)| number.as_u64() > Some(0))
        .map(|(number, fate)| format!("{number} {fate}"))
        .collect();
    if parts.is_empty() {
        "none".to_owned()
    } else {
        parts.join(", ")
    }
}

/// The section of the summary.
pub(crate) fn table(report: &Report, blob_url: Option<&str>) -> Section {
    let rows = rows(report).into_iter();
    let cells = rows.map(|row| {
        [
            link::file(blob_url, row.path, None),
            code(row.guard),
            row.citations,
        ]
    });
    Section::table("Pinned skills", ["Skill", "Guard", "Citations"], cells)
}
