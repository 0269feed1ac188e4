//! What a manifest declares, in the same terms for every ecosystem.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Dialect, Format, Override, Pin, Registries, python, url};
use crate::syntax::{Source, Span};
use crate::text::address::normal_host;
use crate::text::mask::without_credentials;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Ecosystem {
    Npm,
    PyPi,
    Go,
    Cargo,
    Maven,
    RubyGems,
}

impl Ecosystem {
    pub(crate) const ALL: [Self; 6] = [
        Self::Npm,
        Self::PyPi,
        Self::Go,
        Self::Cargo,
        Self::Maven,
        Self::RubyGems,
    ];

    /// As OSV spells it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Npm => "npm",
            Self::PyPi => "PyPI",
            Self::Go => "Go",
            Self::Cargo => "crates.io",
            Self::Maven => "Maven",
            Self::RubyGems => "RubyGems",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|ecosystem| ecosystem.name() == name)
    }

    /// The one spelling of a package's name.
    pub(crate) fn normalise(self, name: &str) -> String {
        if self == Self::PyPi {
            python::normalise(name)
        } else {
            name.to_owned()
        }
    }
}

/// Where a dependency runs.
// The order is that of concern: a package that is reached in two ways takes the lesser.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scope {
    #[serde(alias = "runtime")]
    Production,
    /// The files do not tell.
    Unknown,
    Development,
}

impl Scope {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Production => "production",
            Self::Unknown => "unknown",
            Self::Development => "development",
        }
    }

    pub(crate) fn development_if(development: bool) -> Self {
        if development {
            Self::Development
        } else {
            Self::Production
        }
    }

    /// The scope that the name of a group, an extra or a requirements file implies.
    pub(crate) fn of_group(name: &str) -> Self {
        const DEVELOPMENT: &[&str] = &[
            "bench",
            "ci",
            "dev",
            "devel",
            "develop",
            "development",
            "doc",
            "docs",
            "lint",
            "linting",
            "test",
            "testing",
            "tests",
            "typing",
        ];
        let mut words = name.split(|c: char| !c.is_ascii_alphabetic());
        Self::development_if(words.any(|word| {
            DEVELOPMENT
                .iter()
                .any(|known| word.eq_ignore_ascii_case(known))
        }))
    }
}

/// Where a package's code comes from.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Registry {
        host: Option<String>,
        /// The private registry, index or source that the repository assigns to the package.
        private: Option<String>,
    },
    Git(String),
    /// An archive at an address that is no registry's.
    Url(String),
    /// A directory or archive of this repository.
    Local,
}

impl Origin {
    pub(crate) const REGISTRY: Self = Self::Registry {
        host: None,
        private: None,
    };

    pub(crate) fn registry_at(address: &str) -> Self {
        Self::Registry {
            host: normal_host(address),
            private: None,
        }
    }

    pub(crate) fn private(name: &str) -> Self {
        Self::Registry {
            host: None,
            private: Some(name.to_owned()),
        }
    }

    pub(crate) fn git(address: &str) -> Self {
        Self::Git(without_credentials(address))
    }

    /// The origin of a package that is named by its address.
    pub(crate) fn at(address: &str) -> Self {
        if address.starts_with("file:") || !(address.contains("://") || address.starts_with("git@"))
        {
            Self::Local
        } else if url::is_repository(address) {
            Self::git(address)
        } else {
            Self::Url(without_credentials(address))
        }
    }

    pub(crate) fn is_registry(&self) -> bool {
        matches!(self, Self::Registry { .. })
    }

    pub(crate) fn host(&self) -> Option<&str> {
        match self {
            Self::Registry { host, .. } => host.as_deref(),
            _ => None,
        }
    }

    pub(crate) fn private_registry(&self) -> Option<&str> {
        match self {
            Self::Registry { private, .. } => private.as_deref(),
            _ => None,
        }
    }
}

/// Why a manifest names a package.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Needed,
    /// Needed only on some platforms or with some option, so a lock may lack it.
    Conditional,
    /// Supplied by whoever installs the project, and wide on purpose.
    Peer,
    /// Builds the project, outside its lock.
    Build,
    /// Listed only because something else needs it.
    Indirect,
}

/// One dependency, as a manifest declares it.
#[derive(Debug, Clone)]
pub(crate) struct Requirement {
    pub(crate) name: String,
    /// The name that the project's own code uses for it.
    pub(crate) alias: String,
    /// As it is written.
    pub(crate) range: String,
    pub(crate) dialect: Dialect,
    pub(crate) pin: Pin,
    pub(crate) origin: Origin,
    pub(crate) scope: Scope,
    pub(crate) role: Role,
    pub(crate) span: Span,
}

impl Requirement {
    /// A production dependency from a registry.
    pub(crate) fn new(name: &str, range: &str, dialect: Dialect, span: Span) -> Self {
        Self {
            name: name.to_owned(),
            alias: name.to_owned(),
            range: range.trim().to_owned(),
            dialect,
            pin: dialect.pin(range),
            origin: Origin::REGISTRY,
            scope: Scope::Production,
            role: Role::Needed,
            span,
        }
    }

    /// Outside a registry, a range selects nothing.
    pub(crate) fn with_origin(self, origin: Origin) -> Self {
        Self {
            pin: if origin.is_registry() {
                self.pin
            } else {
                Pin::Unknown
            },
            origin,
            ..self
        }
    }

    /// Whether the range takes `version`. A range that cannot be judged takes any.
    pub(crate) fn allows(&self, version: &str) -> bool {
        self.pin == Pin::Unknown || self.dialect.allows(&self.range, version).unwrap_or(true)
    }
}

/// A part of a file that says nothing that can be audited.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Unread {
    pub(crate) span: Span,
    /// A clause in lower case.
    pub(crate) reason: String,
}

impl Unread {
    pub(crate) fn new(span: Span, reason: impl Into<String>) -> Self {
        Self {
            span,
            reason: reason.into(),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Manifest {
    pub(crate) source: Arc<Source>,
    pub(crate) format: Format,
    /// The name of the package that it describes.
    pub(crate) name: Option<String>,
    pub(crate) requirements: Vec<Requirement>,
    /// Packages whose locked version is forced, whatever their ranges say.
    pub(crate) overridden: FxHashSet<String>,
    /// Globs for the directories that share its lock. A leading `!` takes one away.
    pub(crate) members: Vec<String>,
    /// Whether it is built for others to install, who then choose the versions.
    pub(crate) library: bool,
    /// Whether another unit answers for its lines, and this one only inherits them.
    pub(crate) inherited: bool,
    pub(crate) registries: Registries,
    pub(crate) overrides: Vec<Override>,
    /// Whether it belongs to a sample, a test application or the like, which nobody ships.
    pub(crate) incidental: bool,
    pub(crate) unread: Vec<Unread>,
}

impl Manifest {
    pub(crate) fn new(source: &Arc<Source>, format: Format) -> Self {
        Self {
            source: Arc::clone(source),
            format,
            name: None,
            requirements: Vec::new(),
            overridden: FxHashSet::default(),
            members: Vec::new(),
            library: false,
            inherited: false,
            registries: Registries::default(),
            overrides: Vec::new(),
            incidental: false,
            unread: Vec::new(),
        }
    }

    pub(crate) fn skip(&mut self, span: Span, reason: impl Into<String>) {
        self.unread.push(Unread::new(span, reason));
    }
}
