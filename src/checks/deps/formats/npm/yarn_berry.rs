//! `yarn.lock` of Yarn 2 and later, which is YAML.

use std::sync::Arc;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::specifier;
use crate::checks::deps::formats::shape::fields_at;
use crate::checks::deps::formats::{Format, Keys, Lock, Origin, Package, Root, Scope};
use crate::syntax::{Field, Node, Source, SyntaxError, yaml};

pub(super) fn parse(source: &Arc<Source>) -> Result<Lock, SyntaxError> {
    let documents = yaml::parse(source)?;
    let mut lock = Lock::new(source, Format::YarnLock);
    let mut descriptors = FxHashMap::default();
    let mut added = Vec::new();
    for field in documents
        .iter()
        .flat_map(Node::fields)
        .filter(|field| &*field.key != "__metadata")
    {
        if let Some(index) = lock.add(package(field)) {
            descriptors.extend(
                field
                    .key
                    .split(',')
                    .map(|descriptor| (descriptor.trim().to_owned(), index)),
            );
            added.push(&field.value);
        }
    }
    let by_name = lock.by_name();
    for (index, entry) in added.into_iter().enumerate() {
        let targets = fields_at(entry, &["dependencies"]).iter().flat_map(|edge| {
            let range = edge.value.as_text().unwrap_or_default();
            let found = ["", "npm:"]
                .iter()
                .find_map(|protocol| descriptors.get(&format!("{}@{protocol}{range}", edge.key)));
            // `resolutions` replaces the descriptor, and leaves the edge as it was.
            found
                .map_or_else(|| by_name.find(&edge.key, None), std::slice::from_ref)
                .iter()
                .copied()
        });
        if entry
            .text("resolution")
            .is_some_and(|resolution| resolution.contains("@workspace:"))
        {
            // A workspace's development dependencies stand among the others.
            lock.roots.extend(targets.map(|package| Root {
                package,
                scope: Scope::Unknown,
            }));
        } else {
            lock.packages[index].edges.extend(targets);
        }
    }
    lock.keys = Keys::Descriptor(descriptors);
    Ok(lock)
}

fn package(field: &Field) -> Package {
    let entry = &field.value;
    let (name, reference) = specifier::split(entry.text("resolution").unwrap_or_default());
    // `patch:` wraps the real descriptor, percent-encoded.
    let patched = reference
        .strip_prefix("patch:")
        .and_then(|patch| patch.split('#').next());
    let patched = patched.map(|inner| percent_decode_str(inner).decode_utf8_lossy());
    let reference = patched
        .as_deref()
        .map_or(reference, |inner| specifier::split(inner).1);
    let (reference, parameters) = reference.split_once("::").unwrap_or((reference, ""));
    let span = entry.field("version").map_or(field.key_span, Field::span);
    let mut package = Package::new(
        name,
        entry.text("version"),
        specifier::origin(reference),
        span,
    );
    package.address = entry.field("resolution").map(Field::span);
    if let Some(fetched) = reference
        .strip_prefix("npm:")
        .filter(|fetched| package.version.as_deref() != Some(fetched))
    {
        package.fetches = Some(format!("{name}@{fetched}"));
    } else if let Some(address) = parameters
        .split('&')
        .find_map(|pair| pair.strip_prefix("__archiveUrl="))
    {
        let address = percent_decode_str(address).decode_utf8_lossy();
        specifier::resolve(&mut package, &address);
        // Yarn writes this parameter for a registry whose addresses have a shape of their own.
        package.origin = Origin::registry_at(&address);
    }
    package
}
