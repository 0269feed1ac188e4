//! Finding and reading the lock files of skill installers, and the copies that they account for.

use std::collections::BTreeSet;

use super::formats::installed::{self, Folder, Install, Installer, LOCK_FILES, skills_lock};
use crate::checks::finder::{Affected, Finder, Touched};
use crate::model::files::{EntryKind, Files};
use crate::model::unit::{Kind, Problem, Unit, UnitId};
use crate::syntax::limits;
use crate::text::paths;

pub(crate) struct SkillLocks;

impl Finder for SkillLocks {
    fn kinds(&self) -> &'static [Kind] {
        &[Kind::SkillLock]
    }

    fn entry(&self, _: &dyn Files, path: &str, kind: EntryKind) -> Option<UnitId> {
        installer(path).filter(|_| matches!(kind, EntryKind::File | EntryKind::Link))?;
        Some(UnitId {
            path: path.to_owned(),
            kind: Kind::SkillLock,
        })
    }

    fn load(&self, files: &dyn Files, id: &UnitId) -> Unit {
        let mut unit = Unit::unread(id);
        let read = unit.keep(
            &id.path,
            files.text_up_to(&id.path, limits::LOCK_FILE_BYTES),
        );
        let Some((source, installer)) = read.zip(installer(&id.path)) else {
            return unit;
        };
        let root = paths::parent(&id.path);
        // The two names of APM's lock are one unit.
        unit.name = Some(
            if installer == Installer::Apm {
                "apm"
            } else {
                "skills"
            }
            .to_owned(),
        );
        unit.scope = Some(root.to_owned());
        match installed::parse_lock(&source, installer, root) {
            Ok(mut installs) => {
                if installer == Installer::SkillsLock {
                    let homes = homes(files, root);
                    for install in &mut installs {
                        install.copies = copies(files, &homes, install);
                    }
                }
                unit.set_document(installs);
            }
            Err(error) => unit.problems.push(Problem::unparsed(&source, &error)),
        }
        unit
    }

    fn affected<'a>(&self, _: &'a Touched<'a>) -> Option<Affected<'a>> {
        None
    }

    /// A lock lies in a directory above what it installs, and the change has already listed those.
    fn dependents(&self, touched: &Touched<'_>) -> Vec<UnitId> {
        let (change, head) = (touched.change, touched.change.head());
        let dirs: BTreeSet<_> = change
            .files()
            .iter()
            .flat_map(|file| paths::ancestors(&file.path))
            .collect();
        let locks = dirs
            .iter()
            .flat_map(|dir| LOCK_FILES.map(|(name, _)| paths::join(dir, name)));
        let is_reached = |id: &UnitId| match self.load(head, id).installs() {
            Some(installs) => installs
                .iter()
                .flat_map(Install::paths)
                .any(|path| change.reaches_below(path)),
            None => homes(head, paths::parent(&id.path))
                .iter()
                .any(|home| change.touches(home)),
        };
        let untouched = locks.filter(|path| change.file(path).is_none());
        untouched
            .flat_map(|path| self.owners(head, &path))
            .filter(is_reached)
            .collect()
    }

    fn is_hidden_in_tests(&self) -> bool {
        true
    }
}

fn installer(path: &str) -> Option<Installer> {
    let name = paths::name(path);
    LOCK_FILES
        .iter()
        .find(|(known, _)| *known == name)
        .map(|(_, installer)| *installer)
}

/// The hosts' skill directories in `root`. A plain `skills` is left out: there a project keeps skills of its own,
/// which it may also have installed from its published repository.
fn homes(files: &dyn Files, root: &str) -> Vec<String> {
    let entries = files.list(root);
    let hidden = entries
        .iter()
        .filter(|entry| entry.name.starts_with('.') && entry.kind != EntryKind::File);
    hidden
        .map(|entry| paths::join(root, &format!("{}/skills", entry.name)))
        .filter(|home| files.exists(home))
        .collect()
}

fn copies(files: &dyn Files, homes: &[String], install: &Install) -> Vec<Folder> {
    let name = skills_lock::directory(&install.name);
    let mut found: Vec<Folder> = Vec::new();
    for at in homes
        .iter()
        .filter(|_| !name.is_empty())
        .map(|home| paths::join(home, &name))
    {
        let Some(real) = files
            .resolve(&at)
            .ok()
            .filter(|real| real.kind == EntryKind::Directory)
        else {
            continue;
        };
        let is_source = install
            .local_source
            .as_ref()
            .is_some_and(|source| *source == real.path);
        if !is_source && found.iter().all(|copy| copy.real != real.path) {
            found.push(Folder {
                at,
                real: real.path,
            });
        }
    }
    found
}
