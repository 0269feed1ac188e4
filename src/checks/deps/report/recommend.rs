//! What to do first.

use rustc_hash::FxHashMap;

use super::datum;
use crate::model::dependencies::Recommendation;
use crate::model::finding::{Finding, Level, Status};
use crate::model::report::Report;
use crate::text::phrase::count;

/// Worst first.
pub(super) const SEVERITIES: [&str; 6] = ["CRITICAL", "HIGH", "MEDIUM", "UNRATED", "LOW", "INFO"];

/// An advisory's own severity, or the one that a finding's rule and level imply.
pub(super) fn severity(finding: &Finding) -> &'static str {
    let own = datum(finding, "severity").and_then(|own| {
        SEVERITIES
            .into_iter()
            .find(|known| known.eq_ignore_ascii_case(own))
    });
    own.unwrap_or(match (finding.rule, finding.level) {
        ("deps/lock-tampering", _) => "CRITICAL",
        (_, Level::Error) | ("deps/risky-licence", Level::Warning) => "HIGH",
        (_, Level::Warning) => "MEDIUM",
        (
            "deps/wide-range"
            | "deps/loose-pin"
            | "deps/missing-lock"
            | "deps/weak-integrity"
            | "deps/undeclared-import",
            _,
        ) => "LOW",
        _ => "INFO",
    })
}

/// Security, licences, hygiene.
fn category(finding: &Finding) -> usize {
    match finding.rule {
        "deps/advisory"
        | "deps/malicious-package"
        | "deps/lock-tampering"
        | "deps/denied-package" => 0,
        "deps/risky-licence" => 1,
        _ => 2,
    }
}

/// One for each finding, except that the advisories of one package share the upgrade that clears most.
pub(super) fn recommendations(report: &Report) -> Vec<Recommendation> {
    let mut findings: Vec<&Finding> = report
        .with_status(Status::New)
        .filter(|finding| datum(finding, "command").is_some())
        .collect();
    findings.sort_by_cached_key(|&finding| {
        let rank = SEVERITIES
            .iter()
            .position(|&known| known == severity(finding));
        (
            category(finding),
            rank,
            &finding.path,
            datum(finding, "package"),
        )
    });
    let mut groups: Vec<(&Finding, usize)> = Vec::new();
    let mut upgrades = FxHashMap::default();
    for finding in findings {
        let upgrade = datum(finding, "fixed").and(datum(finding, "command_for_all"));
        let place = upgrade.map_or(groups.len(), |command| {
            *upgrades
                .entry((&finding.path, finding.region, command))
                .or_insert(groups.len())
        });
        match groups.get_mut(place) {
            Some((_, others)) => *others += 1,
            None => groups.push((finding, 0)),
        }
    }
    groups
        .into_iter()
        .zip(1..)
        .map(|((finding, others), priority)| recommendation(finding, others, priority))
        .collect()
}

fn recommendation(finding: &Finding, others: usize, priority: usize) -> Recommendation {
    let command = datum(
        finding,
        if others > 0 {
            "command_for_all"
        } else {
            "command"
        },
    )
    .unwrap_or_default();
    let advice = finding
        .help
        .as_deref()
        .and_then(|help| help.rsplit_once(": `"))
        .map_or("", |(advice, _)| advice);
    Recommendation {
        priority,
        file: finding.path.clone(),
        line: finding.region.line,
        rule: finding.rule,
        severity: severity(finding),
        finding: finding.message.clone(),
        command: command.to_owned(),
        rationale: match others {
            0 => format!("{advice}."),
            _ => format!(
                "One upgrade fixes this and {} in the same package.",
                count(others, "more flaw")
            ),
        },
    }
}
