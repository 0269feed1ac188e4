use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::touched;
use crate::checks::tripwire::formats::wording::NOT_ENFORCED;
use crate::checks::tripwire::formats::{Demand, Wire, spanning};
use crate::checks::{Check, Reporter, Rule, RunContext};
use crate::model::approvals::{AWAITED, Approvals};
use crate::model::change::{ChangedFile, Changes};
use crate::model::files::{EntryKind, Files};
use crate::model::finding::Level;
use crate::model::unit::Location;
use crate::syntax::Span;
use crate::syntax::limits::MIB;
use crate::text::phrase::{code, short_list};

pub(super) const RULE: Rule = Rule::new(
    "tripwire/crossed",
    Level::Error,
    include_str!("crossed.md"),
    Check::Run(check),
);

/// How many files, globs or approvers a message names. `data` has them all.
const NAMED: usize = 10;
/// A larger file is not read just to find its first changed line.
const ANCHOR_BYTES: u64 = MIB;

fn check(run: &RunContext<'_>, report: &mut Reporter) {
    let wires = run.facts.tripwires.wires();
    let Some(change) = run.change.filter(|_| !wires.is_empty()) else {
        return;
    };
    let touched = touched::paths(change);
    let paths: Vec<_> = touched.keys().map(String::as_str).collect();
    let changed: Vec<_> = touched.values().copied().collect();
    // Of several versions of one wire the strictest holds, and of equals the base's.
    let mut crossed = BTreeMap::<&str, (&Wire, Vec<usize>)>::new();
    for (wire, files) in wires
        .iter()
        .zip(spanning(&wires, &paths))
        .filter(|(_, files)| !files.is_empty())
    {
        let is_stricter =
            |(held, _): &(&Wire, _)| level(wire, run.approvals) > level(held, run.approvals);
        if crossed.get(wire.id.as_str()).is_none_or(is_stricter) {
            crossed.insert(&wire.id, (wire, files));
        }
    }
    let mut anchors = FxHashMap::default();
    for (wire, files) in crossed.into_values() {
        let first = *files
            .iter()
            .find(|&&at| changed[at].after.is_some())
            .unwrap_or(&files[0]);
        let location = anchors
            .entry(first)
            .or_insert_with(|| first_change(change, changed[first]));
        let files: Vec<_> = files.into_iter().map(|at| paths[at]).collect();
        let found = report.location(location.clone(), message(wire, &files));
        // What is governed is often secret, and the line adds nothing to the finding.
        found
            .subject(&wire.id)
            .level(level(wire, run.approvals))
            .help(help(wire, run.approvals))
            .without_line();
        found.data.extend(wire.to_json(&files));
        found.data(
            AWAITED,
            if run.approvals.settles(&wire.approvers) {
                Vec::new()
            } else {
                wire.approvers.clone()
            },
        );
    }
}

fn level(wire: &Wire, approvals: &Approvals) -> Level {
    match wire.demand() {
        Demand::Refusal => Level::Error,
        Demand::Approval if approvals.settles(&wire.approvers) => Level::Note,
        Demand::Approval if !wire.approvers.is_empty() => Level::Error,
        Demand::Approval | Demand::Attention => Level::Warning,
        Demand::Nothing => Level::Note,
    }
}

fn named<S: AsRef<str>>(items: &[S]) -> String {
    let shown = |(index, item): (usize, &S)| {
        if index < NAMED {
            code(item.as_ref())
        } else {
            String::new()
        }
    };
    short_list(items.iter().enumerate().map(shown), NAMED)
}

fn message(wire: &Wire, files: &[&str]) -> String {
    let claim = wire
        .short_claim()
        .map(|claim| format!(" Its claim is \"{}\".", claim.trim_end_matches('.')));
    let defect = wire
        .defects()
        .next()
        .map(|defect| format!(" The tripwire has a defect: {defect}."));
    format!(
        "The tripwire {} declares {} for {}, and this change touches {}.{}{}",
        code(&wire.name),
        wire.declared_effect(),
        named(&wire.paths()),
        named(files),
        claim.unwrap_or_default(),
        defect.unwrap_or_default(),
    )
}

fn help(wire: &Wire, approvals: &Approvals) -> String {
    let approvers = named(&wire.approvers);
    let next = match (wire.demand(), approvals) {
        (Demand::Refusal, _) => {
            "Leave these paths alone, or have the tripwire changed first, in a pull request of its own. "
                .to_owned()
        }
        (Demand::Approval, _) if wire.approvers.is_empty() => {
            "The tripwire asks for an approval, but no `approvers` are configured, so a reviewer has to decide. ".to_owned()
        }
        (Demand::Approval, Approvals::Past) => "Approvals are looked for on pull requests only. ".to_owned(),
        (Demand::Approval, _) if approvals.settles(&wire.approvers) => {
            format!("One of its approvers ({approvers}) has an approving review on the current head. ")
        }
        (Demand::Approval, _) => format!(
            "This is an error until one of its approvers ({approvers}), other than the author, approves the pull \
             request's current head and this check runs again. "
        ),
        (Demand::Attention | Demand::Nothing, _) => wire
            .likely_effect()
            .map(|effect| {
                format!("If `{effect}` is meant, write exactly that: an unknown effect only warns. ")
            })
            .unwrap_or_default(),
    };
    format!(
        "{next}The tripwire ({}) is from {}. {NOT_ENFORCED}",
        wire.placement(),
        wire.origin.described()
    )
}

/// The start of the file's first changed line, which is where a review can show a comment.
fn first_change(change: &dyn Changes, file: &ChangedFile) -> Location {
    let text = |side: &dyn Files, kind: Option<EntryKind>| {
        kind.filter(|&kind| kind == EntryKind::File)?;
        side.text_up_to(&file.path, ANCHOR_BYTES)
            .ok()
            .filter(|source| !source.text.contains('\0'))
    };
    let Some(new) = text(change.head(), file.after) else {
        return Location::File(file.path.clone());
    };
    let hunks =
        text(change.base(), file.before).map(|old| change.lines(&old.text, &new.text).hunks);
    let hunks = hunks.unwrap_or_default();
    let hunk = hunks
        .iter()
        .find(|hunk| !hunk.new.is_empty())
        .or(hunks.first());
    let line = hunk
        .map_or(1, |hunk| hunk.new.start)
        .min(new.line_of(new.text.len().saturating_sub(1)));
    let start = new.line(line).start;
    Location::Text(new, Span::point(start))
}
