//! Whether some hooks fire for all that another does.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::grant::Hook;

/// A name from a matcher, and a condition. `None` is everything.
type Occasion<'a> = (Option<&'a str>, Option<&'a str>);

/// What some hooks fire for, by their event and what they do.
pub(super) struct Coverage<'a> {
    occasions: FxHashMap<(&'a str, &'a str), FxHashSet<Occasion<'a>>>,
    /// Whether a hook covers only those that do the same as it.
    minds_action: bool,
}

impl<'a> Coverage<'a> {
    pub(super) fn of(hooks: impl Iterator<Item = &'a Hook>) -> Self {
        Self::new(hooks, true)
    }

    pub(super) fn of_any_action(hooks: impl Iterator<Item = &'a Hook>) -> Self {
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

    pub(super) fn covers(&self, hook: &'a Hook) -> bool {
        self.missing(hook).is_empty()
    }

    /// The targets of `hook` that nothing here fires for.
    pub(super) fn missing(&self, hook: &'a Hook) -> Vec<Option<&'a str>> {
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
