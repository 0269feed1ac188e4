//! Permission rules of which the last that matches decides.
//!
//! Neither a rule's presence nor its absence says anything alone there. So two books are compared by what each
//! decides for every pattern that either names.

use rustc_hash::FxHashSet;

use super::pattern::{covers_command, covers_text};
use super::{Decision, ListedPermission, Permission, Spelling};
use crate::model::unit::Location;

/// How many overlaps of two patterns are tried, beside the patterns themselves.
const MOST_OVERLAPS: usize = 1024;

#[derive(Debug, Clone)]
pub(crate) struct Rulebook {
    pub(crate) key: &'static str,
    pub(crate) spelling: &'static Spelling,
    /// What holds where no rule matches.
    pub(crate) otherwise: Decision,
    /// The host's defaults and other files' rules, which come first.
    pub(crate) inherited: Vec<Ruling>,
    pub(crate) own: Vec<Ruling>,
    /// The key, or where it would stand.
    pub(crate) location: Location,
}

#[derive(Debug, Clone)]
pub(crate) struct Ruling {
    /// In the host's own name, which may have wildcards.
    pub(crate) tool: String,
    /// `*` is any text, and `?` any one character.
    pub(crate) pattern: String,
    pub(crate) decision: Decision,
    pub(crate) entry: ListedPermission,
}

/// Calls that one book is less strict about than another.
pub(crate) struct Loosening {
    /// Its location is that of the file's own rule that now decides, if there is one.
    pub(crate) entry: ListedPermission,
    pub(crate) was: Decision,
    pub(crate) is: Decision,
    /// Whether a rule for a new pattern decides. If not, an old rule went, changed or moved.
    pub(crate) is_added: bool,
}

impl Ruling {
    fn key(&self) -> (&str, &str) {
        (&self.tool, &self.pattern)
    }

    fn covers(&self, other: &Self) -> bool {
        covers_text(&self.tool, &other.tool) && covers_pattern(&self.pattern, &other.pattern)
    }

    /// The calls that start as this rule's do and go on as `tail`'s do, as `git *` and `* --force` have in common.
    fn overlap(&self, tail: &Self) -> Option<Self> {
        let start = self.pattern.strip_suffix('*').filter(|it| !it.is_empty())?;
        let pattern = (self.tool == tail.tool).then(|| format!("{start}{}", tail.pattern))?;
        let entry = ListedPermission {
            permission: Permission {
                tool: self.entry.permission.tool.clone(),
                limit: Some(pattern.clone()),
            },
            written: pattern.clone(),
            location: self.entry.location.clone(),
        };
        Some(Self {
            tool: self.tool.clone(),
            pattern,
            decision: self.decision,
            entry,
        })
    }
}

impl Rulebook {
    /// Its own rules, without those that a later one leaves nothing to decide.
    pub(crate) fn effective(&self) -> impl Iterator<Item = &Ruling> {
        let is_reached = |(at, rule): &(usize, &Ruling)| {
            !self.own[at + 1..].iter().any(|later| later.covers(rule))
        };
        self.own
            .iter()
            .enumerate()
            .filter(is_reached)
            .map(|(_, rule)| rule)
    }

    /// What gets looser when `new` takes the place of `old`, on top of what this book inherits.
    pub(crate) fn loosened(&self, old: &[Ruling], new: &[Ruling]) -> Vec<Loosening> {
        let is_same = |(a, b): (&Ruling, &Ruling)| a.key() == b.key() && a.decision == b.decision;
        if old.len() == new.len() && old.iter().zip(new).all(is_same) {
            return Vec::new();
        }
        let named = || new.iter().chain(old).chain(&self.inherited);
        let tails = named().filter(|rule| rule.pattern.len() > 1 && rule.pattern.starts_with('*'));
        let overlaps: Vec<_> = tails
            .flat_map(|tail| named().filter_map(move |head| head.overlap(tail)))
            .take(MOST_OVERLAPS)
            .collect();
        let had: FxHashSet<_> = old.iter().map(Ruling::key).collect();

        let mut tried = FxHashSet::default();
        let mut found: Vec<(&Ruling, Loosening)> = Vec::new();
        for calls in named()
            .chain(&overlaps)
            .filter(|calls| tried.insert(calls.key()))
        {
            let (was, _) = self.decide(old, calls);
            let (is, deciding) = self.decide(new, calls);
            let is_told =
                |(wider, told): &(&Ruling, Loosening)| told.is <= is && wider.covers(calls);
            if is >= was || found.iter().any(is_told) {
                continue;
            }
            let entry = ListedPermission {
                location: deciding
                    .map_or(&self.location, |rule| &rule.entry.location)
                    .clone(),
                ..calls.entry.clone()
            };
            let is_added = deciding.is_some_and(|rule| !had.contains(&rule.key()));
            found.push((
                calls,
                Loosening {
                    entry,
                    was,
                    is,
                    is_added,
                },
            ));
        }
        found.into_iter().map(|(_, loosening)| loosening).collect()
    }

    /// With the rule of `own` that decides, if one does.
    fn decide<'a>(&self, own: &'a [Ruling], calls: &Ruling) -> (Decision, Option<&'a Ruling>) {
        if let Some(rule) = own.iter().rfind(|rule| rule.covers(calls)) {
            return (rule.decision, Some(rule));
        }
        let inherited = self.inherited.iter().rfind(|rule| rule.covers(calls));
        (inherited.map_or(self.otherwise, |rule| rule.decision), None)
    }
}

/// A `?` is held against the other's character in the same place, which is right wherever no `*` comes before it.
fn covers_pattern(wide: &str, narrow: &str) -> bool {
    if covers_command(wide, narrow) {
        return true;
    }
    if !wide.contains('?') {
        return false;
    }
    let mut others = narrow.chars();
    let filled: String = wide
        .chars()
        .map(|own| match (own, others.next()) {
            ('?', Some(other)) if other != '*' => other,
            _ => own,
        })
        .collect();
    covers_command(&filled, narrow)
}
