//! Where a generated skill's versions and data lie: `skills/N/` or `skills/N/V/N/`, and `forge-data/` beside.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::checks::drift::formats::pin::{manifest, provenance};
use crate::hosts::common::skill::ENTRY_FILE;
use crate::hosts::common::versions::{self, ACTIVE, EXPORT_MANIFEST};
use crate::model::files::{EntryKind, Files, ReadError};
use crate::model::unit::Location;
use crate::syntax::{Node, Source, json};
use crate::text::paths;
use crate::text::phrase::code;

pub(crate) const METADATA: &str = "metadata.json";
const DATA: &str = "forge-data";

/// The parts of a package's directory.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Layout<'a> {
    /// The directory of all skills.
    pub(crate) skills: &'a str,
    pub(crate) name: &'a str,
    pub(crate) version: Option<&'a str>,
}

/// Which package a name stands for.
#[derive(Debug, Default)]
pub(crate) struct Active {
    pub(crate) dir: Option<String>,
    /// The pointers that lead nowhere, each with a sentence.
    pub(crate) broken: Vec<(Location, String)>,
    /// The package that the link leads to, when the manifest names another.
    pub(crate) overruled: Option<String>,
}

impl<'a> Layout<'a> {
    pub(crate) fn of(files: &dyn Files, dir: &'a str) -> Self {
        let (name, above) = (paths::name(dir), paths::parent(dir));
        let (version, family) = (paths::name(above), paths::parent(above));
        match versions::is_one_of_several(files, dir) {
            true => Self {
                skills: paths::parent(family),
                name,
                version: Some(version),
            },
            false => Self {
                skills: above,
                name,
                version: None,
            },
        }
    }

