//! The registries and indexes that a repository tells its package manager to use.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::syntax::{Source, Span};
use crate::text::address::normal_host;

/// The registries that a repository declares.
#[derive(Debug, Clone, Default)]
pub(crate) struct Registries {
    pub(crate) hosts: BTreeSet<String>,
    /// The names by which it assigns packages to private ones: npm scopes, indexes, sources.
    pub(crate) private: BTreeSet<String>,
    /// The settings that name them, in the formats of Python and npm.
    pub(crate) indexes: Vec<Index>,
}

/// A setting that has packages installed from some host.
#[derive(Debug, Clone)]
pub(crate) struct Index {
    pub(crate) host: String,
    pub(crate) serves: Serves,
    pub(crate) source: Arc<Source>,
    pub(crate) span: Span,
}

/// Which packages can come from an index.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Serves {
    /// All, in place of the default index.
    All,
    /// All, and it has the name or the form of the default one. Many projects spell that out.
    AllAsDefault,
    /// Any, beside the default index.
    Any,
    /// Any that a page of links offers.
    Linked,
    /// Those that are assigned to this name or scope.
    Assigned(String),
}

impl Registries {
    pub(crate) fn declare(&mut self, address: &str) {
        self.hosts.extend(normal_host(address));
    }

    /// Declares the index at `address`. A directory, or a variable, names no host and so declares nothing.
    pub(crate) fn add_index(
        &mut self,
        address: &str,
        serves: Serves,
        source: &Arc<Source>,
        span: Span,
    ) {
        let Some(host) = normal_host(address).filter(|_| !address.starts_with("file:")) else {
            return;
        };
        self.hosts.insert(host.clone());
        self.indexes.push(Index {
            host,
            serves,
            source: Arc::clone(source),
            span,
        });
    }

    pub(crate) fn extend(&mut self, other: &Self) {
        self.hosts.extend(other.hosts.iter().cloned());
        self.private.extend(other.private.iter().cloned());
        self.indexes.extend(other.indexes.iter().cloned());
    }
}
