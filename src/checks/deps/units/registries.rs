//! The registries that files other than a unit's own tell of.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::load;
use crate::checks::deps::formats::npm::npmrc;
use crate::checks::deps::formats::{Format, Project, Registries};
use crate::model::files::Files;
use crate::model::unit::{Kind, UnitId};
use crate::text::paths;

/// The settings files that tell npm and Yarn of other registries.
pub(super) const SETTINGS_FILES: [&str; 2] = [".npmrc", ".yarnrc.yml"];

/// Where settings files would be, beside `manifest` and above it.
pub(super) fn settings_above(manifest: &str) -> impl Iterator<Item = String> {
    paths::ancestors(manifest).flat_map(|dir| SETTINGS_FILES.map(|name| paths::join(dir, name)))
}

/// The registries that the settings files beside `manifest`, and above it, declare.
pub(crate) fn registries_above(files: &dyn Files, manifest: &str) -> Registries {
    let mut declared = Registries::default();
    for path in settings_above(manifest) {
        if let Ok(source) = files.text(&path) {
            declared.extend(&npmrc::registries(&source));
        }
    }
    declared
}

/// The hosts that the Python projects of one directory declare or lock.
pub(crate) struct PythonHosts(pub(crate) BTreeSet<String>);

impl PythonHosts {
    pub(crate) fn of(files: &dyn Files, dir: &str) -> Arc<Self> {
        files.memo().of(dir, || {
            let mut hosts = BTreeSet::new();
            for entry in files.list(dir).iter() {
                let path = paths::join(dir, &entry.name);
                if Format::of(&path).is_some_and(Format::is_python_manifest) {
                    let unit = load::unit(
                        files,
                        &UnitId {
                            path,
                            kind: Kind::Manifest,
                        },
                    );
                    hosts.extend(
                        unit.project()
                            .into_iter()
                            .flat_map(Project::hosts)
                            .map(str::to_owned),
                    );
                }
            }
            Self(hosts)
        })
    }
}
