//! The dependencies of a unit, as plain data for the reports.

use schemars::JsonSchema;
use serde::Serialize;

/// A dependency that a change adds, moves or removes.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct DependencyChange {
    pub(crate) change: ChangeKind,
    pub(crate) ecosystem: &'static str,
    pub(crate) name: String,
    /// Its versions in the base that are gone, or its ranges where no version is fixed.
    pub(crate) from: Vec<String>,
    /// The same for those that are new in the head.
    pub(crate) to: Vec<String>,
    pub(crate) scope: &'static str,
    pub(crate) direct: bool,
    pub(crate) license: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ChangeKind {
    Added,
    Changed,
    Removed,
}

impl ChangeKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Changed => "changed",
            Self::Removed => "removed",
        }
    }
}

/// All that `skillwire deps` learns of one unit.
#[derive(Debug, Clone, Default)]
pub(crate) struct Inventory {
    /// The manifests and locks that could be read.
    pub(crate) files: Vec<String>,
    pub(crate) packages: Vec<PackageReport>,
    pub(crate) advisories: Vec<SecurityFinding>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct PackageReport {
    pub(crate) file: String,
    pub(crate) ecosystem: &'static str,
    pub(crate) name: String,
    pub(crate) version: Option<String>,
    /// `registry`, `private`, `git`, `url` or `local`.
    pub(crate) source: &'static str,
    pub(crate) scope: &'static str,
    pub(crate) direct: bool,
    pub(crate) declared: Option<String>,
    pub(crate) license: Option<String>,
    pub(crate) license_class: &'static str,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct SecurityFinding {
    pub(crate) file: String,
    pub(crate) package: String,
    pub(crate) version_range: Option<String>,
    pub(crate) resolved_version: Option<String>,
    pub(crate) scope: &'static str,
    pub(crate) severity: String,
    pub(crate) score: Option<f64>,
    pub(crate) advisory: String,
    pub(crate) aliases: Vec<String>,
    pub(crate) summary: String,
    pub(crate) fixed_version: Option<String>,
    pub(crate) recommendation: String,
    pub(crate) command: String,
}

/// The whole audit of a tree.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Audit {
    /// `completed`, or `failed` if there are manifests and none can be read.
    pub(crate) status: &'static str,
    /// The same for the same packages.
    pub(crate) task_id: String,
    pub(crate) summary: String,
    pub(crate) ecosystems_scanned: Vec<&'static str>,
    pub(crate) manifests_read: Vec<String>,
    /// The packages that are not the repository's own.
    pub(crate) dependency_count: usize,
    pub(crate) packages: Vec<PackageReport>,
    /// Worst first.
    pub(crate) security_findings: Vec<SecurityFinding>,
    pub(crate) licenses: Licences,
    pub(crate) version_pinning_gaps: Vec<PinningGap>,
    pub(crate) outdated_packages: Vec<Outdated>,
    pub(crate) unused_dependencies: Vec<Unused>,
    /// Security, then licences, then hygiene.
    pub(crate) prioritized_recommendations: Vec<Recommendation>,
}

/// The names of the packages that are not for development alone, by the class of their licence.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Licences {
    pub(crate) permissive: Vec<String>,
    pub(crate) weak_copyleft: Vec<String>,
    pub(crate) strong_copyleft: Vec<String>,
    pub(crate) proprietary: Vec<String>,
    pub(crate) unknown: Vec<String>,
    /// Whether deps.dev answered for all that it was asked about.
    pub(crate) looked_up: bool,
    /// `HIGH`, `MEDIUM`, `LOW`, or `UNKNOWN` where a look-up would decide.
    pub(crate) compliance_risk: &'static str,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct PinningGap {
    pub(crate) file: String,
    pub(crate) package: String,
    pub(crate) declared: String,
    pub(crate) concern: String,
    pub(crate) severity: &'static str,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Outdated {
    pub(crate) file: String,
    pub(crate) package: String,
    pub(crate) current: Option<String>,
    pub(crate) note: String,
    pub(crate) severity: &'static str,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Unused {
    pub(crate) file: String,
    pub(crate) package: String,
    pub(crate) concern: String,
    pub(crate) caveat: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Recommendation {
    /// From 1.
    pub(crate) priority: usize,
    pub(crate) file: String,
    pub(crate) line: usize,
    pub(crate) rule: &'static str,
    pub(crate) severity: &'static str,
    pub(crate) finding: String,
    pub(crate) command: String,
    pub(crate) rationale: String,
}
