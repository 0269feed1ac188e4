//! The result of `skillwire test`, for a terminal, as Markdown, and as the report file.

use serde_json::Value;

use super::pinned;
use crate::checks::drift::skill_test::{Severity, SkillTest};
use crate::model::describe;
use crate::text::inert::log_text;
use crate::text::markdown::escape::inline;
use crate::text::phrase::code;

/// How many findings a terminal shows.
const SHOWN: usize = 50;
const BRIEF_FACTS: [&str; 5] = ["package", "frontmatter", "mentions", "newer tag", "report"];
const STEPS: &str =
    "['frontmatter', 'workspace-drift', 'detect-mode', 'coverage', 'coherence', 'score', 'report']";

pub(crate) fn text(result: &SkillTest) -> String {
    let mut lines = Vec::new();
    let is_brief = result.drift.as_ref().is_some_and(pinned::has_only_mentions);
    for (title, items) in sections(result, is_brief) {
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
    lines.push(log_text(&outcome(result)));
    lines.join("\n") + "\n"
}

pub(crate) fn markdown(result: &SkillTest) -> String {
    let mut text = format!(
        "# Test report: {}\n\n{}\n",
        inline(&code(&result.skill)),
        inline(&outcome(result))
    );
    for (title, items) in sections(result, false) {
        text += &format!("\n## {title}\n\n");
        text.extend(items.iter().map(|item| format!("- {}\n", inline(item))));
    }
    text
}

/// The Markdown below the frontmatter that Skill Forge's workflows read. `date` is in ISO 8601.
pub(crate) fn file(result: &SkillTest, run_id: &str, date: &str) -> String {
    let score = result
        .score
        .map(|score| score.to_string())
        .unwrap_or_default();
    let values = [
        ("workflowType", "test-skill"),
        ("skillName", &result.skill),
        ("skillDir", &result.directory),
        ("runId", run_id),
        ("testMode", result.mode.unwrap_or_default()),
        ("forgeTier", result.tier.unwrap_or_default()),
        ("testResult", result.verdict.name()),
        ("score", &score),
        ("threshold", &result.threshold.to_string()),
        (
            "analysisConfidence",
            result.analysis_confidence.unwrap_or_default(),
        ),
        ("toolingStatus", "ok"),
        ("workspaceDrift", result.workspace_drift),
        ("testDate", date),
        ("nextWorkflow", result.next_workflow.unwrap_or_default()),
    ];
    let lines =
        values.map(|(key, value)| format!("{key}: '{}'\n", log_text(value).replace('\'', "''")));
    format!(
        "---\n{}stepsCompleted: {STEPS}\n---\n\n{}",
        lines.concat(),
        markdown(result)
    )
}

fn outcome(result: &SkillTest) -> String {
    let (verdict, skill) = (result.verdict.name(), code(&result.skill));
    match (&result.halt, result.score) {
        (Some(reason), _) => format!("{}: {reason}", result.status),
        (None, Some(score)) => {
            format!(
                "{verdict}: {skill} scores {score}; the threshold is {}.",
                result.threshold
            )
        }
        (None, None) => format!("{verdict}: nothing about {skill} could be scored."),
    }
}

/// Each list that has items, with its title. An item's only markup is the code span.
///
/// A brief result leaves out Skill Forge's terms, for a skill that has none of what they describe.
fn sections(result: &SkillTest, is_brief: bool) -> Vec<(&'static str, Vec<String>)> {
    let word = |value: &Value| value.as_str().map(str::to_owned);
    let facts = [
        ("package", Some(code(&result.directory))),
        (
            "frontmatter",
            result
                .frontmatter
                .as_ref()
                .map(|validation| validation.status.to_owned()),
        ),
        (
            "workspace_drift_check",
            result
                .drift
                .as_ref()
                .and_then(|drift| word(&drift["guard_detail"])),
        ),
        ("citations", result.drift.as_ref().map(pinned::citations)),
        ("mentions", result.drift.as_ref().and_then(pinned::mentions)),
        (
            "newer tag",
            result.drift.as_ref().and_then(pinned::newer_tags),
        ),
        ("tier", result.tier.map(str::to_owned)),
        ("mode", result.mode.map(str::to_owned)),
        (
            "analysis confidence",
            result.analysis_confidence.map(str::to_owned),
        ),
        (
            "brain-first",
            result
                .brain_first
                .as_ref()
                .and_then(|analysis| word(&analysis["reason"])),
        ),
        ("next workflow", result.next_workflow.map(str::to_owned)),
        ("report", result.report.as_deref().map(code)),
    ];
    let categories = result
        .categories
        .iter()
        .filter(|one| !is_brief || one.score.is_some())
        .map(|one| match one.score.zip(one.weight) {
            Some((score, weight)) => format!(
                "{}: {score} at a weight of {weight} ({})",
                one.name, one.detail
            ),
            None => format!("{}: dropped, since {}", one.name, one.detail),
        });
    let with_severity = |severity: Severity, message: &str| {
        format!("{}: {message}", format!("{severity:?}").to_lowercase())
    };
    let issues = result
        .frontmatter
        .iter()
        .flat_map(|validation| &validation.issues);
    let gaps = result.gaps.iter().map(|gap| {
        describe::gap(gap)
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
                .filter(|(name, _)| !is_brief || BRIEF_FACTS.contains(name))
                .filter_map(|(name, value)| Some(format!("{name}: {}", value?)))
                .collect::<Vec<_>>(),
        ),
        ("Categories", categories.collect()),
        (
            "Frontmatter",
            issues
                .map(|issue| with_severity(issue.severity, &issue.message))
                .collect(),
        ),
        (
            "Findings",
            result
                .findings
                .iter()
                .map(|remark| with_severity(remark.severity, &remark.message))
                .collect(),
        ),
        ("Not checked", gaps.collect()),
        (
            "Sources",
            result.sources.iter().map(describe::source).collect(),
        ),
    ];
    sections.retain(|(_, items)| !items.is_empty());
    sections
}
