//! `Cargo.lock`, versions 1 to 4.

use std::sync::Arc;

use super::shape::{items_at, list};
use super::{Ecosystem, Format, Lock, Origin, Package, Root, Scope};
use crate::syntax::{Field, Node, Source, SyntaxError, toml};
use crate::text::address::{normal_host, path_of};

pub(crate) fn parse(source: &Arc<Source>) -> Result<Lock, SyntaxError> {
    let root = toml::parse(source)?;
    let mut lock = Lock::new(source, Format::CargoLock);
    let checksums = root.get("metadata").map(Node::index).unwrap_or_default();
    let mut added = Vec::new();
    for entry in list(&root, "package", &mut lock.unread)
        .iter()
        .chain(root.get("root"))
    {
        let [name, version, from] =
            ["name", "version", "source"].map(|key| entry.text(key).unwrap_or_default());
        let span = entry.field("version").map_or(entry.span, Field::span);
        let mut package = Package::new(name, Some(version), origin(from), span);
        package.address = entry.field("source").map(Field::span);
        let checksum = entry.field("checksum").or_else(|| {
            checksums
                .get(&*format!("checksum {name} {version} ({from})"))
                .copied()
        });
        package.integrity = checksum
            .and_then(|field| Some((format!("sha256-{}", field.value.as_str()?), field.span())));
        added.extend(lock.add(package).map(|_| entry));
    }
    let by_name = lock.by_name();
    for (package, entry) in lock.packages.iter_mut().zip(added) {
        // An edge is `name`, `name version` or `name version (source)`.
        let edges = items_at(entry, &["dependencies"])
            .iter()
            .filter_map(Node::as_str)
            .map(|edge| edge.split(' '));
        let targets = edges
            .flat_map(|mut words| by_name.find(words.next().unwrap_or_default(), words.next()))
            .copied();
        if package.origin == Origin::Local {
            lock.roots.extend(targets.map(|package| Root {
                package,
                scope: Scope::Unknown,
            }));
        } else {
            package.edges.extend(targets);
        }
    }
    Ok(lock)
}

fn origin(source: &str) -> Origin {
    match source.split_once('+') {
        Some(("git", address)) => Origin::git(address),
        Some(("registry" | "sparse", address)) => {
            // The default registry has a git index and a sparse one, on different hosts. They are one source.
            let default = Ecosystem::Cargo.name();
            let is_default = path_of(address)
                .strip_suffix("-index")
                .is_some_and(|path| path == format!("/rust-lang/{default}"))
                || normal_host(address)
                    .is_some_and(|host| host.strip_prefix("index.") == Some(default));
            if is_default {
                Origin::Registry {
                    host: Some(default.to_owned()),
                    private: None,
                }
            } else {
                Origin::registry_at(address)
            }
        }
        _ => Origin::Local,
    }
}
