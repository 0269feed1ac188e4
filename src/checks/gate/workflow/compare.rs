//! For each event on which the base ran skillwire, the head's step that does most of the same, and what it lacks.

use rustc_hash::FxHashSet;

use super::conditions::Condition;
use super::events;
use super::options::{self, Run};
use super::steps::{Step, Steps};
use crate::checks::gate::configuration::Moved;
use crate::checks::gate::weakening::Weakening;
use crate::checks::settings::named;
use crate::model::unit::Location;
use crate::text::phrase::code;

/// GitHub has fewer events than this.
const MOST_EVENTS: usize = 40;

/// `gone` gives the head's place for one of the base that is taken out.
pub(in crate::checks::gate) fn weakenings(
    base: &Steps,
    head: &Steps,
    moved: Moved<'_>,
    gone: &dyn Fn(&Location) -> Location,
) -> Vec<Weakening> {
    let mut found = Vec::new();
    for old in &base.all {
        let successors: Vec<_> = head
            .all
            .iter()
            .filter(|new| does_the_work(new, old))
            .map(|new| {
                let conditions = new
                    .surroundings
                    .conditions
                    .beyond(&old.surroundings.conditions);
                (new, conditions, of_step(old, new, moved))
            })
            .collect();
        let mut dropped = Vec::new();
        for (name, event) in old.surroundings.events.iter().take(MOST_EVENTS) {
            let lacks = successors.iter().filter_map(|(new, conditions, of_step)| {
                let events = &new.surroundings.events;
                let started_by = events::successor(events, name)?;
                let mut lacks = events::narrowed(name, event, events)?;
                lacks.extend(
                    conditions
                        .iter()
                        .find(|it| !it.holds_on(started_by))
                        .map(|it| skipping(it)),
                );
                lacks.extend_from_slice(of_step);
                Some(lacks)
            });
            match lacks.min_by_key(Vec::len) {
                Some(least) => found.extend(least),
                None => dropped.push((name, event)),
            }
        }
        let Some((_, first)) = dropped.first() else {
            continue;
        };
        let names: Vec<_> = dropped.iter().map(|(name, _)| name).collect();
        let mut problems = head.problems.iter();
        found.push(match problems.find(|problem| [&old.location, &first.location].iter().any(|it| it.path() == problem.location.path())) {
            Some(problem) => Weakening {
                key: "step".to_owned(),
                words: format!("leaves the workflow that runs skillwire unreadable, so the check may not run: {}", problem.reason),
                location: problem.location.clone(),
            },
            None if successors.is_empty() || is_in_no_file(old, head) => Weakening {
                key: "step".to_owned(),
                words: format!("removes the step that runs skillwire on {}", named(&names)),
                location: gone(&old.location),
            },
            None => Weakening {
                key: "on".to_owned(),
                words: format!("no longer runs skillwire on {}", named(&names)),
                location: gone(&first.location),
            },
        });
    }
    // Several events, and several steps of one job, share a cause.
    let mut told = FxHashSet::default();
    found.retain(|weakening| {
        told.insert((
            weakening.location.path().to_owned(),
            weakening.words.clone(),
        ))
    });
    found
}

fn is_in_no_file(old: &Step, head: &Steps) -> bool {
    head.all
        .iter()
        .all(|new| new.location.path() != old.location.path())
}

/// `deps` and `drift` each do a part of what `check` and `ci` do.
fn does_the_work(new: &Step, old: &Step) -> bool {
    new.command == old.command || matches!(new.command, "ci" | "check")
}

fn of_step(old: &Step, new: &Step, moved: Moved<'_>) -> Vec<Weakening> {
    let (had, has) = (&old.surroundings, &new.surroundings);
    let mut found = Vec::new();
    if let (None, Some(excuse)) = (&had.excuse, &has.excuse) {
        found.push(Weakening {
            key: "status".to_owned(),
            words: format!(
                "lets the check pass whatever it finds: skillwire {}",
                excuse.text
            ),
            location: excuse.location.clone(),
        });
    }
    let [was, is] = [old, new].map(|step| Run {
        options: &step.surroundings.options,
        is_ci: step.command == "ci",
    });
    found.extend(options::laxer(was, is, &new.location, moved));
    found
}

fn skipping(condition: &Condition) -> Weakening {
    Weakening {
        key: "if".to_owned(),
        words: format!(
            "runs skillwire only if {}, and a check that is skipped counts as passed",
            code(&condition.written.text)
        ),
        location: condition.written.location.clone(),
    }
}
