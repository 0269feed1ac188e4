//! The settings files that tell npm and Yarn of other registries.

use crate::checks::deps::formats::Registries;
use crate::checks::deps::formats::npm::npmrc;
use crate::model::files::Files;
use crate::text::paths;

/// The registries that the settings files beside `manifest`, and above it, declare.
pub(crate) fn registries_above(files: &dyn Files, manifest: &str) -> Registries {
    let mut declared = Registries::default();
    for path in paths::ancestors(manifest)
        .flat_map(|dir| [".npmrc", ".yarnrc.yml"].map(|name| paths::join(dir, name)))
    {
        if let Ok(source) = files.text(&path) {
            declared.extend(&npmrc::registries(&source));
        }
    }
    declared
}
