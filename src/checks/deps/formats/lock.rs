//! What a lock file resolves, in the same terms for every ecosystem.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Format, Origin, Registries, Scope, Unread};
use crate::syntax::{Source, Span};

/// One entry of a lock file.
#[derive(Debug, Clone)]
pub(crate) struct Package {
    pub(crate) name: String,
    pub(crate) version: Option<String>,
    pub(crate) origin: Origin,
    /// What the entry itself says, in a format that says it.
    pub(crate) scope: Option<Scope>,
    /// The line that changes when the entry moves to another version.
    pub(crate) span: Span,
    /// The address that it is fetched from, where that has a line of its own.
    pub(crate) address: Option<Span>,
    /// The other package or version that its address names.
    pub(crate) fetches: Option<String>,
    /// Hashes, as `algorithm-digest` with spaces between.
    pub(crate) integrity: Option<(String, Span)>,
    pub(crate) licence: Option<String>,
    pub(crate) deprecated: Option<String>,
    /// The entries that it depends on.
    pub(crate) edges: Vec<usize>,
}

impl Package {
    pub(crate) fn new(name: &str, version: Option<&str>, origin: Origin, span: Span) -> Self {
        Self {
            name: name.to_owned(),
            version: version
                .filter(|version| !version.is_empty())
                .map(str::to_owned),
            origin,
            scope: None,
            span,
            address: None,
            fetches: None,
            integrity: None,
            licence: None,
            deprecated: None,
            edges: Vec::new(),
        }
    }
}

/// An entry that the lock itself shows to be a direct dependency.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Root {
    pub(crate) package: usize,
    pub(crate) scope: Scope,
}

/// How a requirement finds its entry.
#[derive(Debug, Default)]
pub(crate) enum Keys {
    #[default]
    Name,
    /// `node_modules/a/node_modules/b`.
    InstallPath(FxHashMap<String, usize>),
    /// `alias@range`.
    Descriptor(FxHashMap<String, usize>),
    /// The directory of a workspace member, and an alias.
    Importer(FxHashMap<(String, String), usize>),
}

#[derive(Debug)]
pub(crate) struct Lock {
    pub(crate) source: Arc<Source>,
    pub(crate) format: Format,
    pub(crate) packages: Vec<Package>,
    pub(crate) roots: Vec<Root>,
    pub(crate) keys: Keys,
    /// Packages whose version the lock says is forced.
    pub(crate) overridden: FxHashSet<String>,
    pub(crate) registries: Registries,
    pub(crate) unread: Vec<Unread>,
}

impl Lock {
    pub(crate) fn new(source: &Arc<Source>, format: Format) -> Self {
        Self {
            source: Arc::clone(source),
            format,
            packages: Vec::new(),
            roots: Vec::new(),
            keys: Keys::Name,
            overridden: FxHashSet::default(),
            registries: Registries::default(),
            unread: Vec::new(),
        }
    }

    /// Adds an entry and gives its index. One from a registry that has no version is unread instead.
    pub(crate) fn add(&mut self, package: Package) -> Option<usize> {
        if package.name.is_empty() || (package.origin.is_registry() && package.version.is_none()) {
            self.skip(package.span, "an entry has no name or no version");
            return None;
        }
        self.packages.push(package);
        Some(self.packages.len() - 1)
    }

    pub(crate) fn skip(&mut self, span: Span, reason: impl Into<String>) {
        self.unread.push(Unread::new(span, reason));
    }

    pub(crate) fn by_name(&self) -> ByName {
        let mut index = ByName::default();
        for (at, package) in self.packages.iter().enumerate() {
            let same_name = index.all.entry(package.name.clone()).or_default();
            if same_name.len() < ByName::MOST_VERSIONS {
                same_name.push(at);
            }
            index.exact.extend(
                package
                    .version
                    .clone()
                    .map(|version| ((package.name.clone(), version), at)),
            );
        }
        index
    }
}

/// The entries of a lock, for formats whose edges are names.
#[derive(Default)]
pub(crate) struct ByName {
    all: FxHashMap<String, Vec<usize>>,
    exact: FxHashMap<(String, String), usize>,
}

impl ByName {
    /// An edge without a version leads to no more entries than this, which keeps the graph linear in the file.
    const MOST_VERSIONS: usize = 32;

    pub(crate) fn find(&self, name: &str, version: Option<&str>) -> &[usize] {
        let exact =
            version.and_then(|version| self.exact.get(&(name.to_owned(), version.to_owned())));
        exact
            .map(std::slice::from_ref)
            .or(self.all.get(name).map(Vec::as_slice))
            .unwrap_or_default()
    }
}
