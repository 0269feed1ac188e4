//! What a plugin's own skills, agents and commands are called, for the pages of that plugin.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::naming::Named;
use super::owner::Owner;
use crate::hosts::Host;
use crate::hosts::claude_code::{names, plugins};
use crate::hosts::loadout;
use crate::model::files::Files;
use crate::model::loadout::Root;
use crate::model::unit::{Kind, Unit};

/// The root and the name of the plugin from which Claude Code loads `unit`, and the owner of its pages.
pub(super) fn plugin_of<'u>(
    files: &dyn Files,
    unit: &'u Unit,
) -> Option<(&'u Root, String, Owner)> {
    let root = Some(unit.prompt()?.root).filter(|root| root.is_plugin)?;
    let is_claudes = || {
        *files
            .memo()
            .of(&root.path, || loadout::plugin_hosts(files, &root.path))
    };
    let name = plugins::name(files, &root.path)?;
    is_claudes()
        .contains(Host::ClaudeCode)
        .then_some((root, name, Owner::of_unit(unit)?))
}

/// The names of its units of `kind`, without the prefix. This reads them all.
pub(super) fn all(files: &dyn Files, root: &Root, kind: Kind) -> Arc<BTreeSet<String>> {
    files.memo().of(
        &format!("names of {} {} {}", kind.name(), root.is_plugin, root.path),
        || {
            let entries = names::loaded(files, root, kind);
            entries
                .iter()
                .flat_map(|entry| Named::of(files, entry).own)
                .collect()
        },
    )
}

/// Whether one of its units is called `name`. Mostly the name of a file says so, and no skill is read.
pub(super) fn has(files: &dyn Files, root: &Root, name: &str) -> bool {
    let usual = [
        format!("skills/{name}/SKILL.md"),
        format!("commands/{name}.md"),
    ];
    usual.iter().any(|path| files.has(&root.path, path))
        || [Kind::Agent, Kind::Command, Kind::Skill]
            .iter()
            .any(|&kind| all(files, root, kind).contains(name))
}
