use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::comparison::{self, GrantComparison};
use super::gain::Gain;
use super::new_reach;
use crate::checks::power::reach::{Code, Piece, Start};
use crate::checks::power::risk::{AbilityKind, Risk};
use crate::checks::power::wording::Can;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::change::Changes;
use crate::model::finding::Level;
use crate::model::grant::Trigger;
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
    if new.commands().next().is_none() {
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

    let change = comparison.before.change;
    // By the path that the command writes, so that a link to another file is an edit too.
    let before: FxHashMap<_, _> = old
        .scripts
        .iter()
        .map(|script| (&script.place.seen, &script.source))
        .collect();
    let started = new.scripts.iter().filter(|script| script.is_run);
    let started = started.filter_map(|it| {
        Some((
            Arc::clone(before.get(&it.place.seen)?),
            Arc::clone(&it.source),
        ))
    });
    let gaining = LazyCell::new(|| gaining_files(&comparisons));
    let mut told = FxHashSet::default();
    for (was, script) in started.chain(edited_imports(change, new)) {
        let Some(span) = first_edit(change, &was, &script) else {
            continue;
        };
        if !told.insert(script.path.clone()) || gaining.contains(&script.path) {
            continue;
        }
        let name = paths::name(&script.path);
        let gain = Gain {
            location: Location::Text(Arc::clone(&script), span),
            can: Can::new(
                format!("run other code in {}", code(name)),
                AbilityKind::Command,
                Risk::Low,
                [&script.path],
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

/// Both sides of each edited file that an unattended script imports. A server's are left out, since they
/// may be the whole of a program.
fn edited_imports(change: &dyn Changes, unit: &Unit) -> Vec<(Arc<Source>, Arc<Source>)> {
    let is_told = |piece: &Piece| match &piece.start {
        Start::Unattended(trigger) => {
            !matches!(trigger, Trigger::McpServer(_) | Trigger::LanguageServer(_))
        }
        _ => false,
    };
    let pieces = Code::of(change.head(), unit).pieces.into_iter();
    let imported = pieces.filter(|it| it.is_imported && it.is_script() && is_told(it));
    let edited = imported.filter(|it| change.file(&it.source.path).is_some());
    edited
        .filter_map(|it| Some((change.base().text(&it.source.path).ok()?, it.source)))
        .collect()
}

/// The files of which `power/new-reach` says more. With a level of its own, this rule is meant to name every edit.
fn gaining_files(comparisons: &[GrantComparison<'_>]) -> FxHashSet<String> {
    let level = |teller: &GrantComparison<'_>, rule: &Rule| teller.run.config.rules.of(rule.id);
    let teller =
        new_reach::teller(comparisons).filter(|it| level(it, &RULE) == level(it, &new_reach::RULE));
    let gains = teller
        .map(|it| new_reach::gains(comparisons, it))
        .unwrap_or_default();
    gains
        .all
        .iter()
        .map(|it| it.location.path().to_owned())
        .collect()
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
