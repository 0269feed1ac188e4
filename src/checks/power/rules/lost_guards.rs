//! The guards that go, narrow or can no longer run, with no new one in their place. `power/new-hook` reports them.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::comparison::GrantComparison;
use super::coverage::Coverage;
use super::gain::{Gain, across_hosts};
use crate::checks::Reporter;
use crate::checks::power::risk::{AbilityKind, MOST_NAMED, Risk};
use crate::checks::power::wording::{self, Can};
use crate::model::grant::{Guard, Hook, Obstacle};
use crate::model::unit::Location;
use crate::syntax::shell::FileRole;
use crate::syntax::{ReadError, Span};
use crate::text::phrase::{code, shell_word, short_list};

/// `added` are the hooks that are new in the unit.
pub(super) fn tell(comparison: &GrantComparison<'_>, added: &[&Hook], report: &mut Reporter) {
    let Some(old) = comparison
        .old
        .filter(|old| old.hooks.iter().any(|hook| hook.guard.is_some()))
    else {
        return;
    };
    let now = comparison.in_force_now();
    let hooks_now = || now.iter().flat_map(|grants| &grants.hooks);
    let works = |hook: &&Hook| match &hook.guard {
        // A checkout may turn line ends, so only a file that the change itself saves counts.
        Some(Guard::Stopped(Obstacle::BrokenShebang(path), _)) => {
            comparison.before.change.file(path).is_none()
        }
        guard => matches!(guard, Some(Guard::Working)),
    };
    let kept = Coverage::of(hooks_now().filter(works));
    let declared = Coverage::of(hooks_now());
    let replaced = Coverage::of_any_action(added.iter().copied().filter(works));
    let broken = broken_inside(comparison);
    let broken_inside = |guard: &Hook| broken.get(&guard.command()?.span);
    let is_lost = |guard: &&Hook| match &guard.guard {
        _ if replaced.covers(guard) => false,
        Some(Guard::Working) => !kept.covers(guard) || broken_inside(guard).is_some(),
        // People mend such a file in their own checkouts, so the guard may have been at work.
        Some(Guard::Stopped(Obstacle::NotExecutable(_) | Obstacle::BrokenShebang(_), _)) => {
            !declared.covers(guard)
        }
        _ => false,
    };
    let lost: Vec<_> = old.hooks.iter().filter(is_lost).collect();
    let Some(&first) = lost.first() else { return };

    // The same guard may still be there, or its successor, and unable to run.
    let same = hooks_now().filter(|hook| hook.identity == first.identity);
    let stopped = same
        .chain(added.iter().copied())
        .find_map(|hook| match &hook.guard {
            Some(Guard::Stopped(obstacle, location)) => Some((obstacle, location)),
            Some(Guard::Working) if hook.identity == first.identity => {
                Some((broken_inside(first)?, &hook.location))
            }
            _ => None,
        });
    let mut unguarded = kept.missing(first);
    if unguarded.is_empty() {
        unguarded = first.targets.iter().map(Option::as_deref).collect();
    }
    // Each lost guard is named, with the tools that the others guarded.
    unguarded.extend(kept.missing_of_all(&lost[1..]));
    let mut seen = FxHashSet::default();
    unguarded.retain(|target| seen.insert(*target));
    let any = if unguarded.len() == 1 {
        "tools"
    } else {
        "any other tool"
    };
    unguarded.sort_by_key(Option::is_none);
    let tools = unguarded
        .iter()
        .map(|target| target.map_or_else(|| any.to_owned(), code));
    let mut seen = FxHashSet::default();
    let checkers = lost
        .iter()
        .map(|guard| {
            guard
                .command()
                .map_or_else(|| "a hook".to_owned(), wording::command)
        })
        .filter(|checker| seen.insert(checker.clone()));
    let words = format!(
        "use {} without a check by {}",
        short_list(tools, MOST_NAMED),
        short_list(checkers, MOST_NAMED)
    );
    let targets = unguarded.iter().map(|target| target.unwrap_or("*"));
    let (because, location) = cause(comparison, &lost, stopped);
    let gain = Gain {
        location,
        can: Can::new(words, AbilityKind::Guard, Risk::High, targets),
        because,
        subject: first.event.clone(),
    };
    let actions: BTreeSet<_> = lost
        .iter()
        .map(|guard| {
            guard
                .command()
                .map_or_else(|| guard.identity.clone(), across_hosts)
        })
        .collect();
    let told = comparison
        .tell(report, gain)
        .alike(format!("lost {actions:?}"))
        .data("event", first.event.as_str());
    if let Some((Obstacle::NotExecutable(path), _)) = stopped {
        let command = format!("git update-index --chmod=+x {}", shell_word(path));
        told.help(format!("Run {}.", code(&command)));
    }
}

