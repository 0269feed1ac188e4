//! The unit that a page belongs to, so far as that says what its words mean.

use rustc_hash::FxHashSet;

use crate::hosts::common::package;
use crate::hosts::loadout::{Found, LoadoutEntry, Position};
use crate::model::files::Files;
use crate::model::unit::{Kind, Unit};
use crate::syntax::json;
use crate::text::paths;

#[derive(Debug, Clone)]
pub(super) struct Owner {
    /// Whether it describes this repository. Others are shipped, and mostly speak of their user's project.
    pub(super) is_local: bool,
    /// The directory of the skill that it is.
    pub(super) skill: Option<String>,
    pub(super) plugin: Option<String>,
    /// The directory that a host starts in when it loads it.
    pub(super) project: String,
}

impl Owner {
    /// `None` for a unit that is no text for a model.
    pub(super) fn of(files: &dyn Files, found: &Found) -> Option<Self> {
        let kind = found.id.kind;
        let is_text = matches!(
            kind,
            Kind::Skill | Kind::Agent | Kind::Command | Kind::Instructions
        );
        if !is_text || found.is_sample {
            return None;
        }
        let local = found.entries.iter().find(|entry| is_local(files, entry));
        let plugin = found.entries.iter().find(|entry| entry.root.is_plugin);
        Some(Self {
            is_local: local.is_some(),
            skill: (kind == Kind::Skill).then(|| paths::parent(&found.id.path).to_owned()),
            plugin: plugin.map(|entry| entry.root.path.clone()),
            project: local
                .map(|entry| entry.root.path.clone())
                .unwrap_or_default(),
        })
    }

    /// For the rules that see one unit at a time, and ask only what comes with it.
    pub(super) fn of_unit(unit: &Unit) -> Option<Self> {
        let root = unit.prompt()?.root;
        Some(Self {
            is_local: false,
            skill: unit.skill().map(|skill| skill.dir().to_owned()),
            plugin: root.is_plugin.then(|| root.path.clone()),
            project: if root.is_plugin {
                String::new()
            } else {
                root.path.clone()
            },
        })
    }

    /// Whether the file at `path` is in its skill. A skill at the top does not own the whole repository.
    pub(super) fn bundles(&self, path: &str) -> bool {
        self.skill.as_deref().is_some_and(|dir| match dir {
            "" => paths::within("scripts", path),
            _ => paths::within(dir, path),
        })
    }

    /// Whether the file at `path` is installed with it.
    pub(super) fn ships(&self, path: &str) -> bool {
        let plugin = self.plugin.as_deref().filter(|dir| !dir.is_empty());
        self.bundles(path) || plugin.is_some_and(|dir| paths::within(dir, path))
    }
}

fn is_local(files: &dyn Files, entry: &LoadoutEntry) -> bool {
    let root = &entry.root;
    let inside = paths::below(&root.path, &entry.place.seen).unwrap_or_default();
    match entry.kind {
        _ if root.is_plugin || entry.position == Position::Alone => false,
        Kind::Instructions => !package::is_inside_one(files, &entry.place.seen),
        Kind::Skill if is_installed_from_elsewhere(files, entry) => false,
        _ => inside.starts_with('.'),
    }
}

fn is_installed_from_elsewhere(files: &dyn Files, skill: &LoadoutEntry) -> bool {
    struct Locked(FxHashSet<String>);
    let lock = paths::join(&skill.root.path, "skills-lock.json");
    if files.kind(&lock).is_none() {
        return false;
    }
    let locked = files.memo().of(&lock, || {
        let tree = files
            .text(&lock)
            .ok()
            .and_then(|source| json::parse(&source).ok());
        let skills = tree
            .iter()
            .filter_map(|tree| tree.get("skills"))
            .flat_map(|it| it.fields());
        let foreign = skills.filter(|skill| skill.value.text("sourceType") != Some("local"));
        Locked(foreign.map(|skill| skill.key.to_string()).collect())
    });
    locked
        .0
        .contains(paths::name(paths::parent(&skill.place.seen)))
}
