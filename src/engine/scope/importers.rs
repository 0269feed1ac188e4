//! The untouched units whose code imports a file that a change edits.

use super::found_units::FoundUnits;
use crate::checks::finder::Untouched;
use crate::checks::power::ChangedCode;
use crate::hosts::common::bundle;
use crate::hosts::loadout::Found;
use crate::model::change::Changes;
use crate::model::files::Files;
use crate::model::unit::{Kind, Unit};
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

    pub(super) fn include(&self, unit: &Unit) -> bool {
        self.code.is_imported_by(unit)
    }

    /// Whether a unit that runs no command is worth reading for its imports. There may be very many skills.
    pub(super) fn may_include(&self, found: &Found, unit: &Untouched<'_>) -> bool {
        let roots = || found.entries.iter().map(|entry| &entry.root);
        let is_in_plugin = || roots().any(|root| root.is_plugin && self.has_shared(&root.path));
        let names_plugin_files = || {
            is_in_plugin()
                && unit
                    .entry()
                    .is_some_and(|it| it.text.contains("CLAUDE_PLUGIN_ROOT"))
        };
        match found.id.kind {
            Kind::Program => !self.code.paths().is_empty(),
            Kind::Agent | Kind::Command => names_plugin_files(),
            Kind::Skill => {
                let is_near = is_in_plugin() || self.has_shared(neighbourhood(&found.id.path));
                names_plugin_files() || (is_near && self.has_scripts(found))
            }
            _ => false,
        }
    }

    /// Whether a shared script changed below `dir`.
    fn has_shared(&self, dir: &str) -> bool {
        let prefix = if dir.is_empty() {
            String::new()
        } else {
            format!("{dir}/")
        };
        let next = self.shared.partition_point(|path| **path < *prefix);
        self.shared
            .get(next)
            .is_some_and(|path| path.starts_with(&prefix))
    }

    fn has_scripts(&self, skill: &Found) -> bool {
        let bundle = bundle::list(self.head, &skill.id.path, skill.is_installed());
        bundle.is_partial
            || bundle
                .files
                .iter()
                .any(|file| ChangedCode::may_be_code(&file.real))
    }
}

/// The directory above the folder of skills that holds `entry`, unless that is the whole repository.
fn neighbourhood(entry: &str) -> &str {
    let skills = paths::parent(paths::parent(entry));
    match paths::parent(skills) {
        "" => skills,
        above => above,
    }
}
