//! The hooks, servers and monitors of a unit, whichever file or frontmatter declares them.

use std::sync::Arc;

use super::hooks::{self, Hook};
use super::json_files::{ConfigFiles, JsonFile};
use crate::hosts::agent::{self, Home};
use crate::hosts::skill::Skill;
use crate::model::unit::{Kind, Unit};
use crate::syntax::tree::one_or_many;
use crate::syntax::{Field, Node, Source};
use crate::text::paths;

#[derive(Debug, Clone)]
pub(crate) struct Section<'a> {
    /// `Hooks`, `Mcp`, `Lsp` or `Monitors`.
    pub(crate) kind: Kind,
    pub(crate) source: &'a Arc<Source>,
    /// A map of events, a map of servers, the name of a server, or one monitor.
    pub(crate) node: &'a Node,
    /// `None` for a plugin that lies outside the repository.
    pub(crate) home: Option<Home>,
}

impl<'a> Section<'a> {
    pub(crate) fn hooks(&self) -> Vec<Hook<'a>> {
        if self.kind == Kind::Hooks {
            hooks::handlers(self.node)
        } else {
            Vec::new()
        }
    }

    /// Its MCP or language servers, by name.
    pub(crate) fn servers(&self) -> impl Iterator<Item = &'a Field> + use<'a> {
        let fields = if matches!(self.kind, Kind::Mcp | Kind::Lsp) {
            self.node.fields()
        } else {
            &[]
        };
        fields.iter().filter(|server| server.value.is_map())
    }
}

/// The sections that a host acts on.
pub(crate) fn of(unit: &Unit) -> Vec<Section<'_>> {
    match (unit.skill(), unit.agent(), unit.config()) {
        (Some(skill), ..) if !skill.placement.is_sub_document => {
            let hooks = agent::loaded(&skill.frontmatter).and_then(|fields| fields.get("hooks"));
            hooks
                .map(|node| within(Kind::Hooks, &skill.entry, node, Some(home_of(skill))))
                .unwrap_or_default()
        }
        (_, Some(agent), _) => {
            let keys = [
                ("hooks", Kind::Hooks),
                ("mcpServers", Kind::Mcp),
                ("mcp-servers", Kind::Mcp),
            ];
            let fields = keys
                .into_iter()
                .filter_map(|(key, kind)| Some((kind, agent.heeded(key)?)));
            let home = || Some(agent.seat.home.clone());
            fields
                .flat_map(|(kind, field)| within(kind, &agent.entry, &field.value, home()))
                .collect()
        }
        (.., Some(manifest)) => of_manifest(manifest),
        _ => Vec::new(),
    }
}

pub(crate) fn of_manifest(manifest: &ConfigFiles) -> Vec<Section<'_>> {
    manifest.files().flat_map(in_file).collect()
}

/// The plugin of a skill, or else the project whose host directory holds it.
pub(crate) fn home_of(skill: &Skill) -> Home {
    let project = || Home::project(paths::parent(paths::parent(&skill.placement.scope)));
    skill
        .placement
        .plugin_root
        .as_deref()
        .map_or_else(project, Home::plugin)
}

fn in_file(file: &JsonFile) -> Vec<Section<'_>> {
    let Ok(tree) = &file.tree else {
        return Vec::new();
    };
    let whole = |kind, node| within(kind, &file.source, node, Some(file.home.clone()));
    match file.kind {
        Kind::Plugin | Kind::Marketplace => {
            let mut found = Vec::new();
            for plugin in file.plugins() {
                for (kind, node) in plugin.configuration().filter(|(_, node)| node.is_map()) {
                    found.extend(within(
                        kind,
                        &file.source,
                        node,
                        plugin.root.as_deref().map(Home::plugin),
                    ));
                }
            }
            found
        }
        Kind::Settings if file.home.is_plugin => Vec::new(),
        Kind::Settings | Kind::Hooks => tree
            .get("hooks")
            .map(|node| whole(Kind::Hooks, node))
            .unwrap_or_default(),
        kind => whole(kind, tree),
    }
}

/// A section may stand bare, or below the key that names its kind.
fn within<'a>(
    kind: Kind,
    source: &'a Arc<Source>,
    node: &'a Node,
    home: Option<Home>,
) -> Vec<Section<'a>> {
    let (key, is_listed) = match kind {
        Kind::Hooks => ("hooks", false),
        Kind::Mcp => ("mcpServers", true),
        Kind::Lsp => ("lspServers", false),
        _ => ("monitors", true),
    };
    let node = node.get(key).unwrap_or(node);
    let nodes = if is_listed {
        one_or_many(node)
    } else {
        std::slice::from_ref(node)
    };
    nodes
        .iter()
        .map(|node| Section {
            kind,
            source,
            node,
            home: home.clone(),
        })
        .collect()
}
