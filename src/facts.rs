//! Facts from outside the repository, in the form that `lookup` hands to the rules.

use crate::formats::deps::facts::DependencyFacts;

/// What is known about one unit on one side of the change.
#[derive(Debug, Default)]
pub(crate) struct Facts {
    pub(crate) dependencies: DependencyFacts,
}

/// What is known about the run as a whole.
#[derive(Debug, Default)]
pub(crate) struct RunFacts {}
