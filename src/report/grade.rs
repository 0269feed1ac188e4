//! The result of `skillwire test`, for a terminal, as Markdown, and as the report file.

use serde_json::Value;

use super::markdown::escape::inline;
use super::{pinned, wording};
use crate::grade::{Grade, Severity};
use crate::inert::log_text;
use crate::phrase::code;

/// How many findings a terminal shows.
const SHOWN: usize = 50;
const STEPS: &str =
    "['frontmatter', 'workspace-drift', 'detect-mode', 'coverage', 'coherence', 'score', 'report']";

pub(crate) fn text(grade: &Grade) -> String {
    let mut lines = Vec::new();
    for (title, items) in sections(grade) {
        lines.push(format!("{title}:"));
        lines.extend(
            items
                .iter()
                .take(SHOWN)
                .map(|item| format!("  - {}", log_text(item))),
        );
        lines.extend((items.len() > SHOWN).then(|| {
            format!(
                "  - and {} more; `--format json` lists everything",
                items.len() - SHOWN
            )
        }));
        lines.push(String::new());
    }
    lines.push(log_text(&outcome(grade)));
    lines.join("\n") + "\n"
}

pub(crate) fn markdown(grade: &Grade) -> String {
    let mut text = format!(
        "# Test report: {}\n\n{}\n",
        inline(&code(&grade.skill)),
        inline(&outcome(grade))
    );
    for (title, items) in sections(grade) {
        text += &format!("\n## {title}\n\n");
        text.extend(items.iter().map(|item| format!("- {}\n", inline(item))));
    }
    text
}

/// The Markdown below the frontmatter that Skill Forge's workflows read. `date` is in ISO 8601.
pub(crate) fn file(grade: &Grade, run_id: &str, date: &str) -> String {
    let score = grade
        .score
        .map(|score| score.to_string())
        .unwrap_or_default();
    let values = [
        ("workflowType", "test-skill"),
        ("skillName", &grade.skill),
        ("skillDir", &grade.directory),
        ("runId", run_id),
        ("testMode", grade.mode.unwrap_or_default()),
        ("forgeTier", grade.tier.unwrap_or_default()),
        ("testResult", grade.verdict.name()),
        ("score", &score),
        ("threshold", &grade.threshold.to_string()),
        (
            "analysisConfidence",
            grade.analysis_confidence.unwrap_or_default(),
        ),
        ("toolingStatus", "ok"),
        ("workspaceDrift", grade.workspace_drift),
        ("testDate", date),
        ("nextWorkflow", grade.next_workflow.unwrap_or_default()),
    ];
    let lines =
        values.map(|(key, value)| format!("{key}: '{}'\n", log_text(value).replace('\'', "''")));
    format!(
        "---\n{}stepsCompleted: {STEPS}\n---\n\n{}",
        lines.concat(),
        markdown(grade)
    )
}

fn outcome(grade: &Grade) -> String {
    let (verdict, skill) = (grade.verdict.name(), code(&grade.skill));
    match (&grade.halt, grade.score) {
        (Some(reason), _) => format!("{}: {reason}", grade.status),
        (None, Some(score)) => {
            format!(
                "{verdict}: {skill} scores {score}; the threshold is {}.",
                grade.threshold
            )
        }
        (None, None) => format!("{verdict}: nothing about {skill} could be scored."),
    }
}

/// Each list that has items, with its title. An item's only markup is the code span.
fn sections(grade: &Grade) -> Vec<(&'static str, Vec<String>)> {
    let word = |value: &Value| value.as_str().map(str::to_owned);
    let facts = [
        ("package", Some(code(&grade.directory))),
        (
            "frontmatter",
            grade
                .frontmatter
                .as_ref()
                .map(|validation| validation.status.to_owned()),
        ),
        (
            "workspace_drift_check",
            grade
                .drift
                .as_ref()
                .and_then(|drift| word(&drift["guard_detail"])),
        ),
        ("citations", grade.drift.as_ref().map(pinned::citations)),
        ("tier", grade.tier.map(str::to_owned)),
        ("mode", grade.mode.map(str::to_owned)),
        (
            "analysis confidence",
            grade.analysis_confidence.map(str::to_owned),
        ),
        (
            "brain-first",
            grade
                .brain_first
                .as_ref()
                .and_then(|analysis| word(&analysis["reason"])),
        ),
        ("next workflow", grade.next_workflow.map(str::to_owned)),
        ("report", grade.report.as_deref().map(code)),
    ];
    let categories = grade
        .categories
        .iter()
        .map(|one| match one.score.zip(one.weight) {
            Some((score, weight)) => format!(
                "{}: {score} at a weight of {weight} ({})",
                one.name, one.detail
            ),
            None => format!("{}: dropped, since {}", one.name, one.detail),
        });
    let graded = |severity: Severity, message: &str| {
        format!("{}: {message}", format!("{severity:?}").to_lowercase())
    };
    let issues = grade
        .frontmatter
        .iter()
        .flat_map(|validation| &validation.issues);
    let gaps = grade.gaps.iter().map(|gap| {
        wording::gap(gap)
            + &gap
                .command
                .as_deref()
                .map(|command| format!(" To check it: {command}"))
                .unwrap_or_default()
    });
    let mut sections = vec![
        (
            "Skill",
            facts
                .into_iter()
                .filter_map(|(name, value)| Some(format!("{name}: {}", value?)))
                .collect::<Vec<_>>(),
        ),
        ("Categories", categories.collect()),
        (
            "Frontmatter",
            issues
                .map(|issue| graded(issue.severity, &issue.message))
                .collect(),
        ),
        (
            "Findings",
            grade
                .findings
                .iter()
                .map(|remark| graded(remark.severity, &remark.message))
                .collect(),
        ),
        ("Not checked", gaps.collect()),
        (
            "Sources",
            grade.sources.iter().map(wording::source).collect(),
        ),
    ];
    sections.retain(|(_, items)| !items.is_empty());
    sections
}
