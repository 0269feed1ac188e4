//! The `if` of a job or a step, read just far enough to tell that a new one skips no run that the old ones allowed.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::{FxHashSet, FxHasher};

use super::Written;
use super::expression::split;

/// How many conditions of one step are compared one by one. The rest must stay as they are.
const MOST_CONDITIONS: usize = 16;
/// A condition with more terms is compared as a whole.
const MOST_TERMS: usize = 16;

/// Terms under which a step runs no less than with none.
const HARMLESS: [&str; 4] = ["true", "always()", "!cancelled()", "success()"];

/// All must hold for a step to run.
#[derive(Debug, Clone, Default)]
pub(super) struct Conditions {
    each: Vec<Rc<Condition>>,
    /// The first of those that there is no room for, and a hash of them all.
    rest: Option<(Written, u64)>,
}

#[derive(Debug)]
pub(super) struct Condition {
    pub(super) written: Written,
    /// It holds when all the terms of one of these do. The terms have no spaces.
    alternatives: Vec<Vec<String>>,
}

impl Conditions {
    pub(super) fn add(&mut self, whole: &Written) {
        let parts = match split(&whole.text, "||")[..] {
            [only] => split(only, "&&"),
            _ => vec![&*whole.text],
        };
        for part in parts {
            let condition = Condition::new(Written {
                text: part.into(),
                location: whole.location.clone(),
            });
            if condition.follows(|_| false) {
                continue;
            }
            if self.each.len() < MOST_CONDITIONS {
                self.each.push(Rc::new(condition));
                continue;
            }
            let (_, hash) = self.rest.get_or_insert((condition.written, 0));
            let mut hasher = FxHasher::default();
            (*hash, part).hash(&mut hasher);
            *hash = hasher.finish();
        }
    }

    /// Those that may be false where all of `old` are true.
    pub(super) fn beyond(&self, old: &Self) -> Vec<Rc<Condition>> {
        let certain: FxHashSet<_> = old
            .each
            .iter()
            .filter(|known| known.alternatives.len() == 1)
            .flat_map(|known| known.alternatives.iter().flatten())
            .map(String::as_str)
            .collect();
        let is_implied = |new: &Condition| {
            new.follows(|term| certain.contains(term))
                || old.each.iter().any(|known| known.implies(new))
        };
        let mut added = self.each.clone();
        added.retain(|new| !is_implied(new));
        if let Some((first, hash)) = &self.rest
            && old.rest.as_ref().is_none_or(|(_, known)| known != hash)
        {
            added.push(Rc::new(Condition {
                written: first.clone(),
                alternatives: Vec::new(),
            }));
        }
        added
    }
}

impl Condition {
    fn new(written: Written) -> Self {
        let terms = |alternative| split(alternative, "&&").into_iter().map(compact).collect();
        let mut alternatives: Vec<Vec<_>> =
            split(&written.text, "||").into_iter().map(terms).collect();
        if alternatives.iter().map(Vec::len).sum::<usize>() > MOST_TERMS {
            alternatives = vec![vec![compact(&written.text)]];
        }
        Self {
            written,
            alternatives,
        }
    }

    /// Whether it is true on every run that `event` starts.
    pub(super) fn holds_on(&self, event: &str) -> bool {
        self.follows(|term| {
            let test = term.strip_prefix("github.event_name").and_then(|test| {
                let (operator, name) = test.strip_suffix('\'')?.split_once('\'')?;
                Some((operator, name.eq_ignore_ascii_case(event))).filter(|_| !name.contains('\''))
            });
            // Which event calls a workflow is not known.
            event != "workflow_call" && matches!(test, Some(("==", true) | ("!=", false)))
        })
    }

    /// Whether it is true where the terms for which `is_true` holds are.
    fn follows(&self, is_true: impl Fn(&str) -> bool) -> bool {
        let holds = |term: &String| term.is_empty() || HARMLESS.contains(&&**term) || is_true(term);
        self.alternatives
            .iter()
            .any(|terms| terms.iter().all(holds))
    }

    fn implies(&self, other: &Self) -> bool {
        self.alternatives
            .iter()
            .all(|terms| other.follows(|term| terms.iter().any(|known| known == term)))
    }
}

fn compact(term: &str) -> String {
    term.replace(' ', "")
}

/// The id of the step whose failure is all that `condition` asks for.
pub(super) fn failed_step(condition: &str) -> Option<String> {
    let terms = split(condition, "&&").into_iter().map(compact);
    let mut terms = terms.filter(|term| !HARMLESS.contains(&&**term));
    let (term, None) = (terms.next()?, terms.next()) else {
        return None;
    };
    let (id, test) = term.strip_prefix("steps.")?.split_once('.')?;
    matches!(test, "outcome=='failure'" | "outcome!='success'").then(|| id.to_owned())
}