    pub(crate) fn project(&self) -> &'a str {
        paths::parent(self.skills)
    }

    /// The directory that holds the skill, or all its versions.
    pub(crate) fn family(&self) -> String {
        paths::join(self.skills, self.name)
    }

    pub(crate) fn link(&self) -> String {
        paths::join(&self.family(), ACTIVE)
    }

    pub(crate) fn manifest(&self) -> String {
        paths::join(self.skills, EXPORT_MANIFEST)
    }

    /// Where its reports go when no provenance map shows another place.
    pub(crate) fn data(&self) -> String {
        self.data_in(DATA)
    }

    fn data_in(&self, folder: &str) -> String {
        [folder, self.name, self.version.unwrap_or_default()]
            .iter()
            .fold(self.project().to_owned(), |dir, part| {
                paths::join(&dir, part)
            })
    }

    /// The provenance map of the package in `dir`. The data folder can have any name, but `search` costs a
    /// listing of each folder beside the skills.
    pub(crate) fn provenance(&self, files: &dyn Files, dir: &str, search: bool) -> Option<String> {
        let map_in = |dir: &str| {
            let map = paths::join(dir, provenance::FILE_NAME);
            files.kind(&map).is_some().then_some(map)
        };
        let elsewhere = || {
            let beside = files.list(self.project());
            let is_skills = |name: &str| name == paths::name(self.skills) || name == "skills";
            let mut folders = beside
                .iter()
                .filter(|one| one.kind == EntryKind::Directory && !is_skills(&one.name));
            folders.find_map(|folder| {
                let dir = self.data_in(&folder.name);
                map_in(&dir).filter(|_| files.kind(&paths::join(&dir, ENTRY_FILE)).is_none())
            })
        };
        map_in(&self.data())
            .or_else(|| map_in(dir))
            .or_else(|| search.then(elsewhere)?)
    }

    pub(crate) fn is_exported(&self, files: &dyn Files) -> bool {
        self.exports(files).is_some_and(
            |read| matches!(&*read, Ok((_, exports)) if exports.contains_key(self.name)),
        )
    }

    /// Asks the export manifest, then the `active` link, then the flat layout.
    pub(crate) fn active(&self, files: &dyn Files) -> Active {
        let mut active = Active::default();
        let flat = package(files, &self.family());
        let listed = self.listed(files, flat.is_some(), &mut active.broken);
        let linked = self.linked(files, &mut active.broken);
        active.overruled = linked
            .clone()
            .filter(|linked| listed.as_ref().is_some_and(|listed| listed != linked));
        active.dir = listed.or(linked).or(flat);
        active
    }

    fn version_dir(&self, version: &str) -> String {
        paths::join(&paths::join(&self.family(), version), self.name)
    }

    /// The packages of all its versions.
    pub(crate) fn versions(&self, files: &dyn Files) -> Vec<String> {
        let entries = files.list(&self.family());
        let dirs = entries
            .iter()
            .filter(|entry| entry.kind == EntryKind::Directory);
        dirs.filter_map(|entry| package(files, &self.version_dir(&entry.name)))
            .collect()
    }

    fn listed(
        &self,
        files: &dyn Files,
        is_flat: bool,
        broken: &mut Vec<(Location, String)>,
    ) -> Option<String> {
        let read = self.exports(files)?;
        let (source, exports) = (*read)
            .as_ref()
            .map_err(|fault| broken.push(fault.clone()))
            .ok()?;
        let Some(node) = manifest::active_version(exports.get(self.name)?) else {
            // Such an entry leaves the version to the package, which settles it only where there is one.
            return <[String; 1]>::try_from(self.versions(files))
                .ok()
                .filter(|_| !is_flat)
                .map(|[only]| only);
        };
        let version = manifest::directory_of(node.as_text()?);
        let found = package(files, &self.version_dir(version)).filter(|_| !version.contains('/'));
        if found.is_none() && !is_flat {
            let (version, dir) = (code(version), code(&self.version_dir(version)));
            let message = format!(
                "The export manifest makes {version} the active version, but {dir} holds no skill."
            );
            broken.push((Location::Text(Arc::clone(source), node.span), message));
        }
        found
    }

    fn linked(&self, files: &dyn Files, broken: &mut Vec<(Location, String)>) -> Option<String> {
        let link = self.link();
        files.kind(&link).filter(|&kind| kind == EntryKind::Link)?;
        let found = files.resolve(&link).and_then(|real| {
            package(files, &paths::join(&real.path, self.name)).ok_or(ReadError::Missing)
        });
        let cause = match found {
            Ok(dir) => return Some(dir),
            Err(ReadError::Missing) => "no skill is where it points".to_owned(),
            Err(error) => error.to_string(),
        };
        let message = format!(
            "{} leads to no version of {}: {cause}.",
            code(&link),
            code(self.name)
        );
        broken.push((Location::File(link), message));
        None
    }

    /// Every skill of the directory asks, and all share one reading.
    fn exports(&self, files: &dyn Files) -> Option<Arc<Result<Exports, (Location, String)>>> {
        let path = self.manifest();
        let read =
            || read_json(files, &path).map(|(source, tree)| (source, manifest::entries(&tree)));
        files.kind(&path).map(|_| files.memo().of(&path, read))
    }
}

type Json = (Arc<Source>, Node);
type Exports = (Arc<Source>, FxHashMap<String, Node>);

/// A file that holds one JSON object. The error is a sentence.
pub(super) fn read_json(files: &dyn Files, path: &str) -> Result<Json, (Location, String)> {
    let unread = |cause: &str| format!("{} cannot be read: {cause}.", code(paths::name(path)));
    let source = files
        .text(path)
        .map_err(|error| (Location::File(path.to_owned()), unread(&error.to_string())))?;
    match json::parse(&source) {
        Ok(tree) if tree.is_map() => Ok((source, tree)),
        Ok(tree) => Err((
            Location::Text(source, tree.span),
            unread(&format!("it is {}, not an object", tree.kind())),
        )),
        Err(error) => Err((Location::Text(source, error.span), unread(&error.message))),
    }
}

/// The real path of `dir`, if it holds a skill.
pub(crate) fn package(files: &dyn Files, dir: &str) -> Option<String> {
    files
        .resolve(dir)
        .ok()
        .map(|real| real.path)
        .filter(|dir| files.kind(&paths::join(dir, ENTRY_FILE)).is_some())
}
