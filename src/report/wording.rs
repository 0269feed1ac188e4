//! The sentences that the formats for people share. They are messages: not yet escaped for any output.

use std::collections::BTreeMap;

use crate::model::finding::{Finding, Level, Line, PLACES_IN_MESSAGE, Status};
use crate::model::report::{Mode, Report, Selection};
use crate::text::phrase::{code, count, list, sentence, shell_word};

/// What is wrong, then what to do.
pub(super) fn with_help(finding: &Finding) -> String {
    match &finding.help {
        Some(help) => format!("{} {}", sentence(&finding.message), sentence(help)),
        None => sentence(&finding.message),
    }
}

/// `2 errors and 1 note`; empty when there is no finding.
pub(super) fn levels<'a>(findings: impl IntoIterator<Item = (&'a Finding, usize)>) -> String {
    let mut numbers = BTreeMap::<Level, usize>::new();
    for (finding, number) in findings {
        *numbers.entry(finding.level).or_default() += number;
    }
    list(
        numbers
            .into_iter()
            .rev()
            .map(|(level, number)| count(number, level.name())),
    )
}

/// What the run found. A gap is always part of it, so that it never reads as clean.
pub(super) fn outcome(report: &Report) -> String {
    let numbers =
        [Level::Error, Level::Warning, Level::Note].map(|level| (level, report.count(level)));
    let numbers = numbers.into_iter().filter(|&(_, number)| number > 0);
    let mut found = list(numbers.map(|(level, number)| count(number, level.name())));
    if found.is_empty() {
        found = if report.scope.mode == Mode::Diff {
            "no new findings"
        } else {
            "no findings"
        }
        .to_owned();
    }
    match report.gaps.len() {
        0 => found,
        gaps => format!("{found}, with {}", count(gaps, "gap")),
    }
}

/// What the run looked at.
pub(super) fn coverage(report: &Report) -> String {
    let mut kinds = BTreeMap::<&str, usize>::new();
    for unit in &report.units {
        *kinds.entry(unit.kind).or_default() += 1;
    }
    let mut kinds: Vec<_> = kinds.into_iter().collect();
    kinds.sort_by_key(|&(_, number)| std::cmp::Reverse(number));
    let units = list(kinds.iter().map(|&(kind, number)| match kind {
        "settings" | "hooks" | "monitors" | "policy" | "config" => {
            count(number, &format!("{kind} file"))
        }
        "mcp" | "lsp" => count(number, &format!("{} file", kind.to_uppercase())),
        "skill-lock" => count(number, "skill lock file"),
        "instructions" => count(number, "instruction file"),
        _ => count(number, kind),
    }));
    match (report.scope.mode, units.is_empty()) {
        (Mode::Diff, true) if report.findings.iter().any(|it| it.family() == "stale") => {
            "The change edits no skill or instruction file, but one still names what it took away."
                .to_owned()
        }
        (Mode::Diff, true) => "The change touches no skill, agent, plugin or manifest.".to_owned(),
        (Mode::Diff, false) => format!("Checked {units} that the change touches."),
        (Mode::Full, true) if report.is_pinned_only => {
            "No skill here is pinned; `skillwire pin SKILL` pins one.".to_owned()
        }
        (Mode::Full, true) => "Found no skill, agent, plugin or manifest to check.".to_owned(),
        (Mode::Full, false) => format!("Checked {units}."),
    }
}

/// The findings that are not shown because they are not new.
pub(super) fn not_new(report: &Report) -> Option<String> {
    let summary = report.summary;
    let numbers = [
        (summary.existing, "existing"),
        (summary.fixed, "fixed"),
        (summary.suppressed, "suppressed"),
    ];
    let parts = list(
        numbers
            .iter()
            .filter(|(n, _)| *n > 0)
            .map(|(n, status)| format!("{n} {status}")),
    );
    (!parts.is_empty()).then(|| format!("Findings not shown: {parts}."))
}

/// How many findings `--fix` clears.
pub(super) fn fixable(report: &Report) -> Option<String> {
    let fixes = report
        .with_status(Status::New)
        .filter_map(|f| f.fix.as_ref());
    let (partial, whole): (Vec<_>, Vec<_>) =
        fixes.filter(|fix| fix.safe).partition(|fix| fix.is_partial);
    let effects = [("clears", whole.len()), ("mends part of", partial.len())]
        .into_iter()
        .filter(|(_, number)| *number > 0)
        .map(|(effect, number)| format!("{effect} {}", count(number, "finding")));
    let effects = list(effects);
    (!effects.is_empty()).then(|| format!("{} {effects}.", fix_command(report)))
}

/// The places of `finding` that its message only counts.
pub(super) fn further_places(finding: &Finding) -> &[Line] {
    finding.places.get(PLACES_IN_MESSAGE..).unwrap_or_default()
}

/// What applies the safe fixes of `report` and no others. A fix that follows a rename exists only in a diff.
pub(super) fn fix_command(report: &Report) -> String {
    let Selection {
        config,
        base,
        paths,
    } = &report.selection;
    let mut words = vec!["skillwire", "check", "--fix"];
    words.extend(
        base.iter()
            .chain(&report.scope.base)
            .take(1)
            .flat_map(|base| ["--base", base.as_str()]),
    );
    words.extend(
        config
            .iter()
            .flat_map(|config| ["--config", config.as_str()]),
    );
    words.extend(
        paths
            .iter()
            .any(|path| path.starts_with('-'))
            .then_some("--"),
    );
    words.extend(paths.iter().map(String::as_str));
    let command = words
        .into_iter()
        .map(shell_word)
        .collect::<Vec<_>>()
        .join(" ");
    // A command that quoting has cut or altered would do something else.
    let shown = code(&command);
    if shown.trim_matches('`') == command {
        shown
    } else {
        "The same check with `--fix`".to_owned()
    }
}
