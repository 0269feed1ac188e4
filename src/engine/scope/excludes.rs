//! What is left out of scope: by the command line, by the configuration, and by default.

use std::sync::OnceLock;

use super::{finder, placement, skill};
use crate::checks::settings::Patterns;
use crate::hosts::host::SKILL_DIRECTORIES;
use crate::model::files::{EntryKind, Files, ReadError};
use crate::model::unit::{Kind, UnitId};
use crate::syntax::{Node, json};
use crate::text::paths::{self, FOREIGN};

const TESTS: [&str; 2] = ["test", "tests"];

/// What the user asks for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Filter<'a> {
    pub(crate) exclude: &'a Patterns,
    /// Only units at or below these paths, or that hold one; all if there is none.
    pub(crate) paths: &'a [String],
    /// Only units of these kinds; all if there is none.
    pub(crate) kinds: &'a [Kind],
}

impl Filter<'_> {
    /// Whether the configuration excludes a file. Naming an excluded path outright brings it back.
    pub(crate) fn is_excluded(&self, path: &str) -> bool {
        self.exclude.matches(path, false) && !self.is_named_despite_config(path)
    }

    fn is_named_despite_config(&self, path: &str) -> bool {
        // `drafts/**` names what is in `drafts`, and not the directory.
        let is_excluded = |named: &String| self.exclude.matches(&paths::join(named, "-"), false);
        self.paths.iter().any(|named| {
            (paths::within(named, path) || paths::within(path, named)) && is_excluded(named)
        })
    }
}

/// The filter and the default excludes, on one side of the change.
pub(super) struct Excludes<'a> {
    pub(super) files: &'a dyn Files,
    pub(super) filter: &'a Filter<'a>,
    linked: OnceLock<Vec<String>>,
}

impl<'a> Excludes<'a> {
    pub(super) fn new(files: &'a dyn Files, filter: &'a Filter<'a>) -> Self {
        Self {
            files,
            filter,
            linked: OnceLock::new(),
        }
    }

    /// Whether a unit may start at or below `dir`.
    pub(super) fn enters(&self, dir: &str) -> bool {
        let related = |other: &str| paths::within(dir, other) || paths::within(other, dir);
        let Filter {
            exclude,
            paths: named,
            ..
        } = self.filter;
        (named.is_empty() || named.iter().any(|named| related(named)))
            && (!exclude.covers(dir) || self.filter.is_named_despite_config(dir))
            && (!FOREIGN.contains(&paths::name(dir)) || self.is_exempt(dir, &related))
    }

    pub(super) fn admits(&self, id: &UnitId) -> bool {
        let hides = |dir: &&str| {
            let name = paths::name(dir);
            FOREIGN.contains(&name)
                || (TESTS.contains(&name) && finder(id.kind).is_hidden_in_tests(id.kind))
        };
        (self.filter.kinds.is_empty() || self.filter.kinds.contains(&id.kind))
            && self.is_named(id)
            && !self.filter.is_excluded(&id.path)
            && paths::ancestors(&id.path)
                .filter(hides)
                .all(|dir| self.is_exempt(dir, &|wanted| paths::within(wanted, &id.path)))
    }

    fn is_named(&self, id: &UnitId) -> bool {
        let holds = |named: &str| finder(id.kind).owners(self.files, named).contains(id);
        let named = self.filter.paths;
        named.is_empty()
            || named
                .iter()
                .any(|named| paths::within(named, &id.path) || holds(named))
    }

    /// Whether the default excludes give way at `dir`, for a path that `is_covered_by` some wanted one.
    fn is_exempt(&self, dir: &str, is_covered_by: &dyn Fn(&str) -> bool) -> bool {
        let is_wanted = |wanted: &String| paths::within(dir, wanted) && is_covered_by(wanted);
        // A skill at the root holds the whole repository, fixtures and all.
        let in_package = skill::package_of(self.files, &paths::join(dir, "-"))
            .is_some_and(|id| id.path.contains('/'));
        in_package
            || placement::is_loaded_by_a_host(self.files, dir)
            || self.filter.paths.iter().any(is_wanted)
            || self
                .linked
                .get_or_init(|| linked(self.files))
                .iter()
                .any(is_wanted)
            || paths::ancestors(dir).any(|root| listed(self.files, root).iter().any(is_wanted))
    }
}

/// Where `path` leads, or the submodule that it leads into.
pub(super) fn destination(files: &dyn Files, path: &str) -> Option<String> {
    let mut last = String::new();
    match files.trace(path, &mut |step| step.clone_into(&mut last)) {
        Ok(found) => Some(found.path),
        Err(error) => (error == ReadError::InSubmodule).then_some(last),
    }
}

/// Where the links in the hosts' directories lead.
pub(super) fn linked(files: &dyn Files) -> Vec<String> {
    let resolve = |path: &str| destination(files, path);
    let mut targets = Vec::new();
    for dir in SKILL_DIRECTORIES.iter().filter_map(|(dir, _)| resolve(dir)) {
        let entries = files.list(&dir);
        let links = entries.iter().filter(|entry| entry.kind == EntryKind::Link);
        targets.extend(links.filter_map(|link| resolve(&paths::join(&dir, &link.name))));
        targets.push(dir);
    }
    targets
}

/// The paths that the plugin and marketplace manifests of `root` name.
pub(super) fn listed(files: &dyn Files, root: &str) -> Vec<String> {
    let mut found = Vec::new();
    for manifest in [
        ".claude-plugin/plugin.json",
        ".claude-plugin/marketplace.json",
    ] {
        if let Some(tree) = files
            .text(&paths::join(root, manifest))
            .ok()
            .and_then(|source| json::parse(&source).ok())
        {
            collect_paths(&tree, root, &mut found);
        }
    }
    found
}

fn collect_paths(node: &Node, root: &str, found: &mut Vec<String>) {
    let path =
        |node: &Node| paths::normalise(root, node.as_str().filter(|text| text.starts_with("./"))?);
    found.extend(path(node));
    // The components of a marketplace entry start from its source.
    let source = node.get("source").and_then(path);
    for child in node
        .items()
        .iter()
        .chain(node.fields().iter().map(|field| &field.value))
    {
        let is_source = node
            .get("source")
            .is_some_and(|source| std::ptr::eq(source, child));
        collect_paths(
            child,
            source.as_deref().filter(|_| !is_source).unwrap_or(root),
            found,
        );
    }
}
