//! `--fix`. The safe fixes are tried in memory first, and only those that add no finding reach the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::analyse::{Analysis, Revisions, analyse};
use crate::checks::{self, content};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::finding::{Finding, Status};
use crate::model::fix::Edit;
use crate::model::report::Report;
use crate::repo::{Editable, NotEditable, Overlay, Snapshot, line_map};
use crate::syntax::Span;
use crate::system::{atomic, log};
use crate::text::paths;
use crate::text::phrase::{code, count};

/// A fix that overlaps another waits for the next pass. Real files settle in two or three.
const MOST_PASSES: usize = 16;

/// The files as they would be after the fixes.
pub(crate) struct Plan {
    overlay: Overlay,
    /// New path to old.
    renames: BTreeMap<String, String>,
    /// What each file held, by its old path.
    originals: BTreeMap<String, Vec<u8>>,
    /// The fingerprints of the findings whose fixes are in.
    applied: BTreeSet<String>,
    report: Report,
}

/// What a safe fix does to one file.
struct SafeFix<'a> {
    finding: &'a Finding,
    path: &'a str,
    made_for: u64,
    edits: Vec<&'a Edit>,
    rename_to: Option<&'a str>,
}

impl<'a> SafeFix<'a> {
    fn of(finding: &'a Finding) -> Vec<Self> {
        let Some(fix) = finding.fix.as_ref().filter(|fix| fix.safe) else {
            return Vec::new();
        };
        let mut edits: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for edit in &fix.edits {
            edits.entry(&edit.path).or_default().push(edit);
        }
        let part = |(path, &made_for): (&'a String, &u64)| Self {
            finding,
            path,
            made_for,
            edits: edits.remove(path.as_str()).unwrap_or_default(),
            rename_to: fix.rename_to.as_deref().filter(|_| *path == finding.path),
        };
        fix.made_for.iter().map(part).collect()
    }
}

/// What one pass does to one file.
struct Step<'a> {
    findings: Vec<&'a Finding>,
    from: &'a str,
    to: &'a str,
    before: Vec<u8>,
    bytes: Vec<u8>,
}

impl Step<'_> {
    /// The rule of a finding among `added` that it may have caused.
    fn harm(&self, added: &BTreeMap<&str, &'static str>) -> Option<&'static str> {
        let first = self.findings[0];
        match first.path == self.from {
            true => added.get(place(first)).copied(),
            false => paths::ancestors(self.from).find_map(|dir| added.get(dir).copied()),
        }
    }
}

pub(crate) fn plan(revisions: &Revisions, analysis: &Analysis<'_>, report: Report) -> Result<Plan> {
    let mut plan = Plan {
        overlay: Overlay::new(),
        renames: BTreeMap::new(),
        originals: BTreeMap::new(),
        applied: BTreeSet::new(),
        report,
    };
    let (mut refused, mut one_at_a_time) = (BTreeSet::new(), BTreeSet::new());
    for _ in 0..MOST_PASSES {
        let steps = steps(
            &revisions.head().overlaid(plan.overlay.clone()),
            &plan.report,
            &refused,
            &one_at_a_time,
        );
        if steps.is_empty() {
            break;
        }
        let mut overlay = plan.overlay.clone();
        for step in &steps {
            overlay.insert(step.from.to_owned(), None);
            overlay.insert(step.to.to_owned(), Some(step.bytes.clone()));
        }
        let report = analyse(&revisions.overlaid(overlay.clone()), analysis)?;
        let worse = worsened(&plan.report, &report);
        let harmful: Vec<_> = steps
            .iter()
            .filter_map(|step| Some((step, step.harm(&worse)?)))
            .collect();
        for (step, rule) in &harmful {
            if let [only] = step.findings[..] {
                log::info(format!(
                    "left {} in {} as it is: its fix would add a finding of {rule}, so make it by hand if you accept that",
                    only.rule,
                    code(step.from)
                ));
                refused.insert((only.fingerprint.clone(), step.from.to_owned()));
            }
            one_at_a_time.insert(step.from.to_owned());
        }
        if harmful.is_empty() {
            let fixed = steps.iter().flat_map(|step| &step.findings);
            plan.applied
                .extend(fixed.map(|finding| finding.fingerprint.clone()));
            let moved = steps.iter().filter(|step| step.to != step.from);
            plan.renames
                .extend(moved.map(|step| (step.to.to_owned(), step.from.to_owned())));
            for step in steps {
                plan.originals
                    .entry(step.from.to_owned())
                    .or_insert(step.before);
            }
            (plan.overlay, plan.report) = (overlay, report);
        }
    }
    // Otherwise the report would send the user back to `--fix`.
    let refused: BTreeSet<_> = refused
        .into_iter()
        .map(|(fingerprint, _)| fingerprint)
        .collect();
    for finding in &mut plan.report.findings {
        if let Some(fix) = &mut finding.fix {
            fix.safe &= !refused.contains(&finding.fingerprint);
        }
    }
    Ok(plan)
}

fn steps<'a>(
    head: &Snapshot,
    report: &'a Report,
    refused: &BTreeSet<(String, String)>,
    one_at_a_time: &BTreeSet<String>,
) -> Vec<Step<'a>> {
    let mut fixable: Vec<_> = report
        .with_status(Status::New)
        .flat_map(SafeFix::of)
        .filter(|fix| !refused.contains(&(fix.finding.fingerprint.clone(), fix.path.to_owned())))
        .collect();
    fixable.sort_by_key(|fix| fix.path);
    let mut steps = Vec::new();
    for mut fixes in fixable.chunk_by(|a, b| a.path == b.path) {
        if one_at_a_time.contains(fixes[0].path) {
            fixes = &fixes[..1];
        }
        steps.extend(step(head, fixes));
    }
    steps
}

