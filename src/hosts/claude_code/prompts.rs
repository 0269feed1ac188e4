//! What Claude Code's skills, commands and agents grant.

use std::sync::Arc;

use super::sections::{self, Section};
use super::{config, environment, expansion, frontmatter, hooks, names, permission, settings};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::common::agent::{self, Agent, Dialect, Format};
use crate::hosts::common::commands::Commands;
use crate::hosts::common::fields::Fields;
use crate::hosts::common::settings::read as read_settings;
use crate::hosts::common::skill::{self, Skill};
use crate::hosts::common::tools;
use crate::hosts::common::verdict::Flaw;
use crate::hosts::loadout::LoadoutEntry;
use crate::model::files::Files;
use crate::model::grant::{
    Allowed, Decision, Delegation, Grants, ListedPermission, Permission, PermissionList, Spelling,
    Toolset, Trigger, WhyAll,
};
use crate::model::loadout::{Holder, Outcome, Root};
use crate::model::unit::{Kind, Location, Unit};
use crate::syntax::Span;

const AGENT_KEYS: &[&str] = &[
    "name",
    "description",
    "tools",
    "disallowedTools",
    "model",
    "permissionMode",
    "maxTurns",
    "skills",
    "mcpServers",
    "hooks",
    "memory",
    "background",
    "effort",
    "isolation",
    "color",
    "initialPrompt",
];

pub(super) const AGENT: Format = Format {
    dialect: Dialect::ClaudeAgent,
    keys: AGENT_KEYS,
    in_project: frontmatter::AGENT,
    in_plugin: frontmatter::AGENT_IN_PLUGIN,
};

const COMMAND: Format = Format {
    dialect: Dialect::Command,
    keys: skill::KEYS,
    in_project: frontmatter::COMMAND,
    in_plugin: frontmatter::SKILL_OR_COMMAND_IN_PLUGIN,
};

/// Reads an agent or a command.
pub(super) fn load(files: &dyn Files, entry: &LoadoutEntry, unit: &mut Unit) {
    let is_command = entry.kind == Kind::Command;
    let format = if is_command { &COMMAND } else { &AGENT };
    let Some(agent) = agent::read(files, entry, format, unit) else {
        return;
    };
    let commands = Commands::new(files, Arc::new([environment::of(&entry.root)]));
    let outcome = if let Some(dropped) = agent.dropped() {
        without_its_agent(files, &agent).unwrap_or(dropped)
    } else if is_command {
        let sections = sections::of_agent(&agent);
        let body = agent.verdict.body;
        let grants = of_invocable(&agent.fields(), body, &sections, &entry.root, &commands);
        Outcome::Loaded(Box::new(grants))
    } else if agent.is_documentation() {
        // A plugin's `README.md` does load as an agent, but nobody meant it as one.
        Outcome::Dropped {
            cause: Flaw::NoBlock.clause(),
            location: agent.fields().top(),
        }
    } else {
        Outcome::Loaded(Box::new(of_agent(&agent, &commands)))
    };
    unit.readings
        .push(entry.reading(ClaudeCode, Holder::Unit, outcome));
    unit.set_document(agent);
}

/// A session that the settings start as a dropped agent starts all the same, with every tool.
fn without_its_agent(files: &dyn Files, agent: &Agent) -> Option<Outcome> {
    let root = &agent.location.root;
    let is_a_projects = agent.location.dialect == Dialect::ClaudeAgent && !root.is_plugin;
    if !is_a_projects || config::session_agent(files, root)? != agent.name() {
        return None;
    }
    let fields = agent.fields();
    let tools = Toolset {
        allowed: Allowed::All(WhyAll::FrontmatterLost, fields.at(agent.slip())),
        ..all_but(&[])
    };
    Some(Outcome::Loaded(Box::new(Grants {
        tools: Some(tools),
        ..Grants::none(fields.top())
    })))
}

