//! The untouched units whose code imports a file that a change edits.

use super::affected::may_run_something;
use super::found_units::FoundUnits;
use crate::checks::finder::Untouched;
use crate::checks::power::ChangedCode;
use crate::hosts::loadout::{self, Found};
use crate::model::change::Changes;
use crate::model::files::Files;
use crate::model::unit::Kind;
use crate::text::paths;

pub(super) struct Importers<'a> {
    head: &'a dyn Files,
    code: ChangedCode<'a>,
    /// The changed scripts that lie in no skill, in order. Many skills may share one.
    shared: Vec<&'a str>,
}

impl<'a> Importers<'a> {
    pub(super) fn of(head: &FoundUnits<'_>, change: &'a dyn Changes) -> Self {
        let code = ChangedCode::of(change);
        let is_shared = |path: &&str| head.skill_holding(path).is_none();
        Self {
            head: change.head(),
            shared: code.paths().iter().copied().filter(is_shared).collect(),
            code,
        }
    }

    pub(super) fn includes(&self, found: &Found, unit: &Untouched<'_>) -> bool {
        if self.code.paths().is_empty() {
            return false;
        }
        let may_import = match found.id.kind {
            Kind::Instructions | Kind::Marketplace => false,
            // There may be very many of these, so only those near a shared script are read.
            Kind::Skill | Kind::Agent | Kind::Command => {
                self.is_near_shared(found) || unit.entry().is_some_and(may_run_something)
            }
            _ => true,
        };
        may_import && self.code.is_imported_by(&loadout::load(self.head, found))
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
