//! One fault that stands in many places reads as one entry.

use rustc_hash::FxHashMap;

use crate::model::finding::{Finding, Level};

/// Fewer alike findings than this are easier to read one by one.
pub(super) const SMALLEST_GROUP: usize = 3;

/// A finding, and the others that say exactly the same.
pub(super) struct Group<'a> {
    pub(super) first: &'a Finding,
    pub(super) others: Vec<&'a Finding>,
}

impl Group<'_> {
    pub(super) fn len(&self) -> usize {
        1 + self.others.len()
    }
}

/// Groups in the order of their first findings.
pub(super) fn alike<'a>(findings: &[&'a Finding]) -> Vec<Group<'a>> {
    let mut counts = FxHashMap::<_, usize>::default();
    for finding in findings {
        *counts.entry(Wording::of(finding)).or_default() += 1;
    }
    let mut groups: Vec<Group> = Vec::new();
    let mut open = FxHashMap::default();
    for &finding in findings {
        let key = Wording::of(finding);
        let next = groups.len();
        let index = if counts[&key] < SMALLEST_GROUP {
            next
        } else {
            *open.entry(key).or_insert(next)
        };
        match groups.get_mut(index) {
            Some(group) => group.others.push(finding),
            None => groups.push(Group {
                first: finding,
                others: Vec::new(),
            }),
        }
    }
    groups
}

/// What a finding says, wherever it stands.
#[derive(PartialEq, Eq, Hash)]
struct Wording<'a> {
    rule: &'a str,
    level: Level,
    message: &'a str,
    help: Option<&'a str>,
}

impl<'a> Wording<'a> {
    fn of(finding: &'a Finding) -> Self {
        Self {
            rule: finding.rule,
            level: finding.level,
            message: &finding.message,
            help: finding.help.as_deref(),
        }
    }
}
