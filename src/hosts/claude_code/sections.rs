//! The hooks, servers and monitors of a unit, whichever file or frontmatter declares them.

use std::sync::Arc;

use super::hooks;
use super::json_files::JsonFile;
use crate::hosts::common::agent::{Agent, Dialect};
use crate::hosts::common::commands::Commands;
use crate::hosts::common::servers;
use crate::hosts::common::skill::Skill;
use crate::model::grant::{Grants, ServerKind, Trigger};
use crate::model::loadout::Root;
use crate::model::unit::{Kind, Unit};
use crate::syntax::{Field, Node, Source, one_or_many};

#[derive(Debug, Clone)]
pub(crate) struct Section<'a> {
    /// `Hooks`, `Mcp`, `Lsp` or `Monitors`.
    pub(crate) kind: Kind,
    pub(crate) source: &'a Arc<Source>,
    /// A map of events, a map of servers, the name of a server, or one monitor.
    pub(crate) node: &'a Node,
    /// `None` for a plugin that lies outside the repository.
    pub(super) root: Option<Root>,
}

impl<'a> Section<'a> {
    /// Its MCP or language servers, by name.
    pub(crate) fn servers(&self) -> impl Iterator<Item = &'a Field> + use<'a> {
        let fields = if matches!(self.kind, Kind::Mcp | Kind::Lsp) {
            self.node.fields()
        } else {
            &[]
        };
        fields.iter().filter(|server| server.value.is_map())
    }

    pub(super) fn add_to(&self, grants: &mut Grants, commands: &Commands<'_>) {
        let Self { source, node, .. } = *self;
        match self.kind {
            Kind::Hooks => grants.hooks.extend(hooks::read(source, node, commands)),
            Kind::Mcp => {
                grants
                    .servers
                    .extend(servers::read(source, node, ServerKind::Mcp, commands))
            }
            Kind::Lsp => {
                grants
                    .servers
                    .extend(servers::read(source, node, ServerKind::Language, commands))
            }
            _ => grants
                .commands
                .extend(commands.of_node(Trigger::Monitor, source, node)),
        }
    }
}

/// The sections that the host acts on, as they are written, for the rules that judge their form.
pub(crate) fn of(unit: &Unit) -> Vec<Section<'_>> {
    if let Some(skill) = unit.skill() {
        return if skill.placement.is_sample {
            Vec::new()
        } else {
            of_skill(skill)
        };
    }
    if let Some(agent) = unit.agent() {
        return of_agent(agent);
    }
    let files = unit.config().into_iter().flat_map(|config| config.files());
    files.flat_map(of_file).collect()
}

pub(super) fn of_skill(skill: &Skill) -> Vec<Section<'_>> {
    let Some(hooks) = skill
        .frontmatter
        .loaded()
        .and_then(|fields| fields.get("hooks"))
    else {
        return Vec::new();
    };
    within(
        Kind::Hooks,
        &skill.entry,
        hooks,
        Some(&skill.placement.root),
    )
}

pub(super) fn of_agent(agent: &Agent) -> Vec<Section<'_>> {
    let mut found = Vec::new();
    if agent.location.dialect == Dialect::CopilotAgent {
        return found;
    }
    for (key, kind) in [("hooks", Kind::Hooks), ("mcpServers", Kind::Mcp)] {
        if let Some(field) = agent.honoured(key) {
            found.extend(within(
                kind,
                &agent.entry,
                &field.value,
                Some(&agent.location.root),
            ));
        }
    }
    found
}

pub(super) fn of_file(file: &JsonFile) -> Vec<Section<'_>> {
    let Ok(tree) = &file.tree else {
        return Vec::new();
    };
    let whole = |kind, node| within(kind, &file.source, node, Some(&file.root));
    match file.kind {
        Kind::Plugin | Kind::Marketplace => {
            let mut found = Vec::new();
            for plugin in file.plugins() {
                let root = plugin.root.as_deref().map(Root::plugin);
                for (kind, node) in plugin.configuration().filter(|(_, node)| node.is_map()) {
                    found.extend(within(kind, &file.source, node, root.as_ref()));
                }
            }
            found
        }
        Kind::Settings if file.root.is_plugin => Vec::new(),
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
    root: Option<&Root>,
) -> Vec<Section<'a>> {
    let (key, is_listed) = match kind {
        Kind::Hooks => ("hooks", false),
        Kind::Mcp => ("mcpServers", true),
        Kind::Lsp => ("lspServers", false),
        _ => ("monitors", true),
    };
    // Events beside a `hooks` key are what the host runs, so that key is then no wrapper.
    let has_events =
        kind == Kind::Hooks && hooks::EVENTS.iter().any(|event| node.get(event).is_some());
    let node = if has_events {
        node
    } else {
        node.get(key).unwrap_or(node)
    };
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
            root: root.cloned(),
        })
        .collect()
}
