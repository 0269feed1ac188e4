//! One skill's verdict, from its files and what is known of its source. Nothing here needs a model.

mod coherence;
mod coverage;
mod frontmatter;
mod tier;
mod total;

use serde::Serialize;
use serde_json::Value;

use self::coverage::{Exports, Words};
use self::frontmatter::Validation;
use self::total::{Category, Measure};
pub(crate) use self::total::{Percent, Verdict};
use super::pinned::{Drift, Fate, Guard, LineTally, Pinning, Tally, wording};
use crate::hosts::common::skill::Skill;
use crate::model::files::Files;
use crate::model::gap::{Gap, Provenance};
use crate::text::phrase::code;

/// The result of `skillwire test`. A halted test leaves null what it did not reach.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct SkillTest {
    pub(crate) schema_version: &'static str,
    pub(crate) skill: String,
    pub(crate) directory: String,
    pub(crate) verdict: Verdict,
    /// `completed`, or `halted-for-…`.
    pub(crate) status: &'static str,
    /// Why it halted, and what to do.
    pub(crate) halt: Option<String>,
    pub(crate) score: Option<Percent>,
    pub(crate) threshold: Percent,
    pub(crate) frontmatter: Option<Validation>,
    /// As in a unit of a report.
    pub(crate) drift: Option<Value>,
    pub(crate) workspace_drift: &'static str,
    pub(crate) brain_first: Option<Value>,
    pub(crate) tier: Option<&'static str>,
    pub(crate) mode: Option<&'static str>,
    pub(crate) analysis_confidence: Option<&'static str>,
    pub(crate) categories: Vec<Category>,
    pub(crate) findings: Vec<Remark>,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) sources: Vec<Provenance>,
    pub(crate) next_workflow: Option<&'static str>,
    /// The file that `--report` wrote.
    pub(crate) report: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Critical,
    High,
    Medium,
    Low,
    Info,
    Note,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Remark {
    pub(crate) severity: Severity,
    pub(crate) message: String,
}

impl Remark {
    pub(crate) fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self {
            severity,
            message: message.into(),
        }
    }
}

impl SkillTest {
    pub(crate) fn new(skill: &str, directory: &str, threshold: Percent) -> Self {
        Self {
            schema_version: "1",
            skill: skill.to_owned(),
            directory: directory.to_owned(),
            verdict: Verdict::Fail,
            status: "completed",
            halt: None,
            score: None,
            threshold,
            frontmatter: None,
            drift: None,
            workspace_drift: "not-checked",
            brain_first: None,
            tier: None,
            mode: None,
            analysis_confidence: None,
            categories: Vec::new(),
            findings: Vec::new(),
            gaps: Vec::new(),
            sources: Vec::new(),
            next_workflow: None,
            report: None,
        }
    }

    pub(crate) fn halted(self, status: &'static str, reason: impl Into<String>) -> Self {
        Self {
            status,
            halt: Some(reason.into()),
            verdict: Verdict::Fail,
            ..self
        }
    }

    /// The first step, which needs no source.
    pub(crate) fn with_frontmatter(self, skill: &Skill) -> Self {
        let validation = frontmatter::validate(skill);
        let fails = validation.status == "fail";
        let result = Self {
            frontmatter: Some(validation),
            ..self
        };
        match fails {
            true => result.halted(
                "halted-for-frontmatter",
                "The frontmatter breaks the specification. Repair it and test again.",
            ),
            false => result,
        }
    }