/// The guards that stopped a tool when they failed, and now let it go ahead.
pub(super) fn tell_failing_open(comparison: &GrantComparison<'_>, report: &mut Reporter) {
    let (Some(old), Some(new)) = (comparison.old, comparison.new) else {
        return;
    };
    let closed = old.live_hooks().filter(|hook| hook.fails_closed);
    let closed: FxHashSet<_> = closed.map(|hook| (&hook.event, &hook.identity)).collect();
    for hook in new.live_hooks().filter(|hook| !hook.fails_closed) {
        if !closed.contains(&(&hook.event, &hook.identity)) {
            continue;
        }
        let checker = hook
            .command()
            .map_or_else(|| "its guard".to_owned(), wording::command);
        let words = format!("go ahead on {} when {checker} fails", code(&hook.event));
        let gain = Gain {
            location: hook.location.clone(),
            can: Can::new(words, AbilityKind::Guard, Risk::Medium, [&hook.event]),
            because: "a failure of the hook no longer blocks the action".to_owned(),
            subject: format!("{} open", hook.event),
        };
        comparison
            .tell(report, gain)
            .data("event", hook.event.as_str());
    }
}

/// Why the first of `lost` is lost, and where that shows.
fn cause(
    comparison: &GrantComparison<'_>,
    lost: &[&Hook],
    stopped: Option<(&Obstacle, &Location)>,
) -> (String, Location) {
    let event = code(&lost[0].event);
    if let Some((obstacle, location)) = stopped {
        return (wording::obstacle(obstacle, &event), location.clone());
    }
    let because = match lost.len() {
        1 => format!("a {event} hook is removed or narrowed"),
        _ => format!("{event} hooks are removed or narrowed"),
    };
    let listed_at = comparison.new.and_then(|new| new.guards_at.clone());
    (because, listed_at.unwrap_or_else(|| comparison.absence()))
}

/// The scripts that a script started in the base, and still names and cannot start now, by the span of the
/// base's command. A command's own missing script is a broken reference instead.
fn broken_inside(comparison: &GrantComparison<'_>) -> FxHashMap<Span, Obstacle> {
    let mut broken = FxHashMap::default();
    let Some(old) = comparison.before.unit.filter(|_| comparison.new.is_some()) else {
        return broken;
    };
    let (base, head) = (comparison.before.change.base(), comparison.head);
    let still_named: FxHashSet<_> = comparison.unit.named_paths.iter().collect();
    for script in old
        .scripts
        .iter()
        .filter(|script| still_named.contains(&script.place.seen))
    {
        let Some(role) = script.inner_role else {
            continue;
        };
        let obstacle = match head.file_at(&script.place.seen) {
            Err(ReadError::Missing | ReadError::NotAFile | ReadError::LinkLoop) => {
                Obstacle::Missing(script.place.seen.clone())
            }
            Ok(real)
                if role == FileRole::Program
                    && base.is_executable(&script.place.real)
                    && !head.is_executable(&real) =>
            {
                Obstacle::NotExecutable(real)
            }
            _ => continue,
        };
        broken.entry(script.started_at).or_insert(obstacle);
    }
    broken
}