/// The file that `fixes` are for. If it cannot take them, the log says why.
fn open(head: &Snapshot, fixes: &[SafeFix<'_>]) -> Option<Editable> {
    let path = fixes[0].path;
    let name = code(path);
    if path.contains(char::REPLACEMENT_CHARACTER) {
        log::warn_once(format!(
            "{name} is not fixed, since its path is not UTF-8. Rename it."
        ));
        return None;
    }
    // Two units may each have read the file, at different moments.
    let made_for = fixes[0].made_for;
    let file = if fixes.iter().all(|one| one.made_for == made_for) {
        head.editable(path, made_for)
    } else {
        Err(NotEditable::Changed)
    };
    match file {
        Ok(file) => return Some(file),
        Err(NotEditable::Unreadable) => {}
        Err(NotEditable::Changed) => log::warn(format!(
            "{name} changed while skillwire ran, so it is left as it is. Run --fix again."
        )),
        Err(NotEditable::LossyEncoding) => log::warn(format!(
            "{name} mixes encodings, so no fix can keep its other bytes. Save it as UTF-8."
        )),
    }
    None
}

/// Applies the fixes of one file that keep clear of each other.
fn step<'a>(head: &Snapshot, fixes: &[SafeFix<'a>]) -> Option<Step<'a>> {
    let from = fixes[0].path;
    let Editable {
        source,
        bytes: before,
    } = open(head, fixes)?;
    let mut step = Step {
        findings: Vec::new(),
        from,
        to: from,
        before,
        bytes: Vec::new(),
    };
    let mut edits: BTreeMap<Span, &str> = BTreeMap::new();
    for fix in fixes {
        let own: Vec<_> = fix
            .edits
            .iter()
            .map(|edit| (source.span(edit.region), edit.text.as_str()))
            .collect();
        let is_clear = |span: &Span| {
            let before = edits.range(..=Span::new(span.end, usize::MAX)).next_back();
            before.is_none_or(|(other, _)| other.end < span.start)
        };
        if own.iter().all(|(span, _)| is_clear(span)) {
            edits.extend(own);
            step.findings.push(fix.finding);
            step.to = fix.rename_to.unwrap_or(step.to);
        }
    }
    step.bytes =
        source.encode(&source.edited(Span::new(0, source.text.len()), &Vec::from_iter(edits)))?;
    Some(step)
}

/// A finding's directory, which the renaming of an entry file keeps.
fn place(finding: &Finding) -> &str {
    paths::parent(finding.unit.as_deref().unwrap_or(&finding.path))
}

/// The places where some rule has more findings than before, each with such a rule.
fn worsened<'a>(before: &'a Report, after: &'a Report) -> BTreeMap<&'a str, &'static str> {
    let mut balance: BTreeMap<_, isize> = BTreeMap::new();
    for (report, weight) in [(before, -1), (after, 1)] {
        for finding in report
            .findings
            .iter()
            .filter(|finding| finding.status != Status::Fixed)
            .filter(|finding| !checks::may_follow_a_fix(finding))
        {
            *balance.entry((place(finding), finding.rule)).or_default() += weight;
        }
    }
    balance
        .into_iter()
        .filter(|(_, balance)| *balance > 0)
        .map(|(place_and_rule, _)| place_and_rule)
        .collect()
}

impl Plan {
    /// Writes the files, and gives the report of what is left.
    pub(crate) fn apply(self, root: &Path) -> Result<Report> {
        for (old, new, bytes) in self.files() {
            let failure = |fault| {
                Error::Analysis(format!(
                    "{fault}. Nothing is lost; fix that and run --fix again."
                ))
            };
            let before = self.originals.get(old).map_or(&[][..], Vec::as_slice);
            atomic::edit(
                root,
                &[atomic::Edit {
                    path: old,
                    old: before,
                    new: bytes,
                }],
            )
            .map_err(|error| failure(error.to_string()))?;
            if old != new {
                atomic::rename(&root.join(old), &root.join(new))
                    .map_err(|error| failure(format!("cannot rename {old} to {new}: {error}")))?;
            }
        }
        log::info(format!("fixed {}", self.extent()));
        Ok(self.report)
    }

    pub(crate) fn preview(&self, head: &Snapshot) -> String {
        log::info(format!("--fix would mend {}", self.extent()));
        let fixed = head.overlaid(self.overlay.clone());
        let diffs = self.files().filter_map(|(old, new, _)| {
            let (old, new) = (head.text(old).ok()?, fixed.text(new).ok()?);
            Some(content::masked_diff(
                &old,
                &new,
                &line_map(old.text.as_bytes(), new.text.as_bytes()),
            ))
        });
        diffs.collect()
    }

    /// Each file's old path, new path and content.
    fn files(&self) -> impl Iterator<Item = (&str, &str, &[u8])> {
        self.overlay.iter().filter_map(|(path, bytes)| {
            Some((
                self.renames.get(path).unwrap_or(path).as_str(),
                path.as_str(),
                bytes.as_deref()?,
            ))
        })
    }

    fn extent(&self) -> String {
        format!(
            "{} in {}",
            count(self.applied.len(), "finding"),
            count(self.files().count(), "file")
        )
    }
}
