//! Which agent or skill a name in another file stands for.

use std::sync::Arc;

use super::marketplace::{self, Components};
use super::{plugins, prompts, search};
use crate::hosts::Host;
use crate::hosts::common::agent::Agent;
use crate::hosts::common::skill::effective_name;
use crate::hosts::loadout::{LoadoutEntry, Position, Search, SearchRoot};
use crate::model::files::Files;
use crate::model::loadout::{Place, Root};
use crate::model::unit::Kind;
use crate::syntax::frontmatter::Frontmatter;
use crate::text::paths;

/// The agent that a skill of `root` means by `name`.
pub(crate) fn agent_named(files: &dyn Files, root: &Root, name: &str) -> Option<Agent> {
    let name = local_name(files, root, name)?;
    let entries = loaded(files, root, Kind::Agent);
    // Most agents are named as their file is, so that one is tried first.
    let mut likely_first: Vec<_> = entries.iter().collect();
    likely_first.sort_by_key(|entry| paths::stem_and_extension(&entry.place.seen).0 != name);
    likely_first.into_iter().find_map(|entry| {
        let source = files.text(&entry.place.real).ok()?;
        let agent = Agent::parse(entry, source, &prompts::AGENT);
        (agent.name() == name).then_some(agent)
    })
}

/// Whether `root` has a skill that its agents can call `name`.
pub(crate) fn has_skill_named(files: &dyn Files, root: &Root, name: &str) -> bool {
    let Some(name) = local_name(files, root, name) else {
        return false;
    };
    let entries = loaded(files, root, Kind::Skill);
    let declares_it = |entry: &LoadoutEntry| {
        let Ok(source) = files.text(&entry.place.real) else {
            return false;
        };
        effective_name(&Frontmatter::parse(&source), "").as_deref() == Some(name)
    };
    entries
        .iter()
        .any(|entry| paths::name(paths::parent(&entry.place.seen)) == name)
        || entries.iter().any(declares_it)
}

/// What the host calls the skill, agent or command of `entry`, whose own name is `own`. A skill goes by its
/// directory, unless that is the plugin's own. What a plugin holds has the plugin's name before its own.
pub(crate) fn invoked_as(entry: &LoadoutEntry, own: &str, plugin: Option<&str>) -> String {
    let dir = paths::parent(&entry.place.seen);
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    match (entry.kind, plugin) {
        (Kind::Skill, None) => paths::name(dir).to_owned(),
        (Kind::Skill, Some(plugin)) if entry.position != Position::Alone => {
            format!(
                "{plugin}:{}",
                paths::name(dir).replace(|c| !is_plain(c), "-")
            )
        }
        (Kind::Agent, Some(plugin)) => match paths::below(&entry.scope, dir) {
            Some(group) if !group.is_empty() => {
                format!("{plugin}:{}:{own}", group.replace('/', ":"))
            }
            _ => format!("{plugin}:{own}"),
        },
        (Kind::Skill | Kind::Command, Some(plugin)) => format!("{plugin}:{own}"),
        _ => own.to_owned(),
    }
}

/// `name` without the `plugin:` before it, unless that is another plugin's.
fn local_name<'a>(files: &dyn Files, root: &Root, name: &'a str) -> Option<&'a str> {
    let Some((plugin, rest)) = name.split_once(':') else {
        return Some(name);
    };
    (root.is_plugin && plugins::name(files, &root.path)? == plugin).then_some(rest)
}

/// The agents or the skills that the host loads from `root`, or the commands of a plugin.
pub(crate) fn loaded(files: &dyn Files, root: &Root, kind: Kind) -> Arc<Vec<LoadoutEntry>> {
    let key = format!("{} {} {}", kind.name(), root.is_plugin, root.path);
    files.memo().of(&key, || {
        let mut found = Search::new(files, &|_| true);
        if root.is_plugin {
            in_plugin(&mut found, &root.path, kind);
        } else if kind == Kind::Agent {
            found.markdown(
                &SearchRoot::project(&root.path, search::READERS),
                ".claude/agents",
                kind,
            );
        } else {
            found.skills(
                &SearchRoot::project(&root.path, search::READERS),
                ".claude/skills",
            );
        }
        let (mut entries, _) = found.finish();
        entries.retain(|entry| {
            let is_loaded = kind != Kind::Skill || entry.readers.all.contains(Host::ClaudeCode);
            entry.kind == kind && entry.dead_end.is_none() && is_loaded
        });
        entries
    })
}

pub(super) fn in_plugin(found: &mut Search<'_>, dir: &str, kind: Kind) {
    let files = found.files();
    let origin = SearchRoot::plugin(Place::plain(dir), search::READERS);
    let own = Components::of_plugin(files, dir);
    let mut add = |listed: &Components| match kind {
        Kind::Agent | Kind::Command => search::prompts(found, &origin, kind, &own, listed),
        _ => search::skills(found, &origin, &own, listed),
    };
    add(&Components::default());
    for (catalogue, relative) in marketplace::listing(files, dir) {
        add(&catalogue.plugins[relative]);
    }
}