pub(super) fn of_skill(files: &dyn Files, skill: &Skill, roots: &[Root]) -> Option<Grants> {
    let verdict = skill.verdict(ClaudeCode)?;
    let own = &skill.placement.root;
    let roots = std::iter::once(own).chain(roots.iter().filter(|root| *root != own));
    let commands = Commands::new(files, environment::of_skill(skill.dir(), roots).into());
    let fields = Fields::of_frontmatter(&skill.entry, &skill.frontmatter, verdict);
    let sections = sections::of_skill(skill);
    Some(of_invocable(
        &fields,
        verdict.body,
        &sections,
        own,
        &commands,
    ))
}

/// A skill and a command take the same fields.
fn of_invocable(
    fields: &Fields<'_>,
    body: Span,
    sections: &[Section<'_>],
    root: &Root,
    commands: &Commands<'_>,
) -> Grants {
    let agent = if fields.text("context") == Some("fork") {
        fields.text("agent")
    } else {
        None
    };
    let mut grants = Grants {
        delegation: Some(Delegation {
            agent: agent.map(str::to_owned),
            root: root.clone(),
            location: fields.near(if agent.is_some() { "agent" } else { "context" }),
        }),
        permissions: vec![
            permission::list(fields, "allowed-tools", Decision::Approve),
            permission::list(fields, "disallowed-tools", Decision::Deny),
        ],
        settings: read_settings(fields, settings::SKILL),
        guards_at: Some(fields.near(hooks::GUARDS_KEY)),
        ..Grants::none(fields.top())
    };
    for section in sections {
        section.add_to(&mut grants, commands);
    }
    for span in expansion::find(fields.source, body) {
        let line = fields.source.slice(span).replace("\r\n", "\n");
        grants
            .commands
            .push(commands.of_line(Trigger::Expansion, fields.source, span, line));
    }
    grants
}

fn of_agent(agent: &Agent, commands: &Commands<'_>) -> Grants {
    let fields = agent.fields();
    let mut grants = Grants {
        tools: Some(toolset(agent)),
        mode: Some(permission::mode(&fields, "permissionMode", true)),
        settings: read_settings(&fields, settings::AGENT),
        guards_at: Some(fields.near(hooks::GUARDS_KEY)),
        ..Grants::none(fields.top())
    };
    for section in sections::of_agent(agent) {
        section.add_to(&mut grants, commands);
    }
    grants
}

fn toolset(agent: &Agent) -> Toolset {
    Toolset {
        key: "tools",
        allowed: tools::allowed(agent, "tools", permission::parse_tool),
        denied: Some(permission::denied_tools(&agent.fields())),
    }
}

/// The tools of the agent that a skill of `root` calls `name`: the repository's own, or a built-in one.
pub(super) fn tools_of(files: &dyn Files, root: &Root, name: Option<&str>) -> Option<Toolset> {
    if let Some(agent) = name.and_then(|name| names::agent_named(files, root, name)) {
        // A skill whose agent is dropped runs in the default one.
        return Some(if agent.dropped().is_some() {
            all_but(&[])
        } else {
            toolset(&agent)
        });
    }
    match name {
        None | Some("general-purpose") => Some(all_but(&[])),
        Some("Explore" | "Plan") => Some(all_but(&["Edit", "Write"])),
        Some(_) => None,
    }
}

/// A built-in agent's tools, which no file of the repository writes.
fn all_but(denied: &[&str]) -> Toolset {
    let nowhere = || Location::File(String::new());
    let entry = |tool: &&str| ListedPermission {
        permission: Permission::whole(tool),
        written: (*tool).to_owned(),
        location: nowhere(),
    };
    let entries = denied.iter().map(entry).collect();
    Toolset {
        key: "tools",
        allowed: Allowed::All(WhyAll::NoList, nowhere()),
        denied: Some(PermissionList {
            key: "disallowedTools",
            effect: Decision::Deny,
            spelling: &Spelling::NONE,
            entries,
            location: nowhere(),
        }),
    }
}
