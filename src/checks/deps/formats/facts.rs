//! What is learnt about a project from outside its manifests and locks.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::advisory::Advisory;
use super::{Declaration, Index, Registries};
use crate::syntax::{Source, Span};

#[derive(Debug, Default)]
pub(crate) struct DependencyFacts {
    /// By index into the project's dependencies. A diff examines only those that it adds, moves or removes.
    pub(crate) examined: BTreeMap<usize, Known>,
    /// The registries whose declarations count.
    pub(crate) trusted: Registries,
    /// The settings that have packages installed from a host that the base did not use.
    pub(crate) new_indexes: Vec<Index>,
    pub(crate) usage: Usage,
    /// Whether the run reports the whole inventory.
    pub(crate) wants_inventory: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Known {
    pub(crate) private: bool,
    /// Without those that the configuration accepts.
    pub(crate) advisories: Vec<Advisory>,
    pub(crate) licence: Option<String>,
    /// Whether deps.dev answered, so that a licence that is missing is known to be.
    pub(crate) licence_looked_up: bool,
    /// Why it is deprecated; empty if no reason is given.
    pub(crate) deprecated: Option<String>,
}

/// How the sources beside the manifests use packages.
#[derive(Debug, Default)]
pub(crate) struct Usage {
    pub(crate) imported: Vec<Declaration>,
    pub(crate) unused: Vec<Declaration>,
    pub(crate) undeclared: Vec<Undeclared>,
}

/// The first import of a package that a manifest lacks.
#[derive(Debug)]
pub(crate) struct Undeclared {
    pub(crate) manifest: usize,
    /// As it is imported.
    pub(crate) name: String,
    /// As it would be declared.
    pub(crate) package: String,
    pub(crate) source: Arc<Source>,
    pub(crate) span: Span,
}
