//! Pipenv's `Pipfile` and `Pipfile.lock`.

use std::sync::Arc;

use super::{indexes, normalise, origin_of, pyproject};
use crate::checks::deps::formats::shape::{document, items_at};
use crate::checks::deps::formats::{Dialect, Format, Lock, Manifest, Origin, Package, Scope};
use crate::syntax::{Field, Source, SyntaxError, json, toml};

pub(crate) fn parse(source: &Arc<Source>) -> Result<Manifest, SyntaxError> {
    let root = toml::parse(source)?;
    let mut manifest = Manifest::new(source, Format::Pipfile);
    let is_category =
        |field: &&Field| !matches!(&*field.key, "source" | "requires" | "scripts" | "pipenv");
    for category in root.fields().iter().filter(is_category) {
        pyproject::add_table(
            &mut manifest,
            category.value.fields(),
            Dialect::Pep440,
            scope_of(&category.key),
        );
    }
    let default = indexes::pipenv(
        items_at(&root, &["source"]),
        source,
        &mut manifest.registries,
    );
    for requirement in &mut manifest.requirements {
        unless_default(&mut requirement.origin, default);
    }
    Ok(manifest)
}

pub(crate) fn parse_lock(source: &Arc<Source>) -> Result<Lock, SyntaxError> {
    let root = document(json::parse(source)?)?;
    let mut lock = Lock::new(source, Format::PipfileLock);
    let default = indexes::pipenv(
        items_at(&root, &["_meta", "sources"]),
        source,
        &mut lock.registries,
    );
    for category in root.fields().iter().filter(|field| &*field.key != "_meta") {
        for Field {
            key,
            key_span,
            value: entry,
        } in category.value.fields()
        {
            let version = entry
                .text("version")
                .map(|version| version.trim_start_matches('='));
            let span = entry.field("version").map_or(*key_span, Field::span);
            let mut package = Package::new(&normalise(key), version, origin_of(entry), span);
            unless_default(&mut package.origin, default);
            lock.add(Package {
                scope: Some(scope_of(&category.key)),
                ..package
            });
        }
    }
    Ok(lock)
}

fn scope_of(category: &str) -> Scope {
    match (category, Scope::of_group(category)) {
        ("default" | "packages", _) => Scope::Production,
        (_, Scope::Production) => Scope::Unknown,
        (_, scope) => scope,
    }
}

fn unless_default(origin: &mut Origin, default: Option<&str>) {
    if default.is_some() && origin.private_registry() == default {
        *origin = Origin::REGISTRY;
    }
}
