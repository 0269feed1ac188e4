//! A manifest with its lock, and with the members of its workspace.

mod home;
mod includes;
mod load;
mod purpose;
mod registries;
mod workspace;

pub(crate) use self::registries::{PythonHosts, registries_above};
use super::formats::Format;
use crate::checks::finder::{Affected, Finder, Touched, Untouched};
use crate::model::files::{EntryKind, Files};
use crate::model::unit::{Kind, Unit, UnitId};
use crate::text::paths;

pub(crate) struct Manifests;

impl Finder for Manifests {
    fn kinds(&self) -> &'static [Kind] {
        &[Kind::Manifest]
    }

    fn entry(&self, files: &dyn Files, path: &str, kind: EntryKind) -> Option<UnitId> {
        let entry = matches!(kind, EntryKind::File | EntryKind::Link)
            .then(|| home::entry_file(files, path))??;
        Some(UnitId {
            path: entry,
            kind: Kind::Manifest,
        })
    }

    fn owners(&self, files: &dyn Files, path: &str) -> Vec<UnitId> {
        let dir = paths::parent(path);
        let candidates = match files.kind(path) {
            // The directory of a workspace's member, named on the command line.
            Some(EntryKind::Directory) => files
                .list(path)
                .iter()
                .map(|entry| paths::join(path, &entry.name))
                .collect(),
            _ if paths::name(path) == workspace::PNPM_FILE => {
                vec![paths::join(dir, "package.json")]
            }
            _ => vec![path.to_owned()],
        };
        candidates
            .iter()
            .filter_map(|path| self.entry(files, path, EntryKind::File))
            .collect()
    }

    fn load(&self, files: &dyn Files, id: &UnitId) -> Unit {
        load::unit(files, id)
    }

    fn affected<'a>(&self, touched: &'a Touched<'a>) -> Option<Affected<'a>> {
        if touched.beyond_skill_text.is_empty() {
            return None;
        }
        let head = touched.change.head();
        let may_be_included = |path: &&str| {
            matches!(
                paths::extension(path),
                None | Some("txt" | "in" | "pip" | "xml" | "lock")
            )
        };
        let reads_manifests = touched.beyond_skill_text.iter().any(may_be_included);
        let is_settings = |path: &&str| registries::SETTINGS_FILES.contains(&paths::name(path));
        let reads_settings = touched.beyond_skill_text.iter().any(is_settings);
        Some(Box::new(move |&Untouched { id, .. }| {
            let locks = Format::of(&id.path)
                .map(|format| home::locks(head, &id.path, format))
                .unwrap_or_default();
            let mut own = locks.iter().map(|(lock, _)| lock).chain([&id.path]);
            own.any(|path| head.kind(path) == Some(EntryKind::Link) && touched.reaches(path))
                || (reads_settings
                    && Format::of(&id.path).map(Format::manifest) == Some(Format::PackageJson)
                    && registries::settings_above(&id.path).any(|path| touched.reaches(&path)))
                || (reads_manifests
                    && includes::inputs(head, &id.path)
                        .iter()
                        .any(|input| touched.reaches(input)))
        }))
    }

    fn can_be_affected(&self, path: &str, kind: EntryKind) -> bool {
        kind == EntryKind::Link || Format::of(path) != Some(Format::Script)
    }

    fn is_hidden_in_tests(&self) -> bool {
        false
    }
}
