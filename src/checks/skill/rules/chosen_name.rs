//! Names that differ from their directory, or from the format, because the author wants them so.

use crate::checks::Diagnostic;
use crate::hosts::common::skill::{ENTRY_FILE, Skill, normal_name};
use crate::model::finding::Level;
use crate::text::paths;

/// Makes a warning about such a name a note. An error stays, since a host that the skill is meant for drops it.
pub(super) fn excuse(skill: &Skill, name: &str, finding: &mut Diagnostic) {
    if finding.level == Level::Warning && is_deliberate(skill, name) {
        finding.level(Level::Note);
    }
}

fn is_deliberate(skill: &Skill, name: &str) -> bool {
    // The file is a command or an agent as well, and has its name from there.
    let is_linked = skill.entry.path != skill.path && paths::name(&skill.entry.path) != ENTRY_FILE;
    // A plugin's directory is named by whoever installs it.
    let is_whole_plugin = skill.placement.plugin_root.as_deref() == Some(skill.dir());
    let has_prefix = skill.dir_name().map(normal_name).is_some_and(|directory| {
        is_prefixed(name, &directory)
            || is_prefixed(&directory, name)
            || is_namespaced(name, &directory)
    });
    // Whoever copies it from where no host looks gives it a directory.
    let is_unloaded = skill.placement.readers.all.is_empty();
    is_unloaded || is_linked || is_whole_plugin || has_prefix
}

/// `acme-kiln` or `acme:kiln` for `kiln`.
fn is_prefixed(long: &str, short: &str) -> bool {
    let prefix = long.strip_suffix(short);
    let prefix = prefix.and_then(|prefix| prefix.strip_suffix(['-', '_', ':', '.', '/']));
    prefix.is_some_and(|prefix| !prefix.is_empty())
}

/// `acme:kiln` for `acme-kiln`.
fn is_namespaced(name: &str, directory: &str) -> bool {
    name.contains(':') && name.replace(':', "-") == directory
}
