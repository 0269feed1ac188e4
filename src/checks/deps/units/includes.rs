//! Manifests that take in others: a requirements file its includes, a POM its parents.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::checks::deps::formats::pom::Pom;
use crate::checks::deps::formats::python::requirements;
use crate::checks::deps::formats::{Format, Manifest, Override, Pin, check_size};
use crate::model::files::{EntryKind, Files, ReadError};
use crate::syntax::{Source, SyntaxError, limits};
use crate::text::mask::without_credentials;
use crate::text::paths::{self, FOREIGN};
use crate::text::phrase;

/// The other files that the manifest at `path` reads, or tries to.
pub(super) fn inputs(files: &dyn Files, path: &str) -> Vec<String> {
    let mut tried = Vec::new();
    match Format::of(path) {
        Some(Format::Requirements) => {
            if let Ok(source) = files.text(path) {
                let _ = with_includes(files, &source, &mut tried);
            }
        }
        Some(Format::Pom) => {
            if let Ok(source) = files.text(path) {
                let _ = lineage(files, &source, &mut tried);
            }
        }
        _ => {}
    }
    tried
}

/// The file's own manifest, then those that it includes, with the versions that its constraints fix.
pub(super) fn with_includes(
    files: &dyn Files,
    source: &Arc<Source>,
    tried: &mut Vec<String>,
) -> Vec<Manifest> {
    let scope = requirements::scope_of(&source.path);
    let (mut manifests, mut constraints): (Vec<Manifest>, Vec<Manifest>) = (Vec::new(), Vec::new());
    let mut seen = FxHashSet::from_iter([(source.path.clone(), false)]);
    let mut ahead = VecDeque::from([(Arc::clone(source), false, false, 1)]);
    while let Some((file, constrains, inherited, depth)) = ahead.pop_front() {
        let (mut manifest, includes) = requirements::parse(&file);
        for include in includes {
            if depth == limits::NESTING {
                manifest.skip(
                    include.span,
                    format!("includes go deeper than the limit of {depth} files"),
                );
                continue;
            }
            let written = include.path.replace("\\ ", " ").replace('\\', "/");
            let path = paths::normalise(paths::parent(&file.path), &written);
            let path =
                path.filter(|_| !include.path.starts_with('/') && !include.path.contains("://"));
            tried.extend(path.clone());
            match path
                .ok_or(ReadError::Outside)
                .and_then(|path| files.text(&path))
            {
                Ok(next) if let Err(error) = check_size(&next.text, include.span) => {
                    let name = phrase::code(&next.path);
                    manifest.skip(
                        include.span,
                        format!("{name} is not read, as {}", error.message),
                    );
                }
                Ok(next) => {
                    let constrains = constrains || include.constrains;
                    // A file that is a unit itself answers for its lines, unless here they matter more.
                    let is_unit = Format::of(&next.path) == Some(Format::Requirements)
                        && requirements::scope_of(&next.path) <= scope
                        && !next.path.split('/').any(|dir| FOREIGN.contains(&dir));
                    if seen.insert((next.path.clone(), constrains)) {
                        ahead.push_back((next, constrains, inherited || is_unit, depth + 1));
                    }
                }
                Err(error) => {
                    let name = phrase::code(&without_credentials(&include.path));
                    manifest.skip(include.span, format!("{name} cannot be read, as {error}"));
                }
            }
        }
        manifest.inherited = inherited;
        if inherited {
            manifest.registries.indexes.clear();
        }
        for requirement in &mut manifest.requirements {
            requirement.scope = scope;
        }
        if constrains {
            &mut constraints
        } else {
            &mut manifests
        }
        .push(manifest);
    }
    let pinned = constraints
        .iter()
        .flat_map(|file| &file.requirements)
        .filter(|found| matches!(found.pin, Pin::Exact(_)));
    let pins: FxHashMap<&str, &Pin> = pinned.map(|found| (&*found.name, &found.pin)).collect();
    for requirement in manifests
        .iter_mut()
        .flat_map(|manifest| &mut manifest.requirements)
    {
        if let (Some(&pin), Pin::Bounded | Pin::Wide(_)) =
            (pins.get(&*requirement.name), &requirement.pin)
        {
            requirement.pin = pin.clone();
        }
    }
    if let Some(root) = manifests.first_mut() {
        for file in constraints.iter().filter(|file| !file.inherited) {
            take_sources(root, file);
        }
    }
    manifests
}

/// A constraints file installs nothing, but pip obeys its indexes and its addresses.
fn take_sources(root: &mut Manifest, constraints: &Manifest) {
    root.registries.extend(&constraints.registries);
    let addressed = constraints
        .requirements
        .iter()
        .filter(|found| !found.origin.is_registry());
    root.overrides.extend(addressed.map(|found| Override {
        source: Arc::clone(&constraints.source),
        replacement: found.clone(),
    }));
}

/// The POM, then each parent that is in the repository.
pub(super) fn lineage(
    files: &dyn Files,
    source: &Arc<Source>,
    tried: &mut Vec<String>,
) -> Result<Vec<Arc<Pom>>, SyntaxError> {
    let mut lineage = vec![Arc::new(Pom::parse(source)?)];
    let mut at = source.path.clone();
    while let Some(child) = lineage.last().filter(|_| lineage.len() < limits::NESTING) {
        let Some(mut path) = child
            .parent_path()
            .and_then(|path| paths::normalise(paths::parent(&at), path))
        else {
            break;
        };
        if files.kind(&path) != Some(EntryKind::File) {
            path = paths::join(&path, "pom.xml");
        }
        if path == source.path || tried.contains(&path) {
            break;
        }
        tried.push(path.clone());
        // All the modules of a build have one parent.
        let parent = files.memo().of(&path, || {
            Pom::parse(&files.text(&path).ok()?).ok().map(Arc::new)
        });
        let Some(parent) = Option::clone(&parent).filter(|parent| child.is_child_of(parent)) else {
            break;
        };
        lineage.push(parent);
        at = path;
    }
    Ok(lineage)
}
