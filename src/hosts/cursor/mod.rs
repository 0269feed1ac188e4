//! Cursor, as its editor and its CLI. It cannot be run offline, so all of this comes from its documents.

mod hooks;
mod permissions;
mod plugin;
mod prompts;
mod sandbox;

use super::common::host_file::{HostFile, JSONC};
use super::common::server_table::{self, ServerDialect};
use super::profile::{Profile, SkillDirectories};
use crate::model::unit::Kind;

pub(super) const PROFILE: Profile = Profile {
    skills: &[".cursor/skills", ".agents/skills"],
    visits: &[".claude/skills", ".codex/skills"],
    misses: |_| None,
    looks_inside_skills: true,
    plugin_markers: &[".cursor-plugin"],
    directories: &[".cursor", ".cursor-plugin"],
    files: &[
        permissions::OF_CLI,
        permissions::OF_EDITOR,
        sandbox::FILE,
        sandbox::ENVIRONMENT,
        sandbox::WORKTREES,
        hooks::FILE,
        hooks::OF_CLAUDE_CODE,
        SERVERS,
        prompts::AGENTS,
        prompts::AGENTS.at(".claude/agents/*.md").visited(),
        prompts::AGENTS.at(".codex/agents/*.md"),
        HostFile::text(".cursor/commands/**/*.md", Kind::Command).unconfirmed(),
        plugin::MARKETPLACE,
        prompts::RULES,
        prompts::MISNAMED_RULES,
        HostFile::text(".cursorrules", Kind::Instructions),
        HostFile::text("AGENTS.md", Kind::Instructions),
    ],
    plugin: Some(&plugin::LAYOUT),
    takes_agent_plugins: true,
    variables: &[
        "workspaceFolder",
        "CURSOR_PROJECT_DIR",
        "CLAUDE_PROJECT_DIR",
    ],
    plugin_variables: &["CURSOR_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"],
    runs_in_plugin: true,
    installs: SkillDirectories::both(".cursor/skills"),
    ..Profile::new("cursor", "Cursor")
};

const SERVERS: HostFile = HostFile::new(".cursor/mcp.json", Kind::Mcp, JSONC, |file| {
    server_table::read_at(file, "mcpServers", &ServerDialect::USUAL)
});
