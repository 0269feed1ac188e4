//! Whether some hooks fire for all that another does.
//!
//! One matcher may list many names and have many handlers. So its names are noted once, for the matcher, and
//! handlers that stand under the same matchers share one answer.

use std::cell::RefCell;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::grant::{Hook, covers_text};

const MOST_PATTERNS: usize = 32;

/// A matcher, known by the address of the targets that its handlers share.
type Matcher = *const Option<String>;

#[derive(PartialEq, Eq, Hash)]
struct Handler<'a> {
    event: &'a str,
    identity: &'a str,
    condition: Option<&'a str>,
}

/// Places in [`Coverage::sets`]: for a handler with no condition, and with its own.
type Sets = [Option<usize>; 2];

/// What some hooks fire for, by their event and what they do.
#[derive(Default)]
pub(super) struct Coverage<'a> {
    /// The matchers that list each name. `None` is everything.
    listing: FxHashMap<Option<&'a str>, BTreeSet<Matcher>>,
    /// The first of those names that have `.*`, each also as a pattern of wildcards.
    patterns: Vec<(&'a str, String)>,
    /// Each set of matchers that some handler stands under, once.
    sets: Vec<BTreeSet<Matcher>>,
    set_of: FxHashMap<Handler<'a>, usize>,
    answers: RefCell<FxHashMap<(Sets, Matcher), bool>>,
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
            minds_action,
            ..Self::default()
        };
        let mut noted = BTreeSet::new();
        let mut under: FxHashMap<Handler<'a>, BTreeSet<Matcher>> = FxHashMap::default();
        for hook in hooks {
            let matcher = hook.targets.as_ptr();
            if noted.insert(matcher) {
                for target in hook.targets.iter() {
                    if let Some(name) = target.as_deref().filter(|it| it.contains(".*"))
                        && coverage.patterns.len() < MOST_PATTERNS
                    {
                        coverage.patterns.push((name, name.replace(".*", "*")));
                    }
                    coverage
                        .listing
                        .entry(target.as_deref())
                        .or_default()
                        .insert(matcher);
                }
            }
            let handler = coverage.handler(hook, hook.condition.as_deref());
            under.entry(handler).or_default().insert(matcher);
        }
        let mut places = FxHashMap::default();
        for (handler, set) in under {
            let place = *places
                .entry(set)
                .or_insert_with_key(|set: &BTreeSet<Matcher>| {
                    coverage.sets.push(set.clone());
                    coverage.sets.len() - 1
                });
            coverage.set_of.insert(handler, place);
        }
        coverage
    }

    fn handler(&self, hook: &'a Hook, condition: Option<&'a str>) -> Handler<'a> {
        Handler {
            event: hook.twin.unwrap_or(&hook.event),
            identity: if self.minds_action {
                &hook.identity
            } else {
                ""
            },
            condition,
        }
    }

    fn sets_for(&self, hook: &'a Hook) -> Sets {
        [None, hook.condition.as_deref()]
            .map(|condition| self.set_of.get(&self.handler(hook, condition)).copied())
    }

    pub(super) fn covers(&self, hook: &'a Hook) -> bool {
        let question = (self.sets_for(hook), hook.targets.as_ptr());
        let mut answers = self.answers.borrow_mut();
        *answers
            .entry(question)
            .or_insert_with(|| self.uncovered(hook).next().is_none())
    }

    /// The targets of `hook` that nothing here fires for.
    pub(super) fn missing(&self, hook: &'a Hook) -> Vec<Option<&'a str>> {
        self.uncovered(hook).collect()
    }

    /// The same for each of `hooks`, without asking twice for those that share an answer.
    pub(super) fn missing_of_all(&self, hooks: &[&'a Hook]) -> Vec<Option<&'a str>> {
        let mut asked = FxHashSet::default();
        let mut missing = Vec::new();
        for hook in hooks {
            if asked.insert((self.sets_for(hook), hook.targets.as_ptr())) {
                missing.extend(self.uncovered(hook));
            }
        }
        missing
    }

    fn uncovered(&self, hook: &'a Hook) -> impl Iterator<Item = Option<&'a str>> {
        let sets = self.sets_for(hook);
        let has = move |target: Option<&'a str>| {
            let Some(listing) = self.listing.get(&target) else {
                return false;
            };
            sets.iter()
                .flatten()
                .any(|&set| !self.sets[set].is_disjoint(listing))
        };
        let has_all = has(None);
        let targets = hook.targets.iter().map(Option::as_deref);
        let matches = move |name: &str| {
            let mut patterns = self.patterns.iter();
            patterns.any(|(listed, pattern)| covers_text(pattern, name) && has(Some(listed)))
        };
        targets.filter(move |target| {
            !has_all && !has(*target) && !target.filter(|it| !it.contains('|')).is_some_and(matches)
        })
    }
}
