use std::cell::LazyCell;
use std::sync::Arc;

use crate::checks::gate::configuration::{self, Side};
use crate::checks::gate::weakening::Weakening;
use crate::checks::gate::workflow::{self, Steps, WORKFLOWS};
use crate::checks::{Check, Reporter, Rule, RunContext};
use crate::hosts::Host;
use crate::model::change::Changes;
use crate::model::files::Files;
use crate::model::finding::Level;
use crate::model::gap::Gap;
use crate::model::unit::Location;
use crate::syntax::Span;

pub(super) const RULE: Rule = Rule::new(
    "gate/loosened",
    Level::Warning,
    include_str!("loosened.md"),
    Check::Run(check),
);

const ACTIONS: &str = ".github/actions";

fn check(run: &RunContext<'_>, report: &mut Reporter) {
    let Some(change) = run.change else { return };
    let (base, head) = (change.base(), change.head());
    let moved = |path: &str| change.moved_to(path);
    let old_steps = LazyCell::new(|| Steps::of(base));
    let new_steps = LazyCell::new(|| Steps::of(head));

    let is_edited = |path: &&str| change.alters(base, path) || change.alters(head, path);
    if let Some(path) = run.facts.gate.config.as_deref().filter(is_edited) {
        // An invalid file leaves the defaults in force in the base, and ends the run in the head.
        let side = |files: &dyn Files| {
            let parsed = files
                .text(path)
                .ok()
                .and_then(|source| Side::parse(&source));
            parsed.unwrap_or_else(|| Side::absent(path))
        };
        let (old, new) = (side(base), side(head));
        let is_first = !base.exists(path) && old_steps.is_empty();
        let found = if is_first && !new_steps.is_empty() {
            Vec::new()
        } else if is_first && !run.facts.gate.is_in_job {
            // Nothing shows that skillwire ran before, and nothing that it did not.
            configuration::blinding(&old, &new)
        } else {
            let hosts: Vec<_> = Host::ALL
                .iter()
                .copied()
                .filter(|host| host.has_files_in(head))
                .collect();
            configuration::weakenings(&old, &new, &hosts, &moved)
        };
        tell(found, "configuration", change, report);
    }

    if change.reaches_below(WORKFLOWS) || change.touches(ACTIONS) {
        if let Some(path) = &old_steps.cut_short {
            let reason = "The workflows have more steps than skillwire follows, so a change that weakens the check may be missed";
            report.gap(Gap::lasting("unread-file", reason).at(path));
        }
        if !old_steps.is_empty() {
            let gone = |location: &Location| removal(change, location);
            let found = workflow::weakenings(&old_steps, &new_steps, &moved, &gone);
            tell(found, "workflow", change, report);
        }
    }
}

fn tell(found: Vec<Weakening>, part: &str, change: &dyn Changes, report: &mut Reporter) {
    for Weakening {
        key,
        words,
        location,
    } in found
    {
        // What has no line of its own stands at the first edit, where a review can show it.
        let location = match &location {
            Location::File(path) => first_edit(change, path, 1).unwrap_or(location),
            Location::Text(..) => location,
        };
        report
            .location(location, format!("This change {words}."))
            .subject(format!("{part} {key}"))
            .help("Review it as a change of policy: it applies to every later pull request.")
            .data("part", part)
            .data("key", key)
            // The line may hold an address with a password.
            .without_line();
    }
}

/// Where something that the base has at `location` was taken out.
fn removal(change: &dyn Changes, location: &Location) -> Location {
    let path = location.path();
    let line = match location {
        Location::Text(source, span) => source.line_of(span.start),
        Location::File(_) => 1,
    };
    let renamed = || change.renamed_to(path).unwrap_or(path).to_owned();
    first_edit(change, path, line).unwrap_or_else(|| Location::File(renamed()))
}

/// The head's line for the first edit at or below the base's `line`, or else for the last edit.
fn first_edit(change: &dyn Changes, path: &str, line: usize) -> Option<Location> {
    let (old, new) = (
        change.base().text(path).ok()?,
        change.head().text(path).ok()?,
    );
    let hunks = change.lines(&old.text, &new.text).hunks;
    let hunk = hunks
        .iter()
        .find(|hunk| hunk.old.end >= line)
        .or(hunks.last())?;
    let last = new.line_of(new.text.len().saturating_sub(1));
    let start = new.line(hunk.new.start.clamp(1, last.max(1))).start;
    Some(Location::Text(Arc::clone(&new), Span::point(start)))
}
