//! What a change does to dependencies: the packages that it moves, and the advisories that it fixes.

use super::datum;
use crate::model::dependencies::ChangeKind;
use crate::model::finding::Status;
use crate::model::report::Report;
use crate::text::markdown::escape::code;
use crate::text::markdown::link;
use crate::text::markdown::section::Section;
use crate::text::phrase::{count, list};

/// A longer table is folded away.
const OPEN_ROWS: usize = 15;

/// Direct dependencies first.
pub(crate) fn changes(report: &Report, blob_url: Option<&str>) -> Section {
    let of_units = report.units.iter().flat_map(|unit| {
        unit.dependency_changes
            .iter()
            .flatten()
            .map(move |change| (unit, change))
    });
    let mut changes: Vec<_> = of_units.collect();
    changes.sort_by_key(|(_, change)| (!change.direct, change.change));
    let totals = [ChangeKind::Added, ChangeKind::Changed, ChangeKind::Removed]
        .into_iter()
        .filter_map(|kind| {
            let number = changes
                .iter()
                .filter(|(_, change)| change.change == kind)
                .count();
            (number > 0).then(|| format!("{number} {}", kind.name()))
        });
    let versions = |shown: &[String]| {
        shown
            .iter()
            .map(|version| code(version))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let rows = changes.iter().map(|(unit, change)| {
        let moved = [&change.from, &change.to]
            .into_iter()
            .filter(|side| !side.is_empty())
            .map(|side| versions(side));
        [
            change.change.name().to_owned(),
            code(&change.name),
            moved.collect::<Vec<_>>().join(" → "),
            format!(
                "{}, {}",
                change.scope,
                if change.direct {
                    "direct"
                } else {
                    "transitive"
                }
            ),
            change.license.as_deref().map(code).unwrap_or_default(),
            if unit.deleted {
                code(&unit.path)
            } else {
                link::file(blob_url, &unit.path, None)
            },
        ]
    });
    let columns = [
        "Change", "Package", "Version", "Scope", "Licence", "Manifest",
    ];
    let table = Section::table(format!("Dependencies: {}", list(totals)), columns, rows);
    if changes.len() > OPEN_ROWS {
        table.folded()
    } else {
        table
    }
}

pub(crate) fn fixed_advisories(report: &Report) -> Section {
    let fixed = report
        .with_status(Status::Fixed)
        .filter(|finding| matches!(finding.rule, "deps/advisory" | "deps/malicious-package"));
    let items: Vec<String> = fixed
        .map(|finding| {
            let [id, severity, package, version] = ["advisory", "severity", "package", "version"]
                .map(|key| datum(finding, key).unwrap_or_default());
            format!(
                "{} ({severity}) in {}",
                code(id),
                code(&format!("{package}@{version}"))
            )
        })
        .collect();
    let is_long = items.len() > OPEN_ROWS;
    let section = Section::list(
        format!("This change fixes {}", count(items.len(), "known flaw")),
        items,
    );
    if is_long { section.folded() } else { section }
}
