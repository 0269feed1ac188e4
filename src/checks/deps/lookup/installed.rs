//! Licences from a `node_modules` on disk, which git usually ignores.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::checks::deps::formats::npm::package_json;
use crate::checks::deps::formats::{Dependency, Format, Keys, Project};
use crate::model::files::Files;
use crate::repo::Snapshot;
use crate::syntax::json;
use crate::text::paths;

pub(super) struct Installed {
    disk: Snapshot,
    dir: String,
    /// Where the lock says that each of its entries is installed.
    places: FxHashMap<(usize, usize), String>,
}

impl Installed {
    /// `None` if nothing is installed beside the unit at `path`.
    pub(super) fn beside(root: &Path, path: &str, project: &Project) -> Option<Self> {
        let dir = paths::parent(path).to_owned();
        if project.format != Format::PackageJson || !root.join(&dir).join("node_modules").is_dir() {
            return None;
        }
        let mut places = FxHashMap::default();
        for (lock, file) in project.locks.iter().enumerate() {
            if let Keys::InstallPath(installed) = &file.keys {
                places.extend(
                    installed
                        .iter()
                        .map(|(place, &entry)| ((lock, entry), place.clone())),
                );
            }
        }
        Some(Self {
            disk: Snapshot::unfiltered(root.to_owned()),
            dir,
            places,
        })
    }

    /// The licence of the installed copy, if that is the same package in the same version.
    pub(super) fn licence(&self, dependency: &Dependency) -> Option<String> {
        let hoisted = format!("node_modules/{}", dependency.name);
        let in_pnpm_store = format!(
            "node_modules/.pnpm/{}/{hoisted}",
            dependency.label().replace('/', "+")
        );
        let locked = dependency.entry.and_then(|entry| self.places.get(&entry));
        locked
            .into_iter()
            .chain([&hoisted, &in_pnpm_store])
            .find_map(|place| {
                let source = self
                    .disk
                    .text(&paths::normalise(
                        &self.dir,
                        &format!("{place}/package.json"),
                    )?)
                    .ok()?;
                let package = json::parse(&source).ok()?;
                let is_same = package.text("name") == Some(&dependency.name)
                    && dependency
                        .version
                        .as_deref()
                        .is_none_or(|version| package.text("version") == Some(version));
                package_json::licence(&package).filter(|_| is_same)
            })
    }
}
