//! A manifest with its lock, and with the members of its workspace.

mod home;
mod includes;
mod load;
mod workspace;

use super::{Affected, Finder, Touched};
use crate::files::{EntryKind, Files};
use crate::formats::deps::Format;
use crate::formats::unit::{Identity, Kind, Unit, UnitId};
use crate::paths;

pub(super) struct Manifests;

impl Finder for Manifests {
    fn kinds(&self) -> &'static [Kind] {
        &[Kind::Manifest]
    }

    fn entry(&self, files: &dyn Files, path: &str, kind: EntryKind) -> Option<UnitId> {
        let entry =
            matches!(kind, EntryKind::File | EntryKind::Link).then(|| home::entry_file(files, path))??;
        Some(UnitId { path: entry, kind: Kind::Manifest })
    }

    fn owners(&self, files: &dyn Files, path: &str) -> Vec<UnitId> {
        let dir = paths::parent(path);
        let candidates = match files.kind(path) {
            // The directory of a workspace's member, named on the command line.
            Some(EntryKind::Directory) => {
                files.list(path).iter().map(|entry| paths::join(path, &entry.name)).collect()
            }
            _ if paths::name(path) == workspace::PNPM_FILE => vec![paths::join(dir, "package.json")],
            _ => vec![path.to_owned()],
        };
        candidates.iter().filter_map(|path| self.entry(files, path, EntryKind::File)).collect()
    }

    fn load(&self, files: &dyn Files, id: &UnitId) -> Unit {
        load::unit(files, id)
    }

    fn identity(&self, _: &dyn Files, _: &UnitId) -> Option<Identity> {
        None
    }

    fn affected<'a>(&self, touched: &'a Touched<'a>) -> Option<Affected<'a>> {
        let may_be_included =
            |path: &&str| matches!(paths::extension(path), Some("txt" | "in" | "pip" | "xml" | "lock"));
        let may_be_linked = |path: &&str| Format::of(path).is_some_and(|format| format != Format::Script);
        if !touched.beyond_skill_text.iter().any(|path| may_be_included(path) || may_be_linked(path)) {
            return None;
        }
        Some(Box::new(|id| {
            let mut inputs = includes::inputs(touched.change.head(), &id.path);
            inputs.push(id.path.clone());
            inputs.iter().any(|input| touched.reaches(input))
        }))
    }

    fn is_hidden_in_tests(&self, _: Kind) -> bool {
        false
    }
}
