//! Overrides, which choose what is installed under a name wherever the dependency tree asks for it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Dependency, Origin, Pin, Project, Requirement, Scope, url};
use crate::syntax::Source;

/// An entry of `overrides`, `resolutions`, `override-dependencies` or a constraints file.
#[derive(Debug, Clone)]
pub(crate) struct Override {
    pub(crate) source: Arc<Source>,
    /// Its `alias` is the package that it replaces.
    pub(crate) replacement: Requirement,
}

impl Override {
    /// Whether it brings in other code than a release of the package that it replaces.
    pub(crate) fn redirects(&self) -> bool {
        match self.replacement.origin {
            Origin::Registry { .. } => self.replacement.name != self.replacement.alias,
            Origin::Git(_) | Origin::Url(_) => true,
            Origin::Local => false,
        }
    }

    /// What it installs. `index` is its place among the project's overrides.
    pub(crate) fn dependency(&self, index: usize, scope: Scope) -> Dependency {
        Dependency {
            name: self.replacement.name.clone(),
            version: match &self.replacement.pin {
                Pin::Exact(version) => Some(version.clone()),
                _ => None,
            },
            origin: self.replacement.origin.clone(),
            scope,
            direct: false,
            declared: None,
            entry: None,
            forced_by: Some(index),
        }
    }
}

/// What the overrides redirect to, where no lock or manifest lists it already.
///
/// An override that only picks a version adds nothing: many outlive the package that they were written for, and
/// its advisories would then be false.
pub(super) fn unlisted(project: &Project) -> Vec<Dependency> {
    if !project.overrides.iter().any(Override::redirects) {
        return Vec::new();
    }
    let mut listed = FxHashSet::default();
    let mut scopes: FxHashMap<&str, Scope> = FxHashMap::default();
    for dependency in &project.dependencies {
        let any_version = Identity::Release(dependency.name.clone(), None);
        listed.insert(Identity::of(dependency));
        listed.extend(dependency.origin.is_registry().then_some(any_version));
        let scope = scopes.entry(&dependency.name).or_insert(dependency.scope);
        *scope = dependency.scope.min(*scope);
    }
    let mut unlisted = Vec::new();
    for (index, forced) in project.overrides.iter().enumerate() {
        let scope = scopes.get(forced.replacement.alias.as_str());
        let dependency = forced.dependency(index, scope.copied().unwrap_or(Scope::Unknown));
        if forced.redirects() && listed.insert(Identity::of(&dependency)) {
            unlisted.push(dependency);
        }
    }
    unlisted
}

/// What stays the same when a lock writes down what an override asks for.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Release(String, Option<String>),
    /// Without its host, which npm's short form leaves out.
    Repository(String),
    Archive(String),
}

impl Identity {
    fn of(dependency: &Dependency) -> Self {
        match &dependency.origin {
            Origin::Git(address) => Self::Repository(url::owner_and_name(address)),
            Origin::Url(address) => Self::Archive(address.split('#').take(1).collect()),
            _ => Self::Release(dependency.name.clone(), dependency.version.clone()),
        }
    }
}
