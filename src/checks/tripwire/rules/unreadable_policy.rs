use rustc_hash::FxHashSet;

use crate::checks::{Check, Reporter, Rule, RunContext};
use crate::model::finding::Level;
use crate::model::unit::{Location, Problem};

pub(super) const RULE: Rule = Rule::new(
    "tripwire/unreadable-policy",
    Level::Error,
    include_str!("unreadable_policy.md"),
    Check::Run(check),
);

fn check(run: &RunContext<'_>, report: &mut Reporter) {
    let tripwires = &run.facts.tripwires;
    let old: FxHashSet<_> = tripwires.base.problems.iter().map(subject).collect();
    for problem in tripwires
        .head
        .problems
        .iter()
        .filter(|problem| !old.contains(&subject(problem)))
    {
        report
            .location(problem.location.clone(), format!("Tripwires cannot be read here: {}.", problem.reason))
            .subject(subject(problem))
            .help("Repair it, or correct `files` under `[policies]`. Until then, changes to the paths of those \
                 tripwires may not be reported.");
    }
}

/// A parser gives the same words for many faults, so the start of the faulty text tells them apart.
fn subject(problem: &Problem) -> String {
    let text = match &problem.location {
        Location::Text(source, span) => source
            .slice(source.line_at(span.start))
            .trim()
            .chars()
            .take(200)
            .collect(),
        Location::File(_) => String::new(),
    };
    format!("{} {text} {}", problem.location.path(), problem.reason)
}
