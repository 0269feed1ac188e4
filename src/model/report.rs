//! Everything that one run found, and the verdict that follows from it.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::dependencies::{Audit, DependencyChange, Inventory};
use super::finding::{Finding, Level, Status};
use super::gap::{Gap, Provenance};
use crate::text::phrase::{code, count};

/// The result of `skillwire check`, `ci` and the commands built on them.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Report {
    pub(crate) schema_version: &'static str,
    pub(crate) tool: Tool,
    pub(crate) verdict: Verdict,
    pub(crate) scope: Scope,
    pub(crate) units: Vec<UnitReport>,
    /// Sorted by path, position and rule.
    pub(crate) findings: Vec<Finding>,
    /// What `findings` leaves out, where one rule has very many in one file.
    pub(crate) omitted_findings: Vec<Omitted>,
    pub(crate) gaps: Vec<Gap>,
    /// The dependency audit, which `skillwire deps` fills.
    pub(crate) dependencies: Option<Audit>,
    pub(crate) sources: Vec<Provenance>,
    /// The suppression comments that the change adds.
    pub(crate) added_suppressions: Vec<AddedSuppression>,
    /// The plugins that the change adds, removes, gives another name or version, or adds skills to or takes them from.
    pub(crate) releases: Vec<Release>,
    pub(crate) summary: Summary,
    /// The rules that the findings name, sorted by id.
    #[serde(skip)]
    pub(crate) rules: Vec<RuleInfo>,
    #[serde(skip)]
    pub(crate) selection: Selection,
    /// Whether skills without a pin are left out, as `skillwire drift` leaves them.
    #[serde(skip)]
    pub(crate) is_pinned_only: bool,
}

/// The arguments with which `skillwire check` finds the same in a working tree.
#[derive(Debug, Clone, Default)]
pub(crate) struct Selection {
    pub(crate) config: Option<String>,
    /// As a person names it. Where there is none, the id in [`Scope`] stands in.
    pub(crate) base: Option<String>,
    pub(crate) paths: Vec<String>,
}

#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
pub(crate) struct Tool {
    pub(crate) name: &'static str,
    pub(crate) version: &'static str,
}

impl Tool {
    pub(crate) const THIS: Self = Self {
        name: env!("CARGO_PKG_NAME"),
        version: env!("CARGO_PKG_VERSION"),
    };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Pass,
    Fail,
    /// Nothing failed, but a transient gap hid something.
    Incomplete,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Incomplete => "incomplete",
        }
    }
}

/// The least level of a new finding that fails the run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum FailOn {
    #[default]
    Error,
    Warning,
    Note,
    Never,
}

impl FailOn {
    pub(crate) fn fails(self, level: Level) -> bool {
        match self {
            Self::Error => level >= Level::Error,
            Self::Warning => level >= Level::Warning,
            Self::Note => true,
            Self::Never => false,
        }
    }
}

/// What was analysed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct Scope {
    pub(crate) mode: Mode,
    pub(crate) base: Option<String>,
    /// A commit, or null for the working tree and the index.
    pub(crate) head: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    Diff,
    Full,
}

/// A unit that was analysed.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct UnitReport {
    pub(crate) path: String,
    pub(crate) kind: &'static str,
    pub(crate) name: Option<String>,
    /// Null in a full scan.
    pub(crate) why: Option<Why>,
    /// Its path in the base, when the change moves it.
    pub(crate) renamed_from: Option<String>,
    /// Whether the change removes it.
    pub(crate) deleted: bool,
    pub(crate) brain_first: Option<Value>,
    pub(crate) drift: Option<Value>,
    /// What the change does to the dependencies of a manifest.
    pub(crate) dependency_changes: Option<Vec<DependencyChange>>,
    #[serde(skip)]
    pub(crate) inventory: Option<Inventory>,
}

/// Why a unit is in the scope of a diff.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Why {
    /// One of its own files changed.
    Changed,
    /// Something that it depends on changed.
    Affected,
}

/// A `skillwire: ignore[…]` comment that the base does not have.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub(crate) struct AddedSuppression {
    pub(crate) path: String,
    pub(crate) line: usize,
    pub(crate) rule: String,
    pub(crate) reason: String,
    /// False when it silences nothing, as over a protected finding.
    pub(crate) honoured: bool,
}

/// What a change does to one published plugin.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Release {
    pub(crate) plugin: String,
    /// Its directory, which is empty at the top of the repository.
    pub(crate) path: String,
    /// Its name in the base, if that is another.
    pub(crate) renamed_from: Option<String>,
    pub(crate) added: bool,
    pub(crate) removed: bool,
    /// Its version in the base, if it has one.
    pub(crate) from: Option<String>,
    pub(crate) to: Option<String>,
    pub(crate) skills_added: Vec<String>,
    pub(crate) skills_removed: Vec<String>,
}

/// Findings that are counted and not listed.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Omitted {
    pub(crate) path: String,
    pub(crate) rule: &'static str,
    pub(crate) status: Status,
    pub(crate) level: Level,
    pub(crate) count: usize,
}

/// The number of findings with each status, listed or not.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct Summary {
    pub(crate) new: usize,
    pub(crate) existing: usize,
    pub(crate) fixed: usize,
    pub(crate) suppressed: usize,
}

