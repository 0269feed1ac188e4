//! A scorecard for people.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::badge::DEFAULT_FILE;
use super::card::{CheckResult, Coverage, Scorecard};
use super::check::{Group, Layer, Status};
use super::spec;
use crate::text::markdown::escape;
use crate::text::{inert, phrase};

const BOLD: Style = Style::new().bold();

impl Scorecard {
    /// With terminal styles. `quiet` leaves out what passed or was skipped.
    pub(crate) fn text(&self, quiet: bool) -> String {
        let is_shown =
            |result: &&CheckResult| !quiet || !matches!(result.status, Status::Pass | Status::Skip);
        let shown: Vec<_> = self.results.iter().filter(is_shown).collect();
        let mut text = String::new();
        for group in shown.chunk_by(|a, b| a.group == b.group) {
            let _ = writeln!(text, "{BOLD}{}{BOLD:#}", title(group[0].group));
            for result in group {
                let (style, status) = (style(result.status), result.status.name());
                let _ = writeln!(
                    text,
                    "  {style}{status:<5}{style:#} {} ({})",
                    result.label, result.id
                );
                if let Some(evidence) = &result.evidence {
                    let _ = writeln!(text, "        {}", inert::log_text(evidence));
                }
            }
            text.push('\n');
        }
        let _ = writeln!(text, "{BOLD}{}{BOLD:#}", inert::log_text(&self.headline()));
        for line in self.notes().into_iter().filter(|_| !quiet) {
            let _ = writeln!(text, "{line}");
        }
        text
    }

    pub(crate) fn markdown(&self) -> String {
        let headline = escape::inline(&self.headline());
        let mut text = format!("### {headline}\n\n| Status | Check | Evidence |\n|---|---|---|\n");
        for result in &self.results {
            let evidence = escape::cell(&escape::inline(
                result.evidence.as_deref().unwrap_or_default(),
            ));
            let _ = writeln!(
                text,
                "| {} | {} (`{}`) | {evidence} |",
                result.status.name(),
                result.label,
                result.id
            );
        }
        self.notes()
            .iter()
            .fold(text, |text, note| format!("{text}\n{note}\n"))
    }

    fn headline(&self) -> String {
        let counts = &self.summary;
        let tally = [
            (counts.pass, "passed"),
            (counts.warn, "warned"),
            (counts.fail, "failed"),
            (counts.skip, "skipped"),
            (counts.error, "not made"),
        ];
        let tally: Vec<_> = tally
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"))
            .collect();
        let (name, tally) = (phrase::code(&self.tool.name), tally.join(", "));
        if counts.pass + counts.warn + counts.fail == 0 {
            return format!("{name} could not be scored: {tally}");
        }
        format!("{name} scores {}%: {tally}", self.badge.score_pct)
    }

    fn notes(&self) -> Vec<String> {
        let share = |coverage: &Coverage| format!("{} of {}", coverage.verified, coverage.total);
        let looked_at = &self.coverage_summary;
        let mut notes = vec![format!(
            "Requirements looked at: {} MUST, {} SHOULD, {} MAY.",
            share(&looked_at.must),
            share(&looked_at.should),
            share(&looked_at.may)
        )];
        if self
            .results
            .iter()
            .all(|result| result.layer != Layer::Behavioral)
        {
            notes.push("No program was run, so its behaviour is not in the score. Build it, or name it with `--binary`.".to_owned());
        }
        notes.extend(
            self.audience
                .map(|audience| format!("Audience: {}.", audience.name())),
        );
        if let Some(embed) = &self.badge.embed_markdown {
            let how = if self.badge.has_file {
                String::new()
            } else {
                format!(" (write it with `--badge {DEFAULT_FILE}`)")
            };
            notes.push(format!("Badge{how}: `{embed}`"));
        }
        notes
    }
}

fn title(group: Group) -> String {
    match spec::PRINCIPLES.get(group as usize) {
        Some(title) => format!("{group:?} {title}"),
        None if group == Group::CodeQuality => "Code quality".to_owned(),
        None => "Project structure".to_owned(),
    }
}

fn style(status: Status) -> Style {
    match status {
        Status::Pass => AnsiColor::Green.on_default(),
        Status::Warn => AnsiColor::Yellow.on_default(),
        Status::Fail | Status::Error => AnsiColor::Red.on_default().bold(),
        Status::Skip => Style::new().dimmed(),
    }
}
