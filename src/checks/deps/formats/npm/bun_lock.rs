//! `bun.lock`: JSON with trailing commas, whose entries are arrays.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{LONGEST_PATH, SECTIONS, specifier};
use crate::checks::deps::formats::shape::{document, fields_at, items_at, section};
use crate::checks::deps::formats::{Format, Keys, Lock, Origin, Package, Role, Root};
use crate::syntax::{Field, Node, Source, SyntaxError, json};
use crate::text::paths;

pub(crate) fn parse(source: &Arc<Source>) -> Result<Lock, SyntaxError> {
    let root = document(json::parse_with_comments(source)?)?;
    let mut lock = Lock::new(source, Format::BunLock);
    let packages = section(&root, "packages", &mut lock.unread);
    let mut installed = FxHashMap::default();
    for field in packages {
        installed.extend(lock.add(package(field)).map(|index| (&*field.key, index)));
    }
    // A key is an install path such as `parent/@scope/child`.
    let find = |from: &str, name: &str| {
        let from = if from.len() > LONGEST_PATH { "" } else { from };
        let dirs = paths::upwards(from);
        let mut dirs = dirs.filter(|dir| !paths::name(dir).starts_with('@'));
        dirs.find_map(|dir| installed.get(paths::join(dir, name).as_str()).copied())
    };
    for field in packages {
        let Some(&index) = installed.get(&*field.key) else {
            continue;
        };
        let Some(details) = field.value.items().iter().find(|item| item.is_map()) else {
            continue;
        };
        let optional: FxHashSet<_> = items_at(details, &["optionalPeers"])
            .iter()
            .filter_map(Node::as_str)
            .collect();
        for (key, _, role) in SECTIONS
            .into_iter()
            .filter(|(key, ..)| *key != "devDependencies")
        {
            let edges = fields_at(details, &[key])
                .iter()
                .filter(|edge| role != Role::Peer || !optional.contains(&*edge.key));
            lock.packages[index]
                .edges
                .extend(edges.filter_map(|edge| find(&field.key, &edge.key)));
        }
    }
    let mut importers = FxHashMap::default();
    for member in fields_at(&root, &["workspaces"]) {
        let from = member
            .value
            .text("name")
            .filter(|_| !member.key.is_empty())
            .unwrap_or_default();
        for (key, scope, _) in SECTIONS {
            for edge in fields_at(&member.value, &[key]) {
                let Some(package) = find(from, &edge.key) else {
                    continue;
                };
                lock.roots.push(Root { package, scope });
                importers.insert((member.key.to_string(), edge.key.to_string()), package);
            }
        }
    }
    lock.keys = Keys::Importer(importers);
    Ok(lock)
}

fn package(field: &Field) -> Package {
    let items = field.value.items();
    let text = |at: usize| {
        items
            .get(at)
            .and_then(Node::as_str)
            .filter(|text| !text.is_empty())
    };
    let (name, reference) = specifier::split(text(0).unwrap_or_default());
    let origin = specifier::origin(reference);
    let version = origin.is_registry().then_some(reference);
    let mut package = Package::new(
        name,
        version,
        origin,
        items.first().map_or(field.key_span, |first| first.span),
    );
    if version.is_some() {
        // The second item is a tarball's address, or in older files that of the registry itself.
        match text(1) {
            Some(address) if address.ends_with(".tgz") => specifier::resolve(&mut package, address),
            Some(address) => package.origin = Origin::registry_at(address),
            None => {}
        }
        package.integrity = text(3).map(|hashes| (hashes.to_owned(), items[3].span));
    }
    package
}