    /// The rest. `machine` shows the files that git ignores too.
    pub(crate) fn with_source(
        mut self,
        files: &dyn Files,
        machine: &dyn Files,
        skill: &Skill,
        drift: &Drift,
    ) -> Self {
        let pinning = &drift.pinning;
        self.drift = Some(drift.summary());
        if let Some(fault) = pinning.faults.iter().find(|fault| fault.hides_pin) {
            return self.halted(
                "halted-for-invalid-pin",
                format!(
                    "{}: {} {}",
                    fault.location.path(),
                    fault.message,
                    fault.help
                ),
            );
        }
        self.workspace_drift = match drift.guard {
            Guard::Ok => "ok",
            Guard::Overridden => "overridden",
            Guard::Skipped => "not-checked",
            Guard::Halted => {
                let (state, remedy) = drift.halt();
                return self.halted("halted-for-workspace-drift", format!("{state} {remedy}"));
            }
        };
        let (tier, tier_note) = tier::find(machine, pinning);
        self.findings
            .extend(tier_note.map(|note| Remark::new(Severity::Note, note)));
        let is_stack = self.choose_mode(drift);
        let exports = Exports::of(pinning);
        let confidence = confidence(skill, drift, &exports);
        (self.tier, self.analysis_confidence) = (Some(tier), Some(confidence));
        let has_nothing_to_score = exports.kinds.is_empty() && named_lines(drift).is_none();
        if has_nothing_to_score && confidence != DOCS_ONLY && pinning.metadata.is_some() {
            let reason = "Neither `metadata.json` nor a provenance map lists an export, so there is nothing to score. List them in `exports`.";
            return self.halted("halted-for-no-exports", reason);
        }
        let unsound = match confidence {
            _ if !is_generated(pinning) && pinning.cites_no_line() => {
                Some("nothing that the skill names was checked")
            }
            _ if is_stack => Some(
                "the skill combines several libraries (`skill_type: stack`), so this is left to each library's own skill",
            ),
            _ if tier == tier::QUICK => Some("the Quick tier does not read signatures or types"),
            DOCS_ONLY => Some("the skill is written from documentation alone"),
            FULL => None,
            _ => Some("the source is not available"),
        };
        let measures = self.measure(files, skill, drift, &exports, unsound);
        // The notes are about a generator's files and conventions.
        self.findings
            .retain(|remark| remark.severity != Severity::Note || is_generated(pinning));
        self.judge(measures, is_stack, drift);
        self
    }

    /// Whether the skill is a stack.
    fn choose_mode(&mut self, drift: &Drift) -> bool {
        let metadata = drift.pinning.metadata.as_ref();
        let kind = metadata.and_then(|metadata| metadata.text("skill_type"));
        if metadata.is_none() {
            let severity = if drift.pinning.lacks_metadata {
                Severity::Medium
            } else {
                Severity::Note
            };
            self.findings.push(Remark::new(
                severity,
                "There is no `metadata.json`, so the checks that need it are skipped.",
            ));
        }
        if !matches!(kind, Some("stack" | "single" | "individual")) {
            self.findings.push(Remark::new(
                Severity::Note,
                "`skill_type` is missing or unclear, so the skill is scored on its own (`naive` mode).",
            ));
        }
        self.mode = Some(if kind == Some("stack") {
            CONTEXTUAL
        } else {
            "naive"
        });
        kind == Some("stack")
    }

    /// `unsound` says why signatures and types are dropped, if they are.
    fn measure(
        &mut self,
        files: &dyn Files,
        skill: &Skill,
        drift: &Drift,
        exports: &Exports<'_>,
        unsound: Option<&'static str>,
    ) -> [Measure; 5] {
        let remarks = &mut self.findings;
        let (mut named, types) = exports.measure(&Words::of(&coverage::prose(skill)), remarks);
        if self.analysis_confidence == Some(FROM_MAP) && exports.lists_disagree() {
            let lists = format!(
                "the provenance map lists {} and `metadata.json` {}",
                exports.in_map, exports.in_metadata
            );
            named = named.map(|(score, detail)| {
                (
                    score.less(10),
                    format!("{detail}; 10 points off, since {lists}"),
                )
            });
        }
        exports.cross_check(remarks);
        let failing = drift.with_fate(|fate| fate.is_changed() || fate.is_invalid());
        remarks.extend(failing.map(|(citation, one)| {
            Remark::new(Severity::High, wording::sentence(citation, &one.fate))
        }));
        let stale = drift
            .stale_copies
            .iter()
            .map(|stale| format!("{} no longer matches its recorded hash.", code(&stale.path)));
        remarks.extend(stale.map(|message| Remark::new(Severity::High, message)));
        remarks.extend(
            drift
                .pinning
                .faults
                .iter()
                .map(|fault| Remark::new(Severity::Medium, &fault.message)),
        );
        let tally = Tally::of(&drift.followed);
        let (holding, checked) = (tally.same + tally.moved, tally.checked());
        let signatures = Percent::share(holding, checked).map(|score| {
            (
                score,
                format!("{holding} of {checked} citations are still valid"),
            )
        });
        coherence::bundles(files, skill, remarks);
        let coherence = if self.mode == Some(CONTEXTUAL) {
            coherence::references(files, skill, &drift.pinning, remarks)
        } else {
            coherence::structure(skill, exports, remarks);
            Err("naive mode does not score it")
        };
        let sound = |measure: Measure| unsound.map_or(measure, Err);
        let stale = drift
            .mentions
            .iter()
            .flat_map(|it| &it.stale)
            .map(|(_, mention)| mention);
        remarks.extend(
            wording::losses(stale)
                .into_iter()
                .map(|it| Remark::new(Severity::High, it)),
        );
        let mentions = named_lines(drift).and_then(|LineTally { all, holding }| {
            Some((
                Percent::share(holding, all)?,
                format!("{holding} of {all} lines that name the source are still valid"),
            ))
        });
        [
            named,
            mentions.map_or_else(|| sound(signatures.ok_or("the skill cites no source")), Ok),
            sound(types),
            coherence,
            Err("it needs an outside validator"),
        ]
    }

