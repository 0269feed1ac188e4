//! Pinned skills in a report.

use serde_json::Value;

use crate::model::report::Report;
use crate::text::markdown::escape::{code, inline};
use crate::text::markdown::link;
use crate::text::markdown::section::Section;
use crate::text::phrase;

/// One pinned skill of a report.
pub(crate) struct Row<'a> {
    pub(crate) path: &'a str,
    pub(crate) guard: &'a str,
    /// What became of its citations.
    citations: String,
    /// What became of its mentions, and any newer tag.
    remarks: Vec<String>,
    has_only_mentions: bool,
}

impl Row<'_> {
    pub(crate) fn line(&self) -> String {
        let mut parts = Vec::new();
        if !self.has_only_mentions {
            parts.push(format!(
                "guard {}; citations: {}",
                self.guard, self.citations
            ));
        }
        parts.extend(self.remarks.iter().cloned());
        format!("{}: {}", self.path, parts.join("; "))
    }

    fn state(&self) -> String {
        let parts = std::iter::once(&self.citations).chain(&self.remarks);
        parts.cloned().collect::<Vec<_>>().join("; ")
    }
}

pub(crate) fn rows(report: &Report) -> Vec<Row<'_>> {
    let rows = report.units.iter().filter_map(|unit| {
        let drift = unit.drift.as_ref()?;
        let remarks = [
            mentions(drift).map(|it| format!("mentions: {it}")),
            newer_tags(drift).map(|it| format!("newer tag: {it}")),
        ];
        Some(Row {
            path: &unit.path,
            guard: drift["guard_detail"].as_str()?,
            citations: citations(drift),
            remarks: remarks.into_iter().flatten().collect(),
            has_only_mentions: has_only_mentions(drift),
        })
    });
    rows.collect()
}

/// Whether the skill cites no line and no checkout was held against its pin, so that neither is worth a word.
pub(super) fn has_only_mentions(drift: &Value) -> bool {
    mentions(drift).is_some() && drift["guard"] == "skipped"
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

/// "7 holding, 1 stale", of a unit's `drift`.
pub(crate) fn mentions(drift: &Value) -> Option<String> {
    let stale = drift["mentions"]["stale"].as_u64()?;
    Some(match drift["mentions"]["holding"].as_u64() {
        Some(0) if stale == 0 => "none, so the pin watches nothing".to_owned(),
        Some(holding) => format!("{holding} valid, {stale} stale"),
        None => format!("{stale} stale"),
    })
}

pub(crate) fn newer_tags(drift: &Value) -> Option<String> {
    let tags = drift["pins"]
        .as_array()?
        .iter()
        .filter_map(|pin| pin["newer_tag"].as_str());
    Some(phrase::list(tags.map(phrase::code))).filter(|listed| !listed.is_empty())
}

/// The section of the summary.
pub(crate) fn table(report: &Report, blob_url: Option<&str>) -> Section {
    let rows = rows(report).into_iter();
    let cells = rows.map(|row| {
        [
            link::file(blob_url, row.path, None),
            code(row.guard),
            inline(&row.state()),
        ]
    });
    Section::table("Pinned skills", ["Skill", "Guard", "Citations"], cells)
}
