//! Pinned skills in a report.

use serde_json::Value;

use crate::finding::Report;

/// One pinned skill of a report.
pub(super) struct Row<'a> {
    pub(super) path: &'a str,
    pub(super) guard: &'a str,
    pub(super) citations: String,
}

impl Row<'_> {
    pub(super) fn line(&self) -> String {
        format!(
            "{}: guard {}; citations: {}",
            self.path, self.guard, self.citations
        )
    }
}

pub(super) fn rows(report: &Report) -> Vec<Row<'_>> {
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
pub(super) fn citations(drift: &Value) -> String {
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
