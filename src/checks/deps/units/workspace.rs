//! Workspaces: several manifests under one lock.

use std::collections::BTreeSet;
use std::sync::Arc;

use glob::{MatchOptions, Pattern};
use rustc_hash::FxHashSet;

use super::home;
use crate::checks::deps::formats::npm::{npmrc, package_json};
use crate::checks::deps::formats::python::pyproject;
use crate::checks::deps::formats::{Format, cargo_toml};
use crate::model::files::{EntryKind, Files};
use crate::text::paths;

pub(super) const PNPM_FILE: &str = "pnpm-workspace.yaml";
const WILDCARDS: [char; 3] = ['*', '?', '['];

/// The directories that a root manifest names, each from the root's own.
struct Members {
    listed: Directories,
    left_out: Directories,
}

/// Plain names are kept apart from globs, so that a root which lists each member costs one look-up for each.
#[derive(Default)]
struct Directories {
    named: FxHashSet<String>,
    above_named: FxHashSet<String>,
    globs: Vec<Pattern>,
}

impl Directories {
    fn add(&mut self, written: &str) {
        let Some(dir) = paths::normalise("", written) else {
            return;
        };
        if dir.contains(WILDCARDS) {
            self.globs.extend(Pattern::new(&dir));
        } else {
            self.above_named
                .extend(paths::ancestors(&dir).map(str::to_owned));
            self.named.insert(dir);
        }
    }

    fn contains(&self, dir: &str) -> bool {
        let options = MatchOptions {
            require_literal_separator: true,
            ..MatchOptions::new()
        };
        self.named.contains(dir)
            || self
                .globs
                .iter()
                .any(|glob| glob.matches_with(dir, options))
    }
}

impl Members {
    fn of(files: &dyn Files, root: &str, format: Format) -> Arc<Self> {
        files.memo().of(root, || Self::read(files, root, format))
    }

    fn read(files: &dyn Files, root: &str, format: Format) -> Self {
        let source = files
            .text(root)
            .ok()
            .filter(|source| source.text.contains("workspace"));
        let manifest = source.and_then(|source| match format {
            Format::PackageJson => package_json::parse(&source).ok(),
            Format::Pyproject => pyproject::parse(&source).ok(),
            Format::CargoToml => cargo_toml::parse(&source, None).ok(),
            _ => None,
        });
        let mut globs = manifest
            .map(|manifest| manifest.members)
            .unwrap_or_default();
        if format == Format::PackageJson {
            let pnpm = files.text(&paths::join(paths::parent(root), PNPM_FILE));
            globs.extend(pnpm.iter().flat_map(|source| npmrc::pnpm_members(source)));
        }
        let (mut listed, mut left_out) = (Directories::default(), Directories::default());
        for glob in &globs {
            match glob.strip_prefix('!') {
                Some(glob) => left_out.add(glob),
                None => listed.add(glob),
            }
        }
        Self { listed, left_out }
    }

    fn contains(&self, dir: &str) -> bool {
        !dir.is_empty() && self.listed.contains(dir) && !self.left_out.contains(dir)
    }

    /// Whether a member may be at or below `dir`.
    fn leads_through(&self, dir: &str) -> bool {
        let fits = |glob: &Pattern| {
            let mut wanted = glob.as_str().split('/');
            for segment in dir.split('/') {
                match wanted.next() {
                    Some("**") => break,
                    Some(part) if part == segment || part.contains(WILDCARDS) => {}
                    _ => return false,
                }
            }
            true
        };
        let Directories {
            named,
            above_named,
            globs,
        } = &self.listed;
        paths::name(dir) != "node_modules"
            && (named.contains(dir) || above_named.contains(dir) || globs.iter().any(fits))
    }
}

fn has_workspaces(format: Format) -> bool {
    matches!(
        format,
        Format::PackageJson | Format::Pyproject | Format::CargoToml
    )
}

/// The root manifest of the workspace that the manifest at `path` is a member of.
pub(super) fn root_of(files: &dyn Files, path: &str, format: Format) -> Option<String> {
    if !has_workspaces(format) {
        return None;
    }
    paths::ancestors(paths::parent(path)).find_map(|dir| {
        let root = paths::join(dir, paths::name(path));
        let member = paths::below(dir, paths::parent(path))?;
        (home::is_file(files, &root) && Members::of(files, &root, format).contains(member))
            .then_some(root)
    })
}

/// The manifests of the members of `root`. One that has a lock of its own is a unit of its own.
pub(super) fn members(files: &dyn Files, root: &str, format: Format) -> BTreeSet<String> {
    if !has_workspaces(format) {
        return BTreeSet::new();
    }
    let (members, top) = (Members::of(files, root, format), paths::parent(root));
    let mut found = BTreeSet::new();
    let mut ahead = if members.listed.named.is_empty() && members.listed.globs.is_empty() {
        Vec::new()
    } else {
        vec![String::new()]
    };
    while let Some(dir) = ahead.pop() {
        let whole = paths::join(top, &dir);
        let manifest = paths::join(&whole, paths::name(root));
        if members.contains(&dir)
            && home::is_file(files, &manifest)
            && home::locks(files, &manifest, format).is_empty()
        {
            found.insert(manifest);
        }
        let entries = files.list(&whole);
        let below = entries
            .iter()
            .filter(|entry| entry.kind == EntryKind::Directory);
        ahead.extend(
            below
                .map(|entry| paths::join(&dir, &entry.name))
                .filter(|dir| members.leads_through(dir)),
        );
    }
    found
}
