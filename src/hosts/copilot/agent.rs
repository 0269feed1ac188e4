//! Copilot's custom agents.

use std::sync::Arc;

use super::permission;
use crate::hosts::Host;
use crate::hosts::common::agent::{self, Agent, Dialect};
use crate::hosts::common::commands::Commands;
use crate::hosts::common::settings::{self, Key};
use crate::hosts::common::{servers, tools};
use crate::hosts::loadout::LoadoutEntry;
use crate::model::files::Files;
use crate::model::grant::Capability::BeInvokedUnasked;
use crate::model::grant::{Environment, Grants, ServerKind, Toolset};
use crate::model::loadout::{Holder, Outcome};
use crate::model::unit::Unit;

const FRONTMATTER_KEYS: &[&str] = &[
    "name",
    "description",
    "tools",
    "model",
    "target",
    "disable-model-invocation",
    "user-invocable",
    "infer",
    "mcp-servers",
    "metadata",
    "argument-hint",
    "handoffs",
];

const SETTINGS: &[Key] = &[Key::forbids("disable-model-invocation", BeInvokedUnasked)];

pub(super) fn load(files: &dyn Files, entry: &LoadoutEntry, unit: &mut Unit) {
    let Some(agent) = agent::read(files, entry, Dialect::CopilotAgent, FRONTMATTER_KEYS, unit)
    else {
        return;
    };
    let outcome = match agent.loaded() {
        Some(_) => Outcome::Loaded(Box::new(grants(files, &agent))),
        None => agent.dropped(),
    };
    unit.readings
        .push(entry.reading(Host::Copilot, Holder::Unit, outcome));
    unit.set_document(agent);
}

fn grants(files: &dyn Files, agent: &Agent) -> Grants {
    let fields = agent.fields();
    let allowed = tools::allowed(agent, "tools", permission::parse);
    let directory = Some(agent.location.root.path.clone());
    let commands = Commands::new(
        files,
        Arc::new([Environment {
            directory,
            ..Environment::default()
        }]),
    );
    let declared = agent.honoured("mcp-servers").map(|field| &field.value);
    Grants {
        tools: Some(Toolset {
            key: "tools",
            allowed,
            denied: None,
        }),
        settings: settings::read(&fields, SETTINGS),
        servers: declared
            .map(|node| servers::read(&agent.entry, node, ServerKind::Mcp, &commands))
            .unwrap_or_default(),
        ..Grants::none(fields.top())
    }
}
