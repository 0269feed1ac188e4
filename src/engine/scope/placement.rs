//! Which hosts load a skill, judged by where it lives and by the links that lead to it.

use super::skill::package_of;
use crate::hosts::host::{Host, Hosts, PLUGIN_MARKERS, Readers, SKILL_DIRECTORIES};
use crate::hosts::skill::Placement;
use crate::hosts::versions;
use crate::model::files::{EntryKind, Files};
use crate::text::paths;

/// Of the skill in `dir`.
pub(super) fn of_skill(files: &dyn Files, dir: &str) -> Placement {
    let home =
        paths::ancestors(dir).find_map(|above| Some((above, readers_of_directory(files, above)?)));
    let plugin = std::iter::once(dir)
        .chain(paths::ancestors(dir))
        .find(|root| plugin_readers(files, root).is_some());
    // A plugin's manifest may list a deeper directory, but a host's own is read one level down.
    let reach = |above: &str| {
        let is_hosts_own = paths::name(paths::parent(above)).starts_with('.');
        if is_hosts_own && above != paths::parent(dir) {
            Hosts::DESCENDING
        } else {
            Hosts::ALL
        }
    };
    let mut readers = home
        .map(|(above, readers)| readers.among(reach(above)))
        .unwrap_or_default()
        | through_links(files, dir);
    if !dir.contains('/') {
        readers = readers | Readers::new(&[Host::SkillsInstaller], &[]);
    }
    if plugin == Some(dir) {
        readers = readers | plugin_readers(files, dir).unwrap_or_default();
    }
    // A plugin needs no manifest, so a `skills` directory that a host loads marks one too.
    let unmarked = home
        .map(|(above, _)| paths::parent(above))
        .filter(|root| !root.is_empty() && !paths::name(root).starts_with('.'));
    let is_inside = |outer: &str| {
        home.is_none_or(|(above, _)| paths::within(above, outer)) && !outer.is_empty()
    };
    // Of the versions that lie side by side, only one is installed.
    let installed_from = home.filter(|_| !versions::is_one_of_several(files, dir));
    Placement {
        readers,
        scope: installed_from
            .map_or(paths::parent(dir), |(above, _)| above)
            .to_owned(),
        plugin_root: unmarked
            .filter(|root| plugin.is_none_or(|plugin| root.len() > plugin.len()))
            .or(plugin)
            .map(str::to_owned),
        is_sub_document: !dir.is_empty()
            && package_of(files, dir).is_some_and(|outer| is_inside(paths::parent(&outer.path))),
    }
}

/// The hosts that look for skills in `dir`.
pub(super) fn readers_of_directory(files: &dyn Files, dir: &str) -> Option<Readers> {
    if !matches!(paths::name(dir), "skills" | "skill") {
        return None;
    }
    let parent = paths::parent(dir);
    // Hosts' own directories count in subprojects too; a plain `skills` only at the root.
    let from_project = paths::below(paths::parent(parent), dir);
    let own = SKILL_DIRECTORIES
        .iter()
        .find(|(known, _)| Some(*known) == from_project)
        .map(|(_, readers)| *readers);
    if paths::name(dir) != "skills" || own.is_some_and(|_| !parent.is_empty()) {
        return own;
    }
    let in_marketplace = || {
        let has_catalogue = |root| {
            files
                .kind(&paths::join(root, ".claude-plugin/marketplace.json"))
                .is_some()
        };
        (!paths::name(parent).starts_with('.') && paths::ancestors(parent).any(has_catalogue))
            .then_some(PLUGIN_MARKERS[0].1)
    };
    own.into_iter()
        .chain(plugin_readers(files, parent).or_else(in_marketplace))
        .reduce(|a, b| a | b)
}

/// Whether `path` lies below a directory of skills, agents or commands that some host loads.
pub(super) fn is_loaded_by_a_host(files: &dyn Files, path: &str) -> bool {
    paths::ancestors(path).any(|dir| {
        let holder = paths::parent(dir);
        let is_hosts = || {
            matches!(paths::name(holder), ".claude" | ".github")
                || plugin_readers(files, holder).is_some()
        };
        readers_of_directory(files, dir).is_some()
            || (matches!(paths::name(dir), "agents" | "commands") && is_hosts())
    })
}

fn plugin_readers(files: &dyn Files, root: &str) -> Option<Readers> {
    let marked = PLUGIN_MARKERS
        .iter()
        .filter(|(marker, _)| files.kind(&paths::join(root, marker)).is_some());
    marked.map(|(_, readers)| *readers).reduce(|a, b| a | b)
}

/// The hosts whose directory is a link to one above `dir`, or holds a link to `dir` under its name.
fn through_links(files: &dyn Files, dir: &str) -> Readers {
    let leads_here = |hosts_dir: &str| {
        let top = hosts_dir.split('/').next().unwrap_or_default();
        let Some(real) = files.kind(top).and_then(|_| files.resolve(hosts_dir).ok()) else {
            return false;
        };
        let link = paths::join(&real.path, paths::name(dir));
        paths::within(&real.path, dir)
            || (files.kind(&link) == Some(EntryKind::Link)
                && files.resolve(&link).is_ok_and(|target| target.path == dir))
    };
    let linked = SKILL_DIRECTORIES
        .iter()
        .filter(|(hosts_dir, _)| !paths::within(hosts_dir, dir) && leads_here(hosts_dir));
    linked.fold(Readers::default(), |all, (_, readers)| all | *readers)
}
