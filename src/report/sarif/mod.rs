//! SARIF 2.1.0, in the subset that code scanning reads.

mod rules;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::{Value, json};
use serde_sarif::sarif::{
    self, ArtifactLocation, Invocation, Location, Message, Notification, PhysicalLocation,
    PropertyBag, Region, ResultLevel, Run, RunAutomationDetails, Sarif, ToolComponent,
};

use self::rules::{AlertRule, RuleTable};
use super::{DEFAULT_CATEGORY, wording};
use crate::model::describe;
use crate::model::finding::{Finding, Level, Line, Status};
use crate::model::gap::Gap;
use crate::model::report::{Mode, Report};
use crate::text::markdown::spans::{self, Span};
use crate::text::{digest, uri};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";

/// Gaps are context here; the other formats list them all.
const MOST_GAPS: usize = 100;
/// Code scanning shows no more locations of one result.
const MOST_RELATED: usize = 100;

/// The findings that SARIF holds, worst first.
///
/// Code scanning reads no `suppressions` or `baselineState`, so whatever is listed is an open alert, and on
/// a branch whatever is missing is a closed one.
pub(crate) fn results(report: &Report) -> Vec<&Finding> {
    let is_open = |finding: &Finding| match finding.status {
        Status::New => true,
        Status::Existing => report.scope.mode == Mode::Full,
        Status::Fixed | Status::Suppressed => false,
    };
    let mut open: Vec<_> = report
        .findings
        .iter()
        .filter(|f| f.level > Level::Note && is_open(f))
        .collect();
    open.sort_by_cached_key(|finding| {
        Reverse((finding.level, AlertRule::of(report, finding).score))
    });
    open
}

/// The log, with only the first `most` of [`results`] if given.
pub(crate) fn render(report: &Report, category: &str, most: Option<usize>) -> String {
    let mut findings = results(report);
    let dropped = findings.len().saturating_sub(most.unwrap_or(usize::MAX));
    findings.truncate(findings.len() - dropped);
    let mut rules = RuleTable::default();
    let results: Vec<_> = findings
        .iter()
        .map(|finding| {
            let rule = AlertRule::of(report, finding);
            result(finding, &rule.id, rules.index_of(&rule))
        })
        .collect();
    let driver = ToolComponent::builder()
        .name(report.tool.name)
        .semantic_version(report.tool.version)
        .rules(rules.descriptors())
        .build();
    let mut run = Run::builder()
        .tool(driver)
        .automation_details(
            RunAutomationDetails::builder()
                .id(automation_id(category))
                .build(),
        )
        .column_kind("utf16CodeUnits")
        .invocations(vec![invocation(&report.gaps, dropped)])
        .results(results)
        .build();
    if report.scope.mode == Mode::Diff {
        let partial = properties([("incrementalMode", json!("diff-informed"))]);
        run.properties = Some(
            PropertyBag::builder()
                .additional_properties(partial)
                .build(),
        );
    }
    crate::text::json::document(
        &Sarif::builder()
            .schema(SCHEMA)
            .version("2.1.0")
            .runs(vec![run])
            .build(),
    )
}

/// The category is what precedes the id's last slash.
fn automation_id(category: &str) -> String {
    match category.trim_end_matches('/') {
        "" => format!("{DEFAULT_CATEGORY}/"),
        category => format!("{category}/"),
    }
}

fn result(finding: &Finding, rule_id: &str, rule_index: Option<usize>) -> sarif::Result {
    // Without text there is no line to hash, and an alert with no hash is raised anew by each upload.
    let line_hash = match finding
        .excerpt
        .as_ref()
        .and_then(|excerpt| excerpt.line_hash.clone())
    {
        Some(hash) => hash,
        None => format!("{}:1", &digest::sha256([&finding.fingerprint])[..16]),
    };
    let fingerprints = [
        ("primaryLocationLineHash", line_hash),
        ("skillwire/v1", finding.fingerprint.clone()),
    ];
    let mut result = sarif::Result::builder()
        .rule_id(rule_id)
        .level(if finding.level == Level::Error {
            ResultLevel::Error
        } else {
            ResultLevel::Warning
        })
        .message(message(&wording::with_help(finding)))
        .locations(vec![location(finding)])
        .partial_fingerprints(BTreeMap::from(
            fingerprints.map(|(key, value)| (key.to_owned(), value)),
        ))
        .build();
    result.rule_index = rule_index.map(number);
    let places = finding.places.iter().take(MOST_RELATED).enumerate();
    let related: Vec<_> = places
        .map(|(id, place)| related_location(id, place))
        .collect();
    result.related_locations = (!related.is_empty()).then_some(related);
    result
}

/// Only the finding's first line: a pull request shows an alert only if all its lines are in the diff.
fn location(finding: &Finding) -> Location {
    let columns = finding
        .excerpt
        .as_ref()
        .map_or(1..1, |excerpt| excerpt.utf16_columns.clone());
    let (line, column) = (
        number(finding.region.line.max(1)),
        number(columns.start.max(1)),
    );
    let region = Region::builder()
        .start_line(line)
        .start_column(column)
        .end_line(line)
        .end_column(number(columns.end).max(column))
        .build();
    location_in(&finding.path, region)
}

fn related_location(id: usize, place: &Line) -> Location {
    let region = Region::builder().start_line(number(place.number)).build();
    Location {
        id: Some(number(id + 1)),
        ..location_in(&place.path, region)
    }
}

fn location_in(path: &str, region: Region) -> Location {
    let file = ArtifactLocation::builder().uri(uri::encode(path)).build();
    let physical = PhysicalLocation::builder()
        .artifact_location(file)
        .region(region)
        .build();
    Location::builder().physical_location(physical).build()
}

fn invocation(gaps: &[Gap], dropped: usize) -> Invocation {
    let mut remarks: Vec<String> = gaps
        .iter()
        .take(MOST_GAPS)
        .map(describe::whole_gap)
        .collect();
    if gaps.len() > MOST_GAPS {
        remarks.push(format!(
            "Gaps that only the JSON report lists: {}.",
            gaps.len() - MOST_GAPS
        ));
    }
    if dropped > 0 {
        remarks.push(format!(
            "Less severe results left out to fit code scanning's limits: {dropped}."
        ));
    }
    let notification = |text: &String| {
        Notification::builder()
            .level("warning")
            .message(message(text))
            .build()
    };
    Invocation::builder()
        .execution_successful(true)
        .tool_execution_notifications(remarks.iter().map(notification).collect::<Vec<_>>())
        .build()
}

/// Viewers differ in whether they read `text` as Markdown, so this is inert and legible either way.
/// In SARIF itself `{0}` is a placeholder and `[a](b)` a link.
fn message(text: &str) -> Message {
    let spans = spans::split(text).into_iter().map(|span| match span {
        Span::Prose(prose) => prose.replace('\\', r"\\"),
        Span::Code(code) => format!("`{code}`"),
    });
    let text = spans
        .collect::<String>()
        .replace("](", "] (")
        .replace('{', "{{")
        .replace('}', "}}");
    Message::builder().text(text).build()
}

fn properties<const N: usize>(pairs: [(&str, Value); N]) -> BTreeMap<String, Value> {
    pairs
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

fn number(value: usize) -> i64 {
    i64::try_from(value).unwrap_or(i64::MAX)
}
