//! `package-lock.json` and `npm-shrinkwrap.json`, versions 1 to 3.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{LONGEST_PATH, SECTIONS, package_json, specifier};
use crate::formats::deps::shape::{document, fields_at, section};
use crate::formats::deps::{Format, Keys, Lock, Origin, Package, Role, Root, Scope};
use crate::formats::{Field, Node, Source, SyntaxError, json};
use crate::paths;

const MODULES: &str = "node_modules/";

pub(crate) fn parse(source: &Arc<Source>) -> Result<Lock, SyntaxError> {
    let root = document(json::parse(source)?)?;
    let mut lock = Lock::new(source, Format::PackageLock);
    let mut entries = Vec::new();
    // Version 2 says everything twice.
    if root.get("packages").is_some() {
        entries.extend(
            section(&root, "packages", &mut lock.unread).iter().map(|field| (field.key.to_string(), field)),
        );
    } else {
        flatten(&root, "", &mut entries, &mut lock);
    }
    let mut installed = FxHashMap::default();
    let mut indexes = Vec::with_capacity(entries.len());
    for (path, field) in &entries {
        let index = if path.is_empty() { None } else { lock.add(package(path, field)) };
        installed.extend(index.map(|index| (path.clone(), index)));
        indexes.push(index);
    }
    for ((path, field), index) in entries.iter().zip(indexes) {
        let optional_peers = field.value.get("peerDependenciesMeta").map(Node::index).unwrap_or_default();
        for (key, scope, role) in SECTIONS.into_iter().chain([("requires", Scope::Production, Role::Needed)])
        {
            // In version 1, `dependencies` holds whole entries and `requires` the edges.
            let names = fields_at(&field.value, &[key]).iter().filter(|edge| !edge.value.is_map());
            let names = names.filter(|edge| role != Role::Peer || !optional_peers.contains_key(&*edge.key));
            let targets = names.filter_map(|edge| find(&installed, path, &edge.key));
            match index {
                Some(index) if path.contains(MODULES) => lock.packages[index].edges.extend(targets),
                None if !path.is_empty() => {}
                _ => lock.roots.extend(targets.map(|package| Root { package, scope })),
            }
        }
    }
    lock.keys = Keys::InstallPath(installed);
    Ok(lock)
}

/// The entry that Node.js would load for `name` from the directory `from`.
pub(crate) fn find(installed: &FxHashMap<String, usize>, from: &str, name: &str) -> Option<usize> {
    let mut key = String::new();
    let from = if from.len() > LONGEST_PATH { "" } else { from };
    std::iter::once(from).chain(paths::ancestors(from)).find_map(|dir| {
        key.clear();
        key.extend([dir, if dir.is_empty() { "" } else { "/" }, MODULES, name]);
        installed.get(&key).copied()
    })
}

/// Gives each entry of version 1's tree the install path that later versions write.
fn flatten<'a>(node: &'a Node, path: &str, entries: &mut Vec<(String, &'a Field)>, lock: &mut Lock) {
    for field in section(node, "dependencies", &mut lock.unread) {
        let path = paths::join(path, &format!("{MODULES}{}", field.key));
        entries.push((path.clone(), field));
        flatten(&field.value, if path.len() > LONGEST_PATH { "" } else { &path }, entries, lock);
    }
}

fn package(path: &str, field: &Field) -> Package {
    let entry = &field.value;
    let flag = |key| entry.get(key).and_then(Node::as_bool) == Some(true);
    let installed_as = path.rsplit_once(MODULES).map(|(_, name)| name);
    let name = entry.text("name").or(installed_as).unwrap_or(paths::name(path));
    let written = entry.text("version").unwrap_or_default();
    let (name, version) = specifier::alias(written).unwrap_or((name, written));
    let span = entry.field("version").map_or(field.key_span, Field::span);
    let origin =
        if flag("link") || installed_as.is_none() { Origin::Local } else { specifier::origin(version) };
    let version = Some(version).filter(|version| !version.contains([':', '/']));
    let mut package = Package::new(name, version, origin, span);
    let resolved = entry.field("resolved").filter(|_| package.origin.is_registry());
    if let Some((field, address)) = resolved.and_then(|field| Some((field, field.value.as_str()?))) {
        specifier::resolve(&mut package, address);
        package.address = Some(field.span());
    }
    package.scope = Some(Scope::development_if(flag("dev")));
    package.integrity =
        entry.field("integrity").and_then(|field| Some((field.value.as_str()?.to_owned(), field.span())));
    package.licence = package_json::licence(entry);
    package.deprecated = entry.text("deprecated").map(str::to_owned);
    package
}
