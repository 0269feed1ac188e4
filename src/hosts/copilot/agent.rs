//! Copilot's custom agents.

use std::sync::Arc;

use super::{frontmatter, hooks, permission};
use crate::hosts::Host;
use crate::hosts::common::agent::{self, Agent, Dialect, Format};
use crate::hosts::common::commands::Commands;
use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::{HostFile, Syntax};
use crate::hosts::common::settings::{self, Key};
use crate::hosts::common::{servers, tools};
use crate::hosts::loadout::LoadoutEntry;
use crate::model::files::Files;
use crate::model::grant::Capability::BeInvokedUnasked;
use crate::model::grant::{Environment, Grants, ServerKind, Toolset};
use crate::model::loadout::{Holder, Outcome};
use crate::model::unit::{Kind, Unit};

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
    "hooks",
];

const SETTINGS: &[Key] = &[Key::forbids("disable-model-invocation", BeInvokedUnasked)];

/// The agents of a plugin, or of a directory that the settings name.
pub(super) const IN_DIRECTORY: HostFile =
    HostFile::new("agents/*.md", Kind::Agent, Syntax::Own, |_| {});

const FORMAT: Format = Format {
    dialect: Dialect::CopilotAgent,
    keys: FRONTMATTER_KEYS,
    in_project: frontmatter::AGENT,
    in_plugin: frontmatter::AGENT,
};

pub(super) fn load(files: &dyn Files, entry: &LoadoutEntry, unit: &mut Unit) {
    let Some(agent) = agent::read(files, entry, &FORMAT, unit) else {
        return;
    };
    // VS Code may load an agent whose fields the CLI refuses, so what those grant stays in sight.
    let dropped = agent.dropped().filter(|_| agent.loaded().is_none());
    let outcome = dropped.unwrap_or_else(|| {
        // Only VS Code runs an agent's own hooks.
        let hooks = agent
            .loaded()
            .filter(|fields| fields.get("hooks").is_some())
            .map(|fields| {
                let mut file =
                    FileReader::new(files, Host::Copilot, entry, &agent.entry, fields, unit);
                hooks::read_in_vs_code(&mut file);
                file.grants.hooks
            });
        Outcome::Loaded(Box::new(Grants {
            hooks: hooks.unwrap_or_default(),
            ..grants(files, &agent)
        }))
    });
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
