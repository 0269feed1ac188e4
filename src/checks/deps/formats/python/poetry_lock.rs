//! `poetry.lock`.

use std::sync::Arc;

use super::normalise;
use crate::checks::deps::formats::shape::{fields_at, list};
use crate::checks::deps::formats::{Format, Lock, Origin, Package, Scope};
use crate::syntax::{Field, Node, Source, SyntaxError, toml};
use crate::text::address::normal_host;

pub(crate) fn parse(source: &Arc<Source>) -> Result<Lock, SyntaxError> {
    let root = toml::parse(source)?;
    let mut lock = Lock::new(source, Format::PoetryLock);
    let entries = list(&root, "package", &mut lock.unread);
    let added: Vec<&Node> = entries
        .iter()
        .filter(|entry| lock.add(package(entry)).is_some())
        .collect();
    let by_name = lock.by_name();
    for (package, entry) in lock.packages.iter_mut().zip(added) {
        let edges = fields_at(entry, &["dependencies"]).iter();
        package
            .edges
            .extend(edges.flat_map(|edge| by_name.find(&normalise(&edge.key), None)));
    }
    Ok(lock)
}

fn package(entry: &Node) -> Package {
    let source = |key| entry.at(&["source", key]).and_then(Node::as_str);
    let address = source("url").unwrap_or_default();
    let origin = match source("type") {
        Some("git") => Origin::git(&format!(
            "{address}#{}",
            source("resolved_reference").unwrap_or_default()
        )),
        Some("directory" | "file") => Origin::Local,
        Some("url") => Origin::at(address),
        Some("legacy") => Origin::Registry {
            host: normal_host(address),
            private: source("reference").map(str::to_owned),
        },
        _ => Origin::REGISTRY,
    };
    let span = entry.field("version").map_or(entry.span, Field::span);
    let mut package = Package::new(
        &normalise(entry.text("name").unwrap_or_default()),
        entry.text("version"),
        origin,
        span,
    );
    package.address = entry.at(&["source", "url"]).map(|address| address.span);
    // Old files have a `category` and new ones `groups`; those between have neither.
    let groups = entry
        .get("groups")
        .map(Node::items)
        .or(entry.get("category").map(std::slice::from_ref));
    package.scope = groups.map(|groups| {
        Scope::development_if(!groups.iter().any(|group| group.as_str() == Some("main")))
    });
    package
}
