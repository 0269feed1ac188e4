//! The hooks, servers and monitors of a unit, whichever file or frontmatter declares them.

use std::sync::Arc;

use super::hooks;
use super::json_files::JsonFile;
use super::schema::hooks::HookDefect;
use super::schema::{self, servers::ServerProblem};
use crate::hosts::Host;
use crate::hosts::common::agent::{Agent, Dialect};
use crate::hosts::common::commands::Commands;
use crate::hosts::common::servers;
use crate::hosts::common::skill::Skill;
use crate::model::grant::{Grants, ServerKind, Trigger};
use crate::model::loadout::Root;
use crate::model::unit::{Kind, Unit};
use crate::syntax::{Field, Node, Source, Span, one_or_many};

#[derive(Debug, Clone)]
pub(crate) struct Section<'a> {
    /// `Hooks`, `Mcp`, `Lsp` or `Monitors`.
    pub(crate) kind: Kind,
    pub(crate) source: &'a Arc<Source>,
    /// A map of events, a map of servers, the name of a server, or one monitor.
    pub(crate) node: &'a Node,
    /// The same with any key around it that names its kind. The host reads this, and grants go by what was meant.
    written: &'a Node,
    /// `None` for a plugin that lies outside the repository.
    pub(crate) root: Option<Root>,
}

impl<'a> Section<'a> {
    pub(crate) fn hook_defects(&self) -> Vec<HookDefect<'a>> {
        match self.kind {
            Kind::Hooks => schema::hooks::defects(self.written),
            _ => Vec::new(),
        }
    }

    /// The MCP servers that the host cannot use.
    pub(crate) fn broken_servers(&self) -> Vec<(&'a Field, ServerProblem<'a>)> {
        let servers = self
            .written
            .effective_fields()
            .filter(|_| self.kind == Kind::Mcp);
        // A file that has nothing but servers may also name its schema.
        let servers = servers.filter(|server| server.key != "$schema");
        servers
            .filter_map(|server| Some((server, schema::servers::problem(server)?)))
            .collect()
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
    let verdict = skill.verdict(Host::ClaudeCode);
    let Some(hooks) = verdict.and_then(|verdict| verdict.fields.as_ref()?.get("hooks")) else {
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
            .filter(|hooks| file.kind == Kind::Settings || hooks.is_map())
            .map(|node| whole(Kind::Hooks, node))
            .unwrap_or_default(),
        Kind::Mcp => whole(Kind::Mcp, tree.get("mcpServers").unwrap_or(tree)),
        kind => whole(kind, tree),
    }
}

/// What is wrong around the `hooks` of a file of settings or hooks.
pub(crate) fn stray_hooks(file: &JsonFile) -> Vec<HookDefect<'_>> {
    match (&file.tree, file.kind) {
        (Ok(tree), Kind::Hooks) => schema::hooks::of_plugin_file(tree),
        (Ok(tree), Kind::Settings) if !file.root.is_plugin => schema::hooks::misplaced(tree),
        _ => Vec::new(),
    }
}

/// The servers of a project's file that stand bare, as only a plugin's may.
pub(crate) fn unwrapped_servers(file: &JsonFile) -> Option<&[Field]> {
    let tree = file
        .tree
        .as_ref()
        .ok()
        .filter(|_| file.kind == Kind::Mcp && !file.root.is_plugin)?;
    let is_server = |field: &Field| schema::servers::problem(field).is_none();
    (tree.get("mcpServers").is_none() && tree.fields().iter().any(is_server)).then(|| tree.fields())
}

/// The first hook for which the host refuses all of `file`, and any plugin that it belongs to.
pub(super) fn broken_guard(file: &JsonFile) -> Option<Span> {
    let sections = of_file(file);
    let mut defects = sections
        .iter()
        .flat_map(Section::hook_defects)
        .chain(stray_hooks(file));
    defects
        .find(|defect| defect.is_fatal)
        .map(|defect| defect.span)
}

pub(super) fn broken_server(file: &JsonFile) -> Option<Span> {
    let sections = of_file(file);
    let mut broken = sections.iter().flat_map(Section::broken_servers);
    broken.next().map(|(server, _)| server.key_span)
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
    let written = node;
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
            written: if is_listed && !written.is_map() {
                node
            } else {
                written
            },
            root: root.cloned(),
        })
        .collect()
}
