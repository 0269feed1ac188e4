//! `package-lock.json` and `npm-shrinkwrap.json`, versions 1 to 3.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{LONGEST_PATH, SECTIONS, package_json, specifier};
use crate::checks::deps::formats::shape::{document, fields_at, section};
use crate::checks::deps::formats::{Format, Keys, Lock, Origin, Package, Role, Root, Scope};
use crate::syntax::{Field, Node, Source, SyntaxError, json};
use crate::text::paths;

const MODULES: &str = "node_modules/";

pub(crate) fn parse(source: &Arc<Source>) -> Result<Lock, SyntaxError> {
    let root = document(json::parse(source)?)?;
    let mut lock = Lock::new(source, Format::PackageLock);
    let mut entries = Vec::new();

    if root.get("packages").is_some() {
        entries.extend(
            section(&root, "packages", &mut lock.unread)
                .iter()
                .map(|field| (field.key.to_string(), field)),
        );
    } else {
        flatten(&root, "", &mut entries, &mut lock);
    }
    let mut installed = FxHashMap::default();
    let mut indexes = Vec::with_capacity(entries.len());
    for (path, field) in &entries {
        // The entry with the empty path is the project itself.
        let index = if path.is_empty() {
            None
        } else {
            lock.add(package(path, field))
        };
        installed.extend(index.map(|index| (path.clone(), index)));
        indexes.push(index);
    }
    for ((path, field), index) in entries.iter().zip(indexes) {
        let needs = needed(&installed, path, &field.value);
        match index {
            Some(index) if path.contains(MODULES) => {
                lock.packages[index]
                    .edges
                    .extend(needs.iter().map(|need| need.package));
            }
            None if !path.is_empty() => {}
            _ => lock.roots.extend(needs),
        }
    }
    lock.keys = Keys::InstallPath(installed);
    Ok(lock)
}

/// The entries that the one at `path` depends on, each with the scope of its section.
fn needed(installed: &FxHashMap<String, usize>, path: &str, entry: &Node) -> Vec<Root> {
    let optional_peers = entry
        .get("peerDependenciesMeta")
        .map(Node::index)
        .unwrap_or_default();
    let mut needed = Vec::new();
    for (key, scope, role) in
        SECTIONS
            .into_iter()
            .chain([("requires", Scope::Production, Role::Needed)])
    {
        // In version 1, `dependencies` holds whole entries and `requires` the edges.
        let names = fields_at(entry, &[key])
            .iter()
            .filter(|edge| !edge.value.is_map());
        let names =
            names.filter(|edge| role != Role::Peer || !optional_peers.contains_key(&*edge.key));
        needed.extend(names.filter_map(|edge| {
            Some(Root {
                package: find(installed, path, &edge.key)?,
                scope,
            })
        }));
    }
    needed
}

/// The entry that Node.js would load for `name` from the directory `from`.
pub(crate) fn find(installed: &FxHashMap<String, usize>, from: &str, name: &str) -> Option<usize> {
    let mut key = String::new();
    let from = if from.len() > LONGEST_PATH { "" } else { from };
    paths::upwards(from).find_map(|dir| {
        key.clear();
        key.extend([dir, if dir.is_empty() { "" } else { "/" }, MODULES, name]);
        installed.get(&key).copied()
    })
}

/// Gives each entry of version 1's tree the install path that later versions write.
fn flatten<'a>(
    node: &'a Node,
    path: &str,
    entries: &mut Vec<(String, &'a Field)>,
    lock: &mut Lock,
) {
    for field in section(node, "dependencies", &mut lock.unread) {
        let path = paths::join(path, &format!("{MODULES}{}", field.key));
        entries.push((path.clone(), field));
        flatten(
            &field.value,
            if path.len() > LONGEST_PATH { "" } else { &path },
            entries,
            lock,
        );
    }
}

fn package(path: &str, field: &Field) -> Package {
    let entry = &field.value;
    let flag = |key| entry.get(key).and_then(Node::as_bool) == Some(true);
    let installed_as = path.rsplit_once(MODULES).map(|(_, name)| name);
    let name = entry
        .text("name")
        .or(installed_as)
        .unwrap_or(paths::name(path));
    let written = entry.text("version").unwrap_or_default();
    let (name, version) = specifier::alias(written).unwrap_or((name, written));
    let span = entry.field("version").map_or(field.key_span, Field::span);
    let origin = if flag("link") || installed_as.is_none() {
        Origin::Local
    } else {
        specifier::origin(version)
    };
    let is_address = version.contains([':', '/']);
    let version = (!is_address).then_some(version);
    let mut package = Package::new(name, version, origin, span);
    let resolved = entry
        .field("resolved")
        .filter(|_| package.origin.is_registry());
    if let Some((field, address)) = resolved.and_then(|field| Some((field, field.value.as_str()?)))
    {
        specifier::resolve(&mut package, address);
        package.address = Some(field.span());
    }
    package.scope = Some(Scope::development_if(flag("dev")));
    package.integrity = entry
        .field("integrity")
        .and_then(|field| Some((field.value.as_str()?.to_owned(), field.span())));
    package.licence = package_json::licence(entry);
    package.deprecated = entry.text("deprecated").map(str::to_owned);
    package
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_follows_packages_must_be_json_and_a_second_packages_wins() {
        let names = |rest: &str| {
            let text = r#"{"packages": {"node_modules/a": {"version": "1.0.0"}}"#.to_owned() + rest;
            let lock = parse(&Arc::new(Source::new("package-lock.json", text))).ok()?;
            Some(
                lock.packages
                    .into_iter()
                    .map(|package| package.name)
                    .collect::<String>(),
            )
        };
        assert_eq!(
            names(r#", "dependencies": {"c": {"version": "1.0.0"}}}"#).as_deref(),
            Some("a")
        );
        assert_eq!(
            names(r#", "p\u0061ckages": {"node_modules/b": {"version": "1.0.0"}}}"#).as_deref(),
            Some("b")
        );
        assert_eq!(names(r#", "dependencies": {,}}"#), None);
        assert_eq!(names(""), None);
    }
}
