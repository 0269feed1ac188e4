//! `Cargo.toml`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::shape::{fields_at, items_at, section};
use super::{Dialect, Format, Manifest, Origin, Pin, Requirement, Scope};
use crate::syntax::{Field, Node, Source, SyntaxError, toml};
use crate::text::phrase;

const SECTIONS: [(&str, Scope); 5] = [
    ("dependencies", Scope::Production),
    // A build script runs wherever the project is built, and shapes what ships.
    ("build-dependencies", Scope::Production),
    ("build_dependencies", Scope::Production),
    ("dev-dependencies", Scope::Development),
    ("dev_dependencies", Scope::Development),
];

/// What the root manifest says for all members.
pub(crate) struct Workspace<'a> {
    shared: FxHashMap<&'a str, &'a Field>,
    patches: FxHashMap<&'a str, Origin>,
}

impl<'a> Workspace<'a> {
    pub(crate) fn of(root: &'a Node) -> Self {
        let shared = fields_at(root, &["workspace", "dependencies"])
            .iter()
            .map(|field| (&*field.key, field));
        let patches = fields_at(root, &["patch"])
            .iter()
            .flat_map(|registry| registry.value.fields());
        Self {
            shared: shared.collect(),
            patches: patches
                .map(|patch| (real_name(patch), origin(&patch.value)))
                .collect(),
        }
    }
}

/// `workspace` is the root manifest's, if this one is a member's.
pub(crate) fn parse(
    source: &Arc<Source>,
    workspace: Option<&Workspace<'_>>,
) -> Result<Manifest, SyntaxError> {
    let root = toml::parse(source)?;
    let own = Workspace::of(&root);
    let Workspace { shared, patches } = workspace.unwrap_or(&own);
    let mut manifest = Manifest::new(source, Format::CargoToml);
    manifest.name = root
        .at(&["package", "name"])
        .and_then(Node::as_str)
        .map(str::to_owned);
    let targets = fields_at(&root, &["target"])
        .iter()
        .map(|target| &target.value);
    for table in std::iter::once(&root).chain(targets) {
        for (key, scope) in SECTIONS {
            for field in section(table, key, &mut manifest.unread) {
                let inherits = field.value.get("workspace").is_some();
                let Some(entry) = (if inherits {
                    shared.get(&*field.key).copied()
                } else {
                    Some(field)
                }) else {
                    let name = phrase::code(&field.key);
                    manifest.skip(
                        field.key_span,
                        format!("{name} takes its version from a workspace that does not list it"),
                    );
                    continue;
                };
                let (name, range) = (
                    real_name(entry),
                    entry.value.as_str().or(entry.value.text("version")),
                );
                let mut found = Requirement::new(
                    name,
                    range.unwrap_or_default(),
                    Dialect::Cargo,
                    field.span(),
                );
                found = found.with_origin(
                    patches
                        .get(name)
                        .cloned()
                        .unwrap_or_else(|| origin(&entry.value)),
                );
                if range.is_none() {
                    found.pin = Pin::Unknown;
                }
                // In a workspace, a path dependency is a member without being listed.
                let path = field
                    .value
                    .text("path")
                    .filter(|_| root.get("workspace").is_some());
                manifest.members.extend(path.map(str::to_owned));
                manifest.requirements.push(Requirement {
                    alias: field.key.to_string(),
                    scope,
                    ..found
                });
            }
        }
    }
    manifest
        .overridden
        .extend(own.patches.keys().map(|&name| name.to_owned()));
    let shared_paths = fields_at(&root, &["workspace", "dependencies"])
        .iter()
        .filter_map(|field| field.value.text("path"));
    manifest.members.extend(shared_paths.map(str::to_owned));
    for (key, sign) in [("members", ""), ("exclude", "!")] {
        let globs = items_at(&root, &["workspace", key])
            .iter()
            .filter_map(Node::as_str);
        manifest
            .members
            .extend(globs.map(|glob| format!("{sign}{glob}")));
    }
    Ok(manifest)
}

fn real_name(field: &Field) -> &str {
    field.value.text("package").unwrap_or(&field.key)
}

fn origin(entry: &Node) -> Origin {
    if let Some(repository) = entry.text("git") {
        let revision = ["rev", "tag", "branch"]
            .iter()
            .find_map(|key| entry.text(key));
        Origin::git(&revision.map_or_else(
            || repository.to_owned(),
            |revision| format!("{repository}#{revision}"),
        ))
    } else if entry.get("path").is_some() {
        Origin::Local
    } else {
        entry
            .text("registry")
            .filter(|name| *name != "crates-io")
            .map_or(Origin::REGISTRY, Origin::private)
    }
}
