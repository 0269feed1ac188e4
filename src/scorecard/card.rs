//! The result of `score`. Its serialised form is scorecard schema 0.5, and only grows.

use schemars::JsonSchema;
use serde::Serialize;

use super::check::{Check, Confidence, Group, Layer, Outcome, Status};
use super::profile::Profile;
use super::spec::{self, Strength};
use crate::model::report::FailOn;

pub(super) const SCHEMA_VERSION: &str = "0.5";
/// The checks whose warnings decide the audience.
const SIGNALS: [&str; 4] = [
    "p1-non-interactive",
    "p2-json-output",
    "p7-quiet",
    "p6-no-color-behavioral",
];

/// How ready a command-line tool is for use by agents.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Scorecard {
    pub(super) schema_version: &'static str,
    pub(super) results: Vec<CheckResult>,
    pub(super) summary: Counts,
    pub(super) coverage_summary: CoverageSummary,
    /// Whom the tool seems made for. It affects neither the score nor the exit code.
    pub(super) audience: Option<Audience>,
    /// Why `audience` is null. This key alone is absent where it does not apply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) audience_reason: Option<AudienceReason>,
    pub(super) audit_profile: Option<Profile>,
    pub(super) spec_version: &'static str,
    pub(super) tool: ScoredTool,
    /// The program that made the scorecard, under the name that the schema gives it.
    pub(super) anc: Scorer,
    pub(super) run: Run,
    pub(super) target: Target,
    pub(crate) badge: Badge,
}

impl Scorecard {
    /// A failed check counts as an error and one that warns as a warning. One that could not be made outranks both.
    pub(crate) fn exit_code(&self, fail_on: FailOn) -> u8 {
        let Counts {
            warn, fail, error, ..
        } = self.summary;
        let failing = match fail_on {
            FailOn::Error => fail,
            FailOn::Warning | FailOn::Note => fail + warn,
            FailOn::Never => 0,
        };
        if error > 0 { 3 } else { u8::from(failing > 0) }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct CheckResult {
    pub(super) id: &'static str,
    pub(super) label: &'static str,
    pub(super) group: Group,
    pub(super) layer: Layer,
    pub(super) status: Status,
    /// Null on a pass.
    pub(super) evidence: Option<String>,
    pub(super) confidence: Confidence,
    /// The ids of the requirements that the check covers.
    pub(super) covers: &'static [&'static str],
    #[serde(skip)]
    suppressed: bool,
}

impl CheckResult {
    pub(super) fn new(check: &Check, Outcome { status, evidence }: Outcome) -> Self {
        let Check {
            id,
            label,
            group,
            confidence,
            covers,
            ..
        } = *check;
        Self {
            id,
            label,
            group,
            layer: check.layer(),
            status,
            evidence,
            confidence,
            covers,
            suppressed: false,
        }
    }

    pub(super) fn suppressed(check: &Check, by: Profile) -> Self {
        let outcome = Outcome::skip(format!("suppressed by audit_profile: {}", by.name()));
        Self {
            suppressed: true,
            ..Self::new(check, outcome)
        }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Counts {
    pub(super) total: usize,
    pub(super) pass: usize,
    pub(super) warn: usize,
    pub(super) fail: usize,
    pub(super) skip: usize,
    pub(super) error: usize,
}

impl Counts {
    pub(super) fn of(results: &[CheckResult]) -> Self {
        let [pass, warn, fail, skip, error] = [
            Status::Pass,
            Status::Warn,
            Status::Fail,
            Status::Skip,
            Status::Error,
        ]
        .map(|status| {
            results
                .iter()
                .filter(|result| result.status == status)
                .count()
        });
        Self {
            total: results.len(),
            pass,
            warn,
            fail,
            skip,
            error,
        }
    }

    /// The share of passes among the checks that reached a judgement, rounded half up.
    pub(super) fn score(&self) -> usize {
        let judged = self.pass + self.warn + self.fail;
        (200 * self.pass + judged)
            .checked_div(2 * judged)
            .unwrap_or(0)
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct CoverageSummary {
    pub(super) must: Coverage,
    pub(super) should: Coverage,
    pub(super) may: Coverage,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Coverage {
    pub(super) total: usize,
    /// Requirements that an unsuppressed check looked at, whatever it concluded.
    pub(super) verified: usize,
}

impl CoverageSummary {
    pub(super) fn of(results: &[CheckResult]) -> Self {
        let [must, should, may] = Strength::ALL.map(|strength| {
            let all = || spec::ALL.iter().filter(|it| it.strength() == strength);
            let is_verified = |id| {
                results
                    .iter()
                    .any(|result| !result.suppressed && result.covers.contains(&id))
            };
            Coverage {
                total: all().count(),
                verified: all().filter(|it| is_verified(it.id)).count(),
            }
        });
        Self { must, should, may }
    }
}

#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Audience {
    AgentOptimized,
    Mixed,
    HumanPrimary,
}

#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum AudienceReason {
    Suppressed,
    InsufficientSignal,
}

impl Audience {
    pub(super) fn of(results: &[CheckResult]) -> Result<Self, AudienceReason> {
        let signals = || results.iter().filter(|result| SIGNALS.contains(&result.id));
        if signals().any(|signal| signal.suppressed) {
            return Err(AudienceReason::Suppressed);
        }
        if signals()
            .filter(|signal| signal.status != Status::Error)
            .count()
            < SIGNALS.len()
        {
            return Err(AudienceReason::InsufficientSignal);
        }
        Ok(
            match signals()
                .filter(|signal| signal.status == Status::Warn)
                .count()
            {
                0 | 1 => Self::AgentOptimized,
                2 => Self::Mixed,
                _ => Self::HumanPrimary,
            },
        )
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::AgentOptimized => "agent-optimized",
            Self::Mixed => "mixed",
            Self::HumanPrimary => "human-primary",
        }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct ScoredTool {
    pub(super) name: String,
    /// The file name of the program that was run.
    pub(super) binary: Option<String>,
    pub(super) version: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Scorer {
    /// skillwire's version, followed by `+skillwire`.
    pub(super) version: &'static str,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Run {
    pub(super) invocation: String,
    /// RFC 3339, in UTC.
    pub(super) started_at: String,
    pub(super) duration_ms: u64,
    pub(super) platform: Platform,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Platform {
    pub(super) os: &'static str,
    pub(super) arch: &'static str,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Target {
    pub(super) kind: TargetKind,
    /// The last part of the path, never the whole.
    pub(super) path: Option<String>,
    pub(super) command: Option<String>,
}

#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum TargetKind {
    Project,
    Binary,
    Command,
}

/// The three URLs are always null: skillwire publishes nothing.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Badge {
    pub(super) eligible: bool,
    pub(super) score_pct: usize,
    /// Null unless eligible.
    pub(super) embed_markdown: Option<String>,
    pub(super) scorecard_url: Option<String>,
    pub(super) badge_url: Option<String>,
    pub(super) convention_url: Option<String>,
    /// Whether the user named a file for the image.
    #[serde(skip)]
    pub(super) has_file: bool,
}
