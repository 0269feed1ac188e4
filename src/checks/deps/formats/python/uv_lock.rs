//! `uv.lock`, and the `<script>.py.lock` of a PEP 723 script.

use std::sync::Arc;

use percent_encoding::percent_decode_str;

use super::{normalise, origin_of};
use crate::checks::deps::formats::shape::{fields_at, items_at, list};
use crate::checks::deps::formats::{
    Ecosystem, Format, Lock, Origin, Package, Root, Scope, version,
};
use crate::syntax::{Field, Node, Source, SyntaxError, toml};
use crate::text::address::path_of;
use crate::text::paths;

pub(crate) fn parse(source: &Arc<Source>, format: Format) -> Result<Lock, SyntaxError> {
    let root = toml::parse(source)?;
    let mut lock = Lock::new(source, format);
    let entries = list(&root, "package", &mut lock.unread);
    let added: Vec<&Node> = entries
        .iter()
        .filter(|entry| lock.add(package(entry)).is_some())
        .collect();
    let by_name = lock.by_name();
    let targets = |edges: &[Node]| -> Vec<usize> {
        let named = edges
            .iter()
            .filter_map(|edge| Some((normalise(edge.text("name")?), edge.text("version"))));
        named
            .flat_map(|(name, version)| by_name.find(&name, version))
            .copied()
            .collect()
    };
    let roots = |edges: &[Node], scope| {
        targets(edges)
            .into_iter()
            .map(move |package| Root { package, scope })
    };
    for (package, entry) in lock.packages.iter_mut().zip(added) {
        let extras = fields_at(entry, &["optional-dependencies"]).iter();
        let groups = fields_at(entry, &["dev-dependencies"]).iter();
        let lists = std::iter::once((items_at(entry, &["dependencies"]), Scope::Production))
            .chain(extras.map(|extra| (extra.value.items(), Scope::of_group(&extra.key))))
            .chain(groups.map(|group| (group.value.items(), Scope::Development)));
        for (edges, scope) in lists {
            if package.origin == Origin::Local {
                lock.roots.extend(roots(edges, scope));
            } else {
                package.edges.extend(targets(edges));
            }
        }
    }
    lock.roots.extend(roots(
        items_at(&root, &["manifest", "requirements"]),
        Scope::Production,
    ));
    for group in fields_at(&root, &["manifest", "dependency-groups"]) {
        lock.roots
            .extend(roots(group.value.items(), Scope::Development));
    }
    Ok(lock)
}

fn package(entry: &Node) -> Package {
    let origin =
        entry
            .get("source")
            .map_or(Origin::REGISTRY, |source| match source.text("registry") {
                Some(index) if index.contains("://") => Origin::registry_at(index),
                Some(_) => Origin::Local,
                None => origin_of(source),
            });
    let span = entry.field("version").map_or(entry.span, Field::span);
    let mut package = Package::new(
        &normalise(entry.text("name").unwrap_or_default()),
        entry.text("version"),
        origin,
        span,
    );
    package.address = entry.field("source").map(Field::span);
    let wheels = items_at(entry, &["wheels"])
        .iter()
        .filter_map(|wheel| wheel.get("url"));
    let stranger = wheels
        .filter(|_| package.origin.is_registry())
        .find_map(|wheel| Some((stranger(&package, wheel.as_str()?)?, wheel.span)));
    if let Some((other, span)) = stranger {
        (package.fetches, package.address) = (Some(other), Some(span));
    }
    package
}

/// The package and version of the wheel at `address`, if they are not those of its entry.
fn stranger(package: &Package, address: &str) -> Option<String> {
    let file = percent_decode_str(paths::name(path_of(address))).decode_utf8_lossy();
    let mut parts = file.strip_suffix(".whl")?.split('-');
    let (name, found) = (normalise(parts.next()?), parts.next()?);
    // An index may serve builds such as `2.1.0+cpu` under the plain version.
    let public = |version: &'_ str| version.split('+').next().unwrap_or_default().to_owned();
    let same = version::compare(
        Ecosystem::PyPi,
        &public(found),
        &public(package.version.as_deref()?),
    )
    .is_eq();
    (name != package.name || !same).then(|| format!("{name}@{found}"))
}
