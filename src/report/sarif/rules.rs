//! The rules of a SARIF log.
//!
//! Code scanning takes an alert's `security-severity` from its rule, and by default fails its own check on a pull
//! request from 7.0. So one of our rules is several there: one for each band of advisory, and one for warnings whose
//! score has to be lowered. An alert's identity includes its rule's id, so that id depends on the finding alone,
//! and always has the same score.

use std::fmt;

use serde_json::json;
use serde_sarif::sarif::{
    MultiformatMessageString, PropertyBag, ReportingConfiguration, ReportingDescriptor,
};

use super::properties;
use crate::model::finding::{Finding, Level};
use crate::model::report::{Report, RuleInfo, SecuritySeverity};
use crate::text::phrase::clipped;

/// Code scanning cuts a rule's descriptions at 1,024 characters.
const DESCRIPTION_CHARS: usize = 1_000;

/// The top of code scanning's `medium`, which is the highest score that fails no check.
const HIGHEST_WARNING: Score = Score { tenths: 69 };

/// A `security-severity`, as exact as it is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    tenths: u8,
}

impl Score {
    fn new(score: f32) -> Self {
        Self {
            tenths: (score * 10.0).round() as u8,
        }
    }

    /// A score well inside the band. An advisory with no rating has none, and its alert shows its level.
    fn of_band(band: &str) -> Option<Self> {
        match band {
            "critical" => Some(Self::new(9.5)),
            "high" => Some(Self::new(7.5)),
            "medium" => Some(Self::new(5.5)),
            "low" => Some(Self::new(2.0)),
            _ => None,
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.tenths / 10, self.tenths % 10)
    }
}

/// The rule of one finding, as code scanning gets it.
#[derive(Clone)]
pub(super) struct AlertRule<'a> {
    pub(super) id: String,
    pub(super) score: Option<Score>,
    level: Level,
    info: Option<&'a RuleInfo>,
}

impl<'a> AlertRule<'a> {
    pub(super) fn of(report: &'a Report, finding: &Finding) -> Self {
        let found = report
            .rules
            .binary_search_by_key(&finding.rule, |rule| rule.id);
        let info = found.ok().map(|index| &report.rules[index]);
        let mut id = finding.rule.to_owned();
        let mut qualifiers = Vec::new();
        let mut score = match info.and_then(|info| info.security_severity) {
            None => None,
            Some(SecuritySeverity::Score(score)) => Some(Score::new(score)),
            Some(SecuritySeverity::Band) => {
                let band = finding.data.get("severity").and_then(|band| band.as_str());
                let band = band.unwrap_or("unrated");
                // Users have alerts under the plain id, all of them high, and those that are high must stay open.
                if band != "high" {
                    qualifiers.push(band);
                }
                Score::of_band(band)
            }
        };
        if finding.level < Level::Error && score > Some(HIGHEST_WARNING) {
            qualifiers.push("warning");
            score = Some(HIGHEST_WARNING);
        }
        if !qualifiers.is_empty() {
            id = format!("{id}/{}", qualifiers.join("-"));
        }
        Self {
            id,
            score,
            level: finding.level,
            info,
        }
    }

    fn descriptor(&self) -> Option<ReportingDescriptor> {
        let rule = self.info?;
        let family = rule.id.split('/').next().unwrap_or(rule.id);
        let mut tags = vec![family.to_owned()];
        let mut facts = properties([
            ("precision", json!("high")),
            ("problem.severity", json!(self.level.name())),
        ]);
        if let Some(score) = self.score {
            tags.push("security".to_owned());
            facts.insert("security-severity".to_owned(), json!(score.to_string()));
        }
        let page = if rule.page.trim().is_empty() {
            rule.summary
        } else {
            rule.page
        };
        let description = opening(page).unwrap_or_else(|| rule.summary.to_owned());
        let help = MultiformatMessageString::builder()
            .text(page)
            .markdown(page)
            .build();
        let configuration = ReportingConfiguration::builder()
            .level(self.level.name())
            .build();
        let properties = PropertyBag::builder()
            .tags(tags)
            .additional_properties(facts)
            .build();
        Some(
            ReportingDescriptor::builder()
                .id(&self.id)
                .name(pascal_case(&self.id))
                .short_description(&clipped(rule.summary, DESCRIPTION_CHARS))
                .full_description(&clipped(&description, DESCRIPTION_CHARS))
                .help(help)
                .default_configuration(configuration)
                .properties(properties)
                .build(),
        )
    }
}

/// The rules that a log's results name, in the order of their first results.
#[derive(Default)]
pub(super) struct RuleTable<'a> {
    rules: Vec<AlertRule<'a>>,
}

impl<'a> RuleTable<'a> {
    /// Adds `rule` if it is new. `None` if the report does not describe it.
    pub(super) fn index_of(&mut self, rule: &AlertRule<'a>) -> Option<usize> {
        rule.info?;
        let Some(index) = self.rules.iter().position(|known| known.id == rule.id) else {
            self.rules.push(rule.clone());
            return Some(self.rules.len() - 1);
        };
        // Each result states its own level. The rule's is the lowest, so that no reader takes a warning for more.
        self.rules[index].level = self.rules[index].level.min(rule.level);
        Some(index)
    }

    pub(super) fn descriptors(&self) -> Vec<ReportingDescriptor> {
        self.rules
            .iter()
            .filter_map(AlertRule::descriptor)
            .collect()
    }
}

/// The first two paragraphs of a rule's page on one line, up to their last whole sentence.
fn opening(page: &str) -> Option<String> {
    let prose = page
        .split("\n\n")
        .take(2)
        .take_while(|block| !block.starts_with(['#', '|', '-']));
    let text = prose
        .flat_map(str::split_whitespace)
        .flat_map(|word| [word, " "])
        .collect::<String>();
    Some(text[..=text.rfind(". ")?].to_owned())
}

fn pascal_case(id: &str) -> String {
    let words = id
        .split(['/', '-'])
        .filter_map(|word| word.split_at_checked(1));
    words
        .map(|(first, rest)| first.to_ascii_uppercase() + rest)
        .collect()
}
