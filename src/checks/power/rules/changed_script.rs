use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::comparison;
use super::gain::Gain;
use crate::checks::power::risk::{AbilityKind, Risk};
use crate::checks::power::wording::Can;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::change::Changes;
use crate::model::finding::Level;
use crate::model::unit::{Location, Unit};
use crate::syntax::{Source, Span};
use crate::text::paths;
use crate::text::phrase::{as_typed, code};

pub(super) const RULE: Rule = Rule::new(
    "power/changed-script",
    Level::Note,
    include_str!("changed_script.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let (Some(new), Some(old)) = (unit, context.before.and_then(|before| before.unit)) else {
        return;
    };
    if new.scripts.is_empty() {
        return;
    }
    let comparisons = comparison::of(unit, context);
    let running = comparisons.iter().find(|comparison| {
        comparison.old.is_some()
            && comparison
                .new
                .is_some_and(|new| new.all_commands().next().is_some())
    });
    let Some(comparison) = running else { return };

    // By the path that the command writes, so that a link to another file is an edit too.
    let before: FxHashMap<_, _> = old
        .scripts
        .iter()
        .map(|script| (&script.place.seen, &script.source))
        .collect();
    let mut told = FxHashSet::default();
    for script in new.scripts.iter().filter(|script| script.is_run) {
        let Some(was) = before.get(&script.place.seen) else {
            continue;
        };
        let Some(span) = first_edit(comparison.before.change, was, &script.source) else {
            continue;
        };
        if !told.insert(&script.place.real) {
            continue;
        }
        let name = paths::name(&script.source.path);
        let gain = Gain {
            location: Location::Text(Arc::clone(&script.source), span),
            can: Can::new(
                format!("run other code in {}", code(name)),
                AbilityKind::Command,
                Risk::Low,
                [&script.source.path],
            ),
            because: format!(
                "this script changed, and {} runs it without asking",
                code(paths::name(&new.id.path))
            ),
            subject: name.to_owned(),
        };
        comparison.tell(report, gain);
    }
}

/// The first line that differs, unless the file is only saved another way.
pub(super) fn first_edit(change: &dyn Changes, old: &Source, new: &Source) -> Option<Span> {
    // A checkout may turn line ends, so only a file that the change itself saves can have broken its `#!` line.
    if new.has_a_broken_shebang() && !old.has_a_broken_shebang() && change.file(&new.path).is_some()
    {
        return Some(new.line(1));
    }
    if as_typed(old.slice(old.content())) == as_typed(new.slice(new.content())) {
        return None;
    }
    let lines = change.lines(&old.text, &new.text);
    Some(new.line(lines.hunks.first().map_or(1, |hunk| hunk.new.start.max(1))))
}
