//! `pnpm-lock.yaml`, versions 5 to 9.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{SECTIONS, package_json, specifier};
use crate::checks::deps::formats::shape::{document, fields_at, section};
use crate::checks::deps::formats::{Format, Keys, Lock, Origin, Package, Root, Scope};
use crate::syntax::{Field, Node, Source, SyntaxError, yaml};

/// Where pnpm lists its own packages.
const TOOL_SECTIONS: [&str; 2] = ["packageManagerDependencies", "configDependencies"];

pub(crate) fn parse(source: &Arc<Source>) -> Result<Lock, SyntaxError> {
    let mut lock = Lock::new(source, Format::PnpmLock);
    let mut importers = FxHashMap::default();
    // From pnpm 11 a document with the tool's own packages comes first.
    for root in yaml::parse(source)?
        .into_iter()
        .filter(|root| !root.is_null())
    {
        read(&document(root)?, &mut lock, &mut importers);
    }
    lock.keys = Keys::Importer(importers);
    Ok(lock)
}

fn read(root: &Node, lock: &mut Lock, importers: &mut FxHashMap<(String, String), usize>) {
    let is_v5 = root
        .text("lockfileVersion")
        .is_some_and(|version| version.starts_with(['3', '4', '5']));
    let packages = section(root, "packages", &mut lock.unread);
    let mut keys = FxHashMap::default();
    for field in packages {
        keys.extend(
            lock.add(package(field, is_v5))
                .map(|index| (without_peers(&field.key), index)),
        );
    }
    let find = |edge: &Field| {
        let reference = without_peers(edge.value.text("version").or(edge.value.as_text())?);
        let key = format!("{}{}{reference}", edge.key, if is_v5 { '/' } else { '@' });
        // An alias, or a package from outside the registry, is referred to by its whole key.
        keys.get(key.as_str())
            .or_else(|| keys.get(reference))
            .copied()
    };
    for field in packages.iter().chain(fields_at(root, &["snapshots"])) {
        let Some(&index) = keys.get(without_peers(&field.key)) else {
            continue;
        };
        let edges = ["dependencies", "optionalDependencies"]
            .iter()
            .flat_map(|key| fields_at(&field.value, &[key]));
        lock.packages[index].edges.extend(edges.filter_map(find));
    }
    let members = fields_at(root, &["importers"])
        .iter()
        .map(|member| (&*member.key, &member.value));
    for (dir, importer) in members.chain([(".", root)]) {
        let sections = SECTIONS.map(|(key, scope, _)| (key, scope));
        for (key, scope) in sections
            .into_iter()
            .chain(TOOL_SECTIONS.map(|key| (key, Scope::Development)))
        {
            for edge in fields_at(importer, &[key]) {
                let is_link = edge
                    .value
                    .text("version")
                    .or(edge.value.as_text())
                    .is_some_and(|to| to.starts_with("link:"));
                let link = || lock.add(Package::new(&edge.key, None, Origin::Local, edge.key_span));
                let Some(package) = find(edge).or_else(|| is_link.then(link).flatten()) else {
                    continue;
                };
                lock.roots.push(Root { package, scope });
                importers.insert(
                    (
                        if dir == "." { "" } else { dir }.to_owned(),
                        edge.key.to_string(),
                    ),
                    package,
                );
            }
        }
    }
    lock.overridden.extend(
        fields_at(root, &["overrides"])
            .iter()
            .map(|field| package_json::overridden_name(&field.key)),
    );
}

/// A key or a reference, without its leading `/` and the `(peer@1)` suffixes of version 6 and later.
fn without_peers(key: &str) -> &str {
    key.split('(').next().unwrap_or(key).trim_start_matches('/')
}

fn package(field: &Field, is_v5: bool) -> Package {
    let entry = &field.value;
    let key = without_peers(&field.key);
    let (name, reference) = if is_v5 {
        key.rsplit_once('/').map_or((key, ""), |(name, rest)| {
            (name, rest.split('_').next().unwrap_or(rest))
        })
    } else {
        specifier::split(key)
    };
    let version = entry
        .text("version")
        .or((!reference.contains(':')).then_some(reference));
    let mut package = Package::new(
        entry.text("name").unwrap_or(name),
        version,
        Origin::REGISTRY,
        field.key_span,
    );
    if let Some(resolution) = entry.get("resolution") {
        if let Some(repository) = resolution.text("repo") {
            package.origin = Origin::git(&format!(
                "{repository}#{}",
                resolution.text("commit").unwrap_or_default()
            ));
        } else if resolution.get("directory").is_some() {
            package.origin = Origin::Local;
        } else if let Some(address) = resolution
            .text("tarball")
            .filter(|address| address.contains(':'))
        {
            specifier::resolve(&mut package, address);
            package.address = Some(resolution.span);
        } else if reference.starts_with("runtime:") {
            package.origin = Origin::Local;
        }
        package.integrity = resolution
            .get("integrity")
            .and_then(|hashes| Some((hashes.as_str()?.to_owned(), hashes.span)));
    }
    package.scope = entry
        .get("dev")
        .and_then(Node::as_bool)
        .map(Scope::development_if);
    package.deprecated = entry.text("deprecated").map(str::to_owned);
    package
}
