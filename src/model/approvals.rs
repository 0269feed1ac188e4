//! Who has approved the change, as a plain fact.

use std::collections::{BTreeMap, BTreeSet};

/// The key of a finding's `data` that lists those whose approval would settle it.
pub(crate) const AWAITED: &str = "awaiting";
/// The key that lists the people whose approval accepted it.
pub(crate) const ACCEPTED_BY: &str = "accepted_by";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Approvals {
    /// A pull request or a local run. The keys are each person (`login`) and team (`org/team`), in lower
    /// case, who approves the current head, and each value is the person who wrote the review; never the author.
    Open(BTreeMap<String, String>),
    /// A push or a merge group: the time for approvals is over, so the want of one fails nothing.
    Past,
}

impl Default for Approvals {
    fn default() -> Self {
        Self::Open(BTreeMap::new())
    }
}

impl Approvals {
    /// Whether what waits for one of `approvers` is settled. With no approvers, nothing is.
    pub(crate) fn settles(&self, approvers: &[String]) -> bool {
        approvers.iter().any(|approver| match self {
            Self::Open(approving) => approving.contains_key(&normal_name(approver)),
            Self::Past => true,
        })
    }

    /// The people who approve as one of `approvers`, or for one of their teams.
    pub(crate) fn given_for(&self, approvers: &[String]) -> Vec<String> {
        let Self::Open(approving) = self else {
            return Vec::new();
        };
        let people = approvers
            .iter()
            .filter_map(|name| approving.get(&normal_name(name)));
        people
            .cloned()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }
}

/// A person or a team as [`Approvals::Open`] holds it.
pub(crate) fn normal_name(approver: &str) -> String {
    approver.trim_start_matches('@').to_lowercase()
}
