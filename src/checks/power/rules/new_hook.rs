use rustc_hash::{FxHashMap, FxHashSet};

use super::comparison::{self, GrantComparison};
use super::gain::Gain;
use crate::checks::power::wording;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::grant::{Grants, Guard, Hook, Obstacle};
use crate::model::unit::Unit;
use crate::text::digest::sha256;
use crate::text::phrase::{code, shell_word, short_list};

pub(super) const RULE: Rule = Rule::new(
    "power/new-hook",
    Level::Warning,
    include_str!("new_hook.md"),
    Check::Change(check),
);

/// A name from a matcher, and a condition. `None` is everything.
type Occasion<'a> = (Option<&'a str>, Option<&'a str>);

/// What some hooks fire for, by their event and what they do.
struct Coverage<'a> {
    occasions: FxHashMap<(&'a str, &'a str), FxHashSet<Occasion<'a>>>,
    /// Whether a hook covers only those that do the same as it.
    minds_action: bool,
}

impl<'a> Coverage<'a> {
    fn of(hooks: impl Iterator<Item = &'a Hook>) -> Self {
        Self::new(hooks, true)
    }

    fn of_any_action(hooks: impl Iterator<Item = &'a Hook>) -> Self {
        Self::new(hooks, false)
    }

    fn new(hooks: impl Iterator<Item = &'a Hook>, minds_action: bool) -> Self {
        let mut coverage = Self {
            occasions: FxHashMap::default(),
            minds_action,
        };
        for hook in hooks {
            let fires_for = hook
                .targets
                .iter()
                .map(|target| (target.as_deref(), hook.condition.as_deref()));
            coverage
                .occasions
                .entry(coverage.key(hook))
                .or_default()
                .extend(fires_for);
        }
        coverage
    }

    fn key(&self, hook: &'a Hook) -> (&'a str, &'a str) {
        (
            &hook.event,
            if self.minds_action {
                &hook.identity
            } else {
                ""
            },
        )
    }

    fn covers(&self, hook: &'a Hook) -> bool {
        self.missing(hook).is_empty()
    }

    /// The targets of `hook` that nothing here fires for.
    fn missing(&self, hook: &'a Hook) -> Vec<Option<&'a str>> {
        let targets = hook.targets.iter().map(Option::as_deref);
        let Some(known) = self.occasions.get(&self.key(hook)) else {
            return targets.collect();
        };
        let has = |target| {
            known.contains(&(target, None)) || known.contains(&(target, hook.condition.as_deref()))
        };
        targets
            .filter(|target| !has(None) && !has(*target))
            .collect()
    }
}

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    for comparison in comparison::of(unit, context) {
        let added = added(&comparison);
        tell_added(&comparison, &added, report);
        tell_lost_guards(&comparison, &added, report);
    }
}

fn added<'a>(comparison: &GrantComparison<'a>) -> Vec<&'a Hook> {
    let Some(new) = comparison.new.filter(|new| !new.hooks.is_empty()) else {
        return Vec::new();
    };
    let before = comparison.in_force_before();
    let known = Coverage::of(before.iter().flat_map(Grants::live_hooks));
    let is_new: Vec<_> = new.live_hooks().map(|hook| !known.covers(hook)).collect();
    new.live_hooks()
        .zip(is_new)
        .filter_map(|(hook, is_new)| is_new.then_some(hook))
        .collect()
}

/// One program that is hooked to several events is one thing to review.
fn tell_added(comparison: &GrantComparison<'_>, added: &[&Hook], report: &mut Reporter) {
    let mut groups: Vec<Vec<&Hook>> = Vec::new();
    let mut by_identity = FxHashMap::default();
    for &hook in added {
        let index = *by_identity.entry(&hook.identity).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.push(hook),
            None => groups.push(vec![hook]),
        }
    }
    for hooks in groups {
        let first = hooks[0];
        let Some(does) = wording::describe_action(&first.action) else {
            continue;
        };
        let gain = Gain {
            location: first.location.clone(),
            can: format!("{does} on {}", wording::occasions(&hooks)).into(),
            because: comparison.why_new(
                "the hook is new or changed, and runs without asking".to_owned(),
                || "the hook runs without asking".to_owned(),
            ),
            subject: format!("{} {}", first.event, sha256([&first.identity])),
        };
        comparison
            .tell(report, gain)
            .data("event", first.event.as_str());
    }
}

/// The guards that go, narrow or can no longer run, with no new one in their place.
fn tell_lost_guards(comparison: &GrantComparison<'_>, added: &[&Hook], report: &mut Reporter) {
    let Some(old) = comparison.old else { return };
    let mut lost: Vec<_> = old
        .hooks
        .iter()
        .filter(|hook| hook.is_working_guard())
        .collect();
    if lost.is_empty() {
        return;
    }
    let now = comparison.in_force_now();
    let hooks_now = || now.iter().flat_map(|grants| &grants.hooks);
    let kept = Coverage::of(hooks_now().filter(|hook| hook.is_working_guard()));
    let replaced =
        Coverage::of_any_action(added.iter().copied().filter(|hook| hook.is_working_guard()));
    lost.retain(|guard| !kept.covers(guard) && !replaced.covers(guard));
    let Some(&first) = lost.first() else { return };

    // The same guard may still be there, or its successor, and unable to run.
    let same = hooks_now().filter(|hook| hook.identity == first.identity);
    let stopped = same
        .chain(added.iter().copied())
        .find_map(|hook| match &hook.guard {
            Some(Guard::Stopped(obstacle, location)) => Some((obstacle, location)),
            _ => None,
        });
    let event = code(&first.event);
    let listed_at = comparison.new.and_then(|new| new.guards_at.as_ref());
    let (because, location) = match stopped {
        Some((obstacle, location)) => (wording::obstacle(obstacle, &event), Some(location)),
        None if lost.len() == 1 => (format!("a {event} hook is removed or narrowed"), listed_at),
        None => (format!("{event} hooks are removed or narrowed"), listed_at),
    };
    let tools = kept
        .missing(first)
        .into_iter()
        .map(|target| target.map_or_else(|| "tools".to_owned(), code));
    let checker = first
        .command()
        .map_or_else(|| "a hook".to_owned(), wording::command);
    let gain = Gain {
        location: location.cloned().unwrap_or_else(|| comparison.absence()),
        can: format!("use {} without a check by {checker}", short_list(tools, 3)).into(),
        because,
        subject: first.event.clone(),
    };
    let told = comparison
        .tell(report, gain)
        .data("event", first.event.as_str());
    if let Some((Obstacle::NotExecutable(path), _)) = stopped {
        let command = format!("git update-index --chmod=+x {}", shell_word(path));
        told.help(format!("Run {}.", code(&command)));
    }
}