    fn judge(&mut self, measures: [Measure; 5], is_stack: bool, drift: &Drift) {
        let (categories, mut total) = total::weigh(measures, is_stack);
        let floor = match named_lines(drift) {
            Some(_) => None,
            None => why_unwatched(drift).or(total::below_floor(
                &categories,
                self.tier == Some(tier::QUICK),
            )),
        };
        self.findings
            .extend(floor.map(|reason| Remark::new(Severity::Info, reason)));
        if self.analysis_confidence == Some(DOCS_ONLY) && total >= self.threshold {
            total = self.threshold.less(1);
            let reason = "A skill that is written from documentation alone cannot pass without an outside validator, so its score is capped.";
            self.findings.push(Remark::new(Severity::Info, reason));
        }
        if named_lines(drift).is_some_and(|lines| lines.holding < lines.all)
            && total >= self.threshold
        {
            total = self.threshold.less(1);
            let reason = "A skill that names what its source no longer has cannot pass, so its score is capped.";
            self.findings.push(Remark::new(Severity::Info, reason));
        }
        self.verdict = match drift.guard {
            _ if floor.is_some() => Verdict::Inconclusive,
            _ if total < self.threshold => Verdict::Fail,
            Guard::Overridden => Verdict::PassWithDrift,
            _ => Verdict::Pass,
        };
        self.score = categories
            .iter()
            .any(|one| one.score.is_some())
            .then_some(total);
        self.next_workflow = Some(self.verdict.next_workflow());
        self.categories = categories;
        self.findings
            .sort_by(|a, b| (a.severity, &a.message).cmp(&(b.severity, &b.message)));
        self.findings.dedup_by(|a, b| a.message == b.message);
    }
}

const CONTEXTUAL: &str = "contextual";
const FULL: &str = "full";
const FROM_MAP: &str = "provenance-map";
const DOCS_ONLY: &str = "docs-only";

/// Whether a generator such as Skill Forge made the skill, so that its author knows that tool's files.
fn is_generated(pinning: &Pinning) -> bool {
    pinning.metadata.is_some() || pinning.provenance.is_some() || pinning.lacks_metadata
}

/// The lines that name the source, if they stand in for citations and there is one.
fn named_lines(drift: &Drift) -> Option<LineTally> {
    let mentions = drift.mentions.as_ref()?;
    // With a source missing, the lines can show a failure and no pass.
    mentions
        .lines()
        .filter(|lines| lines.all > 0 && (!mentions.is_partial || lines.holding < lines.all))
}

/// Why a skill that a person wrote has no verdict.
fn why_unwatched(drift: &Drift) -> Option<&'static str> {
    let reason = if drift.pinning.pins.is_empty() {
        "The skill has no pin, so there is no source to check it against. Run `skillwire pin`."
    } else if !drift.pinning.cites_no_line() {
        "The skill lists no exports, so its citations alone are too little for a verdict. Use `skillwire drift`."
    } else if drift.mentions.as_ref().is_none_or(|it| it.is_partial) {
        "A pinned commit is not available, so not everything that the skill names was checked."
    } else {
        "The skill names no path, symbol or import of its source, so there is nothing to check."
    };
    (!is_generated(&drift.pinning)).then_some(reason)
}

/// The best evidence that there is of the source.
fn confidence(skill: &Skill, drift: &Drift, exports: &Exports<'_>) -> &'static str {
    let has_source = match drift.followed.is_empty() {
        true => drift.guard != Guard::Skipped,
        false => !drift
            .followed
            .iter()
            .any(|one| matches!(one.fate, Fate::Unchecked)),
    };
    if named_lines(drift).is_some() {
        FULL
    } else if drift.followed.is_empty() && skill.documents().any(|file| file.text.contains("[EXT:"))
    {
        DOCS_ONLY
    } else if has_source {
        FULL
    } else if exports.in_map > 0 {
        FROM_MAP
    } else if exports.in_metadata > 0 {
        "metadata-only"
    } else {
        DOCS_ONLY
    }
}
