//! The audit that `skillwire deps` reports, put together from the units' inventories and the findings.

mod digest;
pub(crate) mod markdown;
mod recommend;

use std::collections::BTreeSet;

pub(crate) use self::digest::audit_text;
use self::recommend::{SEVERITIES, severity};
use crate::model::dependencies::{Audit, Licences, Outdated, PackageReport, PinningGap, Unused};
use crate::model::finding::{Finding, Status};
use crate::model::report::Report;
use crate::text::digest::sha256;
use crate::text::phrase::{count, list};

/// Takes the inventories out of the units of `report`.
pub(crate) fn audit(report: &mut Report) -> Audit {
    let (mut files, mut packages, mut advisories) = (BTreeSet::new(), Vec::new(), Vec::new());
    for inventory in report
        .units
        .iter_mut()
        .filter_map(|unit| unit.inventory.take())
    {
        files.extend(inventory.files);
        packages.extend(inventory.packages);
        advisories.extend(inventory.advisories);
    }
    packages.sort_by(|a, b| (&a.file, &a.name, &a.version).cmp(&(&b.file, &b.name, &b.version)));
    advisories.sort_by_cached_key(|found| {
        let rank = SEVERITIES.iter().position(|&known| known == found.severity);
        (
            rank,
            found.file.clone(),
            found.package.clone(),
            found.resolved_version.clone(),
            found.advisory.clone(),
        )
    });
    let of_rules = |rules: &'static [&str]| {
        report
            .with_status(Status::New)
            .filter(move |finding| rules.contains(&finding.rule))
    };
    let identity = packages.iter().flat_map(|found| {
        [
            &found.file,
            "\0",
            &found.name,
            "\0",
            found.version.as_deref().unwrap_or_default(),
            "\n",
        ]
    });
    let is_unread = files.is_empty()
        && report
            .findings
            .iter()
            .any(|finding| finding.family() == "input");
    let mut audit = Audit {
        status: if is_unread { "failed" } else { "completed" },
        task_id: format!("deps-{}", &sha256(identity)[..12]),
        summary: String::new(),
        ecosystems_scanned: packages
            .iter()
            .map(|package| package.ecosystem)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect(),
        manifests_read: files.into_iter().collect(),
        dependency_count: packages
            .iter()
            .filter(|package| package.source != "local")
            .count(),
        licenses: licences(report, &packages),
        packages,
        security_findings: advisories,
        version_pinning_gaps: of_rules(&[
            "deps/wide-range",
            "deps/loose-pin",
            "deps/lock-mismatch",
        ])
        .map(pinning_gap)
        .collect(),
        outdated_packages: of_rules(&["deps/unmaintained", "deps/unstable-version"])
            .map(outdated)
            .collect(),
        unused_dependencies: of_rules(&["deps/unused-dependency"]).map(unused).collect(),
        prioritized_recommendations: recommend::recommendations(report),
    };
    audit.summary = summary(report, &audit);
    audit
}

/// A text in the `data` of a finding.
pub(super) fn datum<'a>(finding: &'a Finding, key: &str) -> Option<&'a str> {
    finding.data.get(key)?.as_str()
}

fn owned(finding: &Finding, key: &str) -> String {
    datum(finding, key).unwrap_or_default().to_owned()
}

fn pinning_gap(finding: &Finding) -> PinningGap {
    PinningGap {
        file: finding.path.clone(),
        package: owned(finding, "package"),
        declared: owned(finding, "declared"),
        concern: finding.message.clone(),
        severity: severity(finding),
    }
}

fn outdated(finding: &Finding) -> Outdated {
    Outdated {
        file: finding.path.clone(),
        package: owned(finding, "package"),
        current: datum(finding, "version").map(str::to_owned),
        note: finding.message.clone(),
        severity: severity(finding),
    }
}

fn unused(finding: &Finding) -> Unused {
    let caveat = owned(finding, "caveat");
    let concern = finding
        .message
        .trim_end_matches(&caveat)
        .trim_end()
        .to_owned();
    Unused {
        file: finding.path.clone(),
        package: owned(finding, "package"),
        concern,
        caveat,
    }
}

fn licences(report: &Report, packages: &[PackageReport]) -> Licences {
    let shipped = || {
        packages
            .iter()
            .filter(|package| package.source != "local" && package.scope != "development")
    };
    let named = |class: &str| -> Vec<String> {
        let names: BTreeSet<&String> = shipped()
            .filter(|package| package.license_class == class)
            .map(|package| &package.name)
            .collect();
        names.into_iter().cloned().collect()
    };
    let looked_up = report
        .sources
        .iter()
        .any(|source| source.name == "deps.dev" && source.error.is_none());
    let has = |class: &str| shipped().any(|package| package.license_class == class);
    let is_known_unknown = |package: &PackageReport| {
        looked_up
            && package.license_class == "unknown"
            && package.source == "registry"
            && package.version.is_some()
    };
    Licences {
        permissive: named("permissive"),
        weak_copyleft: named("weak_copyleft"),
        strong_copyleft: named("strong_copyleft"),
        proprietary: named("proprietary"),
        unknown: named("unknown"),
        looked_up,
        compliance_risk: if has("strong_copyleft")
            || has("proprietary")
            || shipped().any(is_known_unknown)
        {
            "HIGH"
        } else if has("unknown") {
            "UNKNOWN"
        } else if has("weak_copyleft") {
            "MEDIUM"
        } else {
            "LOW"
        },
    }
}

fn summary(report: &Report, audit: &Audit) -> String {
    if report.units.is_empty() {
        return "No manifest was found. The search covers the manifests and lock files of npm, Python, Go, Cargo, \
                Maven and Bundler, and the metadata blocks of Python scripts."
            .to_owned();
    }
    let ecosystems = if audit.ecosystems_scanned.is_empty() {
        String::new()
    } else {
        format!(" from {}", list(&audit.ecosystems_scanned))
    };
    let with_severity = |severity: &str| {
        audit
            .security_findings
            .iter()
            .filter(|found| found.severity == severity)
            .count()
    };
    let counts = SEVERITIES
        .iter()
        .map(|severity| (with_severity(severity), severity.to_lowercase()));
    let counts = list(
        counts
            .filter(|(number, _)| *number > 0)
            .map(|(number, severity)| format!("{number} {severity}")),
    );
    let is_partial = report
        .gaps
        .iter()
        .any(|gap| gap.kind.contains("advisor") || gap.kind == "unresolved-version");
    let advisories = match (counts.is_empty(), is_partial) {
        (true, true) => "Advisories are not fully checked.".to_owned(),
        (true, false) => "No advisory matches.".to_owned(),
        (false, true) => format!("Advisories, which are not fully checked: {counts}."),
        (false, false) => format!("Advisories: {counts}."),
    };
    let unknown = count(audit.licenses.unknown.len(), "unknown licence");
    let lookup = if audit.licenses.looked_up {
        "after a look-up"
    } else {
        "without a look-up"
    };
    let (packages, files) = (
        count(audit.dependency_count, "package"),
        count(audit.manifests_read.len(), "file"),
    );
    format!(
        "{packages}{ecosystems} in {files}. {advisories} {unknown} {lookup}. {}.",
        count(report.gaps.len(), "gap")
    )
}