/// A rule, as reports describe it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct RuleInfo {
    pub(crate) id: &'static str,
    pub(crate) level: Level,
    /// One sentence.
    pub(crate) summary: &'static str,
    /// The whole page, in Markdown.
    pub(crate) page: &'static str,
    /// Set for a rule that states a security fact.
    pub(crate) security_severity: Option<SecuritySeverity>,
}

/// Where code scanning's `security-severity` comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum SecuritySeverity {
    /// One score for all of the rule's findings.
    Score(f32),
    /// Each finding names its band in `data.severity`.
    Band,
}

impl Report {
    pub(crate) fn new(scope: Scope) -> Self {
        Self {
            schema_version: "1",
            tool: Tool::THIS,
            verdict: Verdict::Pass,
            scope,
            units: Vec::new(),
            findings: Vec::new(),
            omitted_findings: Vec::new(),
            gaps: Vec::new(),
            dependencies: None,
            sources: Vec::new(),
            added_suppressions: Vec::new(),
            releases: Vec::new(),
            summary: Summary::default(),
            rules: Vec::new(),
            selection: Selection::default(),
            is_pinned_only: false,
        }
    }

    /// Puts everything in its one order, and works out the summary and the verdict.
    pub(crate) fn settle(&mut self, fail_on: FailOn) {
        self.units
            .sort_by(|a, b| (&a.path, a.kind).cmp(&(&b.path, b.kind)));
        self.findings.sort_by(|a, b| {
            (&a.path, a.region, a.rule, a.status, &a.fingerprint).cmp(&(
                &b.path,
                b.region,
                b.rule,
                b.status,
                &b.fingerprint,
            ))
        });
        self.tell_omitted();
        sort_unique(&mut self.gaps);
        // Of the units that read one source, the one that fared worst speaks for it.
        self.sources
            .sort_by(|a, b| (&a.name, b.error.is_some(), b).cmp(&(&b.name, a.error.is_some(), a)));
        self.sources.dedup_by(|a, b| a.name == b.name);
        sort_unique(&mut self.added_suppressions);
        // A comment that does nothing for its unit may silence a finding that belongs to none.
        self.added_suppressions.dedup_by(|later, kept| {
            let is_same =
                (&later.path, later.line, &later.rule) == (&kept.path, kept.line, &kept.rule);
            kept.honoured |= is_same && later.honoured;
            is_same
        });
        self.summary = Summary {
            new: self.total(Status::New, |_| true),
            existing: self.total(Status::Existing, |_| true),
            fixed: self.total(Status::Fixed, |_| true),
            suppressed: self.total(Status::Suppressed, |_| true),
        };
        let mut levels = [Level::Error, Level::Warning, Level::Note].into_iter();
        self.verdict = if levels.any(|level| fail_on.fails(level) && self.count(level) > 0) {
            Verdict::Fail
        } else if self.has_transient_gap() {
            Verdict::Incomplete
        } else {
            Verdict::Pass
        };
    }

    /// Gives the new findings that are left out a gap, which every format shows.
    fn tell_omitted(&mut self) {
        const KIND: &str = "omitted-findings";
        fn key(omitted: &Omitted) -> impl Ord {
            (
                &omitted.path,
                omitted.rule,
                omitted.status,
                Reverse(omitted.level),
            )
        }
        // Several units may hold one file.
        let all = &mut self.omitted_findings;
        all.sort_by(|a, b| (key(a), b.count).cmp(&(key(b), a.count)));
        all.dedup_by(|a, b| key(a) == key(b));
        self.gaps.retain(|gap| gap.kind != KIND);
        for omitted in all.iter().filter(|omitted| omitted.status == Status::New) {
            let reason = format!(
                "{} has {} in this file than the report lists. Fix the listed ones to see the rest.",
                code(omitted.rule),
                count(omitted.count, &format!("more {}", omitted.level.name())),
            );
            self.gaps.push(Gap::lasting(KIND, reason).at(&omitted.path));
        }
    }

    pub(crate) fn with_status(&self, status: Status) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(move |finding| finding.status == status)
    }

    /// The new findings, errors first.
    pub(crate) fn worst_first(&self) -> Vec<&Finding> {
        let mut findings: Vec<_> = self.with_status(Status::New).collect();
        findings.sort_by_key(|finding| Reverse(finding.level));
        findings
    }

    /// The number of new findings at exactly `level`, listed or not.
    pub(crate) fn count(&self, level: Level) -> usize {
        self.total(Status::New, |own| own == level)
    }

    fn total(&self, status: Status, is_counted: impl Fn(Level) -> bool) -> usize {
        let listed = self
            .with_status(status)
            .filter(|finding| is_counted(finding.level));
        let omitted = self
            .omitted_findings
            .iter()
            .filter(|omitted| omitted.status == status && is_counted(omitted.level));
        listed.count() + omitted.map(|omitted| omitted.count).sum::<usize>()
    }

    pub(crate) fn has_transient_gap(&self) -> bool {
        self.gaps.iter().any(|gap| gap.transient)
    }

    pub(crate) fn exit_code(&self, fail_on_gap: bool) -> u8 {
        match self.verdict {
            Verdict::Fail => 1,
            Verdict::Incomplete if fail_on_gap => 3,
            Verdict::Pass | Verdict::Incomplete => 0,
        }
    }
}

fn sort_unique<T: Ord>(items: &mut Vec<T>) {
    items.sort();
    items.dedup();
}
