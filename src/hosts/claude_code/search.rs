//! Where Claude Code looks: in a project, in a plugin, and in the plugins that a marketplace lists.

use super::instructions;
use super::json_files::{MARKETPLACE_FILE, PLUGIN_FILE, PLUGIN_FILES, PROJECT_FILES};
use super::marketplace::{Catalogue, Components};
use crate::hosts::Host::{ClaudeCode, SkillsInstaller};
use crate::hosts::Readers;
use crate::hosts::common::skill::is_markdown;
use crate::hosts::loadout::{Miss, Search, SearchRoot, Step};
use crate::model::loadout::Place;
use crate::model::unit::Kind;
use crate::text::paths;

pub(super) const READERS: Readers = Readers::new(&[ClaudeCode], &[]);

/// The installer also takes skills from this host's plugins.
const SKILL_READERS: Readers = Readers::new(&[ClaudeCode], &[SkillsInstaller]);

/// A project's `synced` is where the host keeps the skills of an account.
pub(super) fn misses(step: &Step<'_>) -> Option<Miss> {
    let is_reserved = step.path == "synced" && !step.in_plugin;
    step.below(1)
        .or(is_reserved.then_some(Miss::ReservedDirectory))
}

pub(super) fn from(search: &mut Search<'_>, dir: &str) {
    let files = search.files();
    let project = SearchRoot::project(dir, READERS);
    for (relative, kind) in PROJECT_FILES {
        search.file(&project, relative, kind);
    }
    search.file(&project, MARKETPLACE_FILE, Kind::Marketplace);
    search.markdown(&project, ".claude/agents", Kind::Agent);
    search.markdown(&project, ".claude/commands", Kind::Command);

    if files.has(dir, PLUGIN_FILE) {
        plugin(search, Place::plain(dir), &Components::default());
    }
    if let Some(catalogue) = Catalogue::of(files, dir) {
        for (relative, listed) in &catalogue.plugins {
            if let Some(place) = search.directory(&project, relative) {
                plugin(search, place, listed);
            }
        }
    }
}

/// `listed` is what a marketplace adds to the plugin's own components.
fn plugin(search: &mut Search<'_>, place: Place, listed: &Components) {
    let own = Components::of_plugin(search.files(), &place.real);
    let origin = SearchRoot::plugin(place, READERS);
    for (relative, kind) in PLUGIN_FILES {
        search.file(&origin, relative, kind);
    }
    prompts(search, &origin, Kind::Agent, &own, listed);
    prompts(search, &origin, Kind::Command, &own, listed);
    skills(search, &origin, &own, listed);

    search.host_files(&origin, &instructions::OUTPUT_STYLES);
    search.each_file(&origin, "bin", Kind::Program, |path| {
        !path.is_empty() && !path.contains('/') && !path.starts_with('.') && !is_markdown(path)
    });
    let is_workflow = |path: &str| {
        path.is_empty()
            || (!path.contains('/') && matches!(paths::extension(path), Some("js" | "mjs" | "ts")))
    };
    for relative in own
        .paths("workflows")
        .chain(listed.paths("workflows"))
        .chain(["workflows"])
    {
        search.each_file(&origin, relative, Kind::Program, is_workflow);
    }
}

/// A plugin's agents or commands. Those that its manifest lists take the place of the default directory.
pub(super) fn prompts(
    search: &mut Search<'_>,
    origin: &SearchRoot,
    kind: Kind,
    own: &Components,
    listed: &Components,
) {
    let key = if kind == Kind::Agent {
        "agents"
    } else {
        "commands"
    };
    if !own.replaces(key) {
        search.markdown(origin, key, kind);
    }
    for relative in own.paths(key) {
        search.markdown_in_scope(origin, relative, kind, key);
    }
    // A marketplace's plugins may share one root, and their agents may then share a name.
    for relative in listed.paths(key) {
        let scope = if relative.ends_with(".md") {
            paths::parent(relative)
        } else {
            relative
        };
        search.markdown_in_scope(origin, relative, kind, scope);
    }
}

/// A plugin's skills. Those that a manifest lists add to the default directory.
pub(super) fn skills(
    search: &mut Search<'_>,
    origin: &SearchRoot,
    own: &Components,
    listed: &Components,
) {
    let origin = SearchRoot {
        readers: SKILL_READERS,
        ..origin.clone()
    };
    search.skills(&origin, "skills");
    search.lone_skill(&origin, "");
    for relative in own.paths("skills").chain(listed.paths("skills")) {
        search.listed_skills(&origin, relative);
    }
}
