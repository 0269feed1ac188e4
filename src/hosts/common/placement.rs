//! What follows from where a skill lives, and from the ways by which hosts come to it.

use super::skill::ENTRY_FILE;
use super::{bundle, package, versions};
use crate::hosts::claude_code::json_files::MARKETPLACE_FILE;
use crate::hosts::loadout::{self, Found, LoadoutEntry, Missed, Position};
use crate::hosts::{Host, Hosts, Readers};
use crate::model::files::Files;
use crate::model::loadout::Root;
use crate::text::paths;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Placement {
    pub(crate) readers: Readers,
    /// Each root from which it is loaded, with the hosts that it is meant for there.
    pub(crate) roots: Vec<(Hosts, Root)>,
    /// The hosts that search a directory of skills that holds it, and find it by no way.
    pub(crate) missed: Vec<Missed>,
    /// Its directory as hosts see it, which gives it a name where the frontmatter has none.
    pub(crate) seen_dir: String,
    /// The directory that hosts install it from.
    pub(crate) scope: String,
    /// The plugin or project whose agents it can name.
    pub(crate) root: Root,
    pub(crate) plugin_root: Option<String>,
    /// Whether it lies inside another skill, and no host finds it but by looking there.
    pub(crate) is_sub_document: bool,
    /// Whether it is a sample in another skill, which grants nothing unless a host loads it from there.
    pub(crate) is_sample: bool,
    pub(super) is_among_exhibits: bool,
}

pub(super) fn of(files: &dyn Files, found: &Found) -> Placement {
    let dir = paths::parent(&found.id.path);
    let entries = &found.entries;
    let is_searched = |entry: &&LoadoutEntry| entry.position == Position::Searched;
    let plugin_root = plugin_root(files, dir, entries);
    let scope = scope(files, dir, entries);
    let loaded_by_claude = entries
        .iter()
        .find(|entry| entry.readers.all.contains(Host::ClaudeCode));
    let root = match (loaded_by_claude, &plugin_root) {
        (Some(entry), _) => entry.root.clone(),
        (None, Some(plugin)) => Root::plugin(plugin),
        (None, None) => Root::project(paths::parent(paths::parent(scope))),
    };
    let is_direct = entries
        .iter()
        .any(|entry| is_searched(&entry) || entry.root == Root::plugin(dir));
    let readers = readers(files, found);
    let missed = entries.iter().flat_map(|entry| &entry.missed);
    let mut roots: Vec<_> = entries
        .iter()
        .filter(is_searched)
        .map(|entry| (entry.readers.home, entry.root.clone()))
        .collect();
    roots.sort();
    roots.dedup();
    Placement {
        readers,
        roots,
        missed: missed
            .filter(|it| !readers.all.contains(it.host))
            .copied()
            .collect(),
        seen_dir: entries
            .iter()
            .find(is_searched)
            .map_or(dir, |entry| paths::parent(&entry.place.seen))
            .to_owned(),
        scope: scope.to_owned(),
        root,
        plugin_root,
        is_sub_document: !is_direct && !dir.is_empty() && package::is_inside_one(files, dir),
        is_sample: found.is_sample && !is_direct,
        is_among_exhibits: package::is_among_exhibits(files, dir),
    }
}

fn readers(files: &dyn Files, found: &Found) -> Readers {
    // A library's page called `skill.md` is not offered for installing, as a `SKILL.md` there would be.
    let is_a_page = paths::name(&found.id.path) != ENTRY_FILE
        && !found.is_installed()
        && bundle::is_in_source_package(files, &found.id.path);
    if is_a_page {
        return Readers::default();
    }
    found
        .entries
        .iter()
        .fold(Readers::default(), |all, entry| all | entry.readers)
}

/// The nearest directory of skills that really holds it, or else the directory above its own.
fn scope<'a>(files: &dyn Files, dir: &'a str, entries: &'a [LoadoutEntry]) -> &'a str {
    let plain = entries
        .iter()
        .filter(|entry| !entry.place.is_linked() && !entry.scope.is_empty());
    match plain
        .map(|entry| entry.scope.as_str())
        .max_by_key(|scope| scope.len())
    {
        // Of the versions that lie side by side, only one is installed.
        Some(scope) if !versions::is_one_of_several(files, dir) => scope,
        _ => paths::parent(dir),
    }
}

/// The plugin that loads it, or else the one that it lies in.
fn plugin_root(files: &dyn Files, dir: &str, entries: &[LoadoutEntry]) -> Option<String> {
    let loading = entries.iter().filter(|entry| entry.root.is_plugin);
    let nearest = loading.max_by_key(|entry| (!entry.place.is_linked(), entry.root.path.len()));
    if let Some(entry) = nearest {
        return Some(entry.root.path.clone());
    }
    let mut above = paths::upwards(dir);
    let marked =
        above.find(|root| files.has(root, MARKETPLACE_FILE) || loadout::is_plugin(files, root))?;
    // A plugin needs no manifest, so below a marketplace a directory that holds `skills` is one too.
    let skills = paths::ancestors(dir).find(|above| paths::name(above) == "skills");
    let unmarked = skills.map(paths::parent).filter(|root| {
        root.len() > marked.len()
            && !paths::name(root).starts_with('.')
            && files.has(marked, MARKETPLACE_FILE)
    });
    Some(unmarked.unwrap_or(marked).to_owned())
}
