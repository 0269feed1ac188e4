//! The untouched units whose code imports a file that a change edits.

use super::found_units::FoundUnits;
use crate::checks::power::ChangedCode;
use crate::hosts::loadout::Found;
use crate::model::change::Changes;
use crate::model::unit::{Kind, Unit};
use crate::text::paths;

pub(super) struct Importers<'a> {
    code: ChangedCode<'a>,
    /// The changed scripts that lie in no skill, in order. Many skills may share one.
    shared: Vec<&'a str>,
}

impl<'a> Importers<'a> {
    pub(super) fn of(head: &FoundUnits<'_>, change: &'a dyn Changes) -> Self {
        let code = ChangedCode::of(change);
        let is_shared = |path: &&str| head.skill_holding(path).is_none();
        Self {
            shared: code.paths().iter().copied().filter(is_shared).collect(),
            code,
        }
    }

    pub(super) fn include(&self, unit: &Unit) -> bool {
        self.code.is_imported_by(unit)
    }

    /// Whether a unit that runs no command is worth reading for its imports. There may be very many skills.
    pub(super) fn may_include(&self, found: &Found) -> bool {
        match found.id.kind {
            Kind::Program => !self.code.paths().is_empty(),
            Kind::Skill | Kind::Agent | Kind::Command => self.is_near_shared(found),
            _ => false,
        }
    }

    /// Whether a shared script changed in the unit's plugin, or beside the directory that holds the unit.
    fn is_near_shared(&self, found: &Found) -> bool {
        let plugins = found
            .entries
            .iter()
            .map(|entry| &entry.root)
            .filter(|root| root.is_plugin);
        let skills = paths::parent(paths::parent(&found.id.path));
        let beside = if paths::parent(skills).is_empty() {
            skills
        } else {
            paths::parent(skills)
        };
        let mut dirs = plugins.map(|root| root.path.as_str()).chain([beside]);
        dirs.any(|dir| {
            let prefix = if dir.is_empty() {
                String::new()
            } else {
                format!("{dir}/")
            };
            let next = self.shared.partition_point(|path| **path < *prefix);
            self.shared
                .get(next)
                .is_some_and(|path| path.starts_with(&prefix))
        })
    }
}
