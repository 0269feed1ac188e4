//! How grave an advisory is.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    #[serde(skip_deserializing)]
    Info,
    Low,
    /// No record of it has a rating.
    #[serde(skip_deserializing)]
    Unrated,
    #[serde(alias = "moderate")]
    Medium,
    High,
    Critical,
}

impl Severity {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Low => "low",
            Self::Unrated => "unrated",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Critical => "critical",
        }
    }

    /// The band of a CVSS score.
    pub(super) fn of_score(score: f64) -> Self {
        match score {
            9.0.. => Self::Critical,
            7.0.. => Self::High,
            4.0.. => Self::Medium,
            0.1.. => Self::Low,
            _ => Self::Info,
        }
    }

    pub(super) fn of_label(label: &str) -> Option<Self> {
        serde_json::from_value(label.to_ascii_lowercase().into()).ok()
    }
}
