//! Who has approved the change, as a plain fact.

use std::collections::BTreeSet;

/// The key of a finding's `data` that lists those whose approval would settle it.
pub(crate) const AWAITED: &str = "awaiting";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Approvals {
    /// A pull request or a local run. The set holds each person (`login`) and team (`org/team`), in lower
    /// case, who approves the current head; never the author.
    Open(BTreeSet<String>),
    /// A push or a merge group: the time for approvals is over, so the want of one fails nothing.
    Past,
}

impl Default for Approvals {
    fn default() -> Self {
        Self::Open(BTreeSet::new())
    }
}

impl Approvals {
    /// Whether what waits for one of `approvers` is settled. With no approvers, nothing is.
    pub(crate) fn settles(&self, approvers: &[String]) -> bool {
        approvers.iter().any(|approver| match self {
            Self::Open(approving) => approving.contains(&normal_name(approver)),
            Self::Past => true,
        })
    }
}

/// A person or a team as [`Approvals::Open`] holds it.
pub(crate) fn normal_name(approver: &str) -> String {
    approver.trim_start_matches('@').to_lowercase()
}
