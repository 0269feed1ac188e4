//! `yarn.lock`. Version 1 looks like YAML and is not.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{specifier, yarn_berry};
use crate::checks::deps::formats::{Format, Keys, Lock, Origin, Package, shape};
use crate::syntax::{Source, Span, SyntaxError};

#[derive(Default)]
struct Entry<'a> {
    header: Span,
    descriptors: Vec<&'a str>,
    version: Option<(&'a str, Span)>,
    resolved: Option<(&'a str, Span)>,
    integrity: Option<(&'a str, Span)>,
    in_dependencies: bool,
    /// The descriptors that it depends on.
    edges: Vec<String>,
}

pub(crate) fn parse(source: &Arc<Source>) -> Result<Lock, SyntaxError> {
    if shape::lines(source).any(|(_, line)| line.starts_with("__metadata:")) {
        return yarn_berry::parse(source);
    }
    let mut lock = Lock::new(source, Format::YarnLock);
    let entries = entries(source, &mut lock);
    let mut descriptors = FxHashMap::default();
    let mut added = Vec::new();
    for entry in &entries {
        if let Some(index) = lock.add(package(entry)) {
            descriptors.extend(
                entry
                    .descriptors
                    .iter()
                    .map(|&descriptor| (descriptor.to_owned(), index)),
            );
            added.push(entry);
        }
    }
    for (package, entry) in lock.packages.iter_mut().zip(added) {
        package.edges = entry
            .edges
            .iter()
            .filter_map(|edge| descriptors.get(edge).copied())
            .collect();
    }
    lock.keys = Keys::Descriptor(descriptors);
    Ok(lock)
}

fn entries<'a>(source: &'a Source, lock: &mut Lock) -> Vec<Entry<'a>> {
    let unquote = |text: &'a str| text.trim().trim_matches('"');
    let mut entries: Vec<Entry<'a>> = Vec::new();
    for (_, line) in shape::lines(source) {
        let text = line.trim();
        let span = Span::of(text, &source.text);
        let indent = line.len() - line.trim_start().len();
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        if let Some(header) = text.strip_suffix(':').filter(|_| indent == 0) {
            entries.push(Entry {
                header: span,
                descriptors: header.split(',').map(unquote).collect(),
                ..Entry::default()
            });
            continue;
        }
        let Some(entry) = entries.last_mut().filter(|_| indent > 0) else {
            lock.skip(span, "a line is not part of any entry");
            continue;
        };
        let (key, value) = text.split_once(' ').unwrap_or((text, ""));
        let (key, value) = (unquote(key.trim_end_matches(':')), unquote(value));
        match key {
            _ if indent > 2 && entry.in_dependencies => entry.edges.push(format!("{key}@{value}")),
            "version" => entry.version = Some((value, span)),
            "resolved" => entry.resolved = Some((value, span)),
            "integrity" => entry.integrity = Some((value, span)),
            _ if indent <= 2 => {
                entry.in_dependencies = matches!(key, "dependencies" | "optionalDependencies")
            }
            _ => {}
        }
    }
    entries
}

fn package(entry: &Entry<'_>) -> Package {
    let split = || {
        entry
            .descriptors
            .iter()
            .map(|descriptor| specifier::split(descriptor))
    };
    let (name, range) = split().next().unwrap_or_default();
    let name = split()
        .find_map(|(_, range)| specifier::alias(range))
        .map_or(name, |(real, _)| real);
    let (version, span) = entry.version.unwrap_or(("", entry.header));
    let mut package = Package::new(name, Some(version), specifier::origin(range), span);
    // A git descriptor and a registry one can share an entry, so the address decides.
    if let Some((address, span)) = entry.resolved {
        specifier::resolve(&mut package, address);
        package.address = Some(span);
        if package.fetches.is_some() && split().all(|(_, range)| range.contains("://")) {
            (package.origin, package.fetches) = (Origin::at(address), None);
        }
    }
    package.integrity = entry
        .integrity
        .map(|(hashes, span)| (hashes.to_owned(), span));
    package
}
