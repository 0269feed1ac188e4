//! Cursor. Its skills are read; its other files have no reader yet.

use super::profile::{Profile, SkillDepth, UnreadFiles};

pub(super) const PROFILE: Profile = Profile {
    skills: &[".cursor/skills", ".agents/skills"],
    visits: &[".claude/skills", ".codex/skills"],
    skill_depth: SkillDepth::Everywhere,
    plugin_markers: &[".cursor-plugin"],
    directories: &[".cursor", ".cursor-plugin"],
    unread: &[
        UnreadFiles::configuration(".cursor/cli.json"),
        UnreadFiles::configuration(".cursor/permissions.json"),
        UnreadFiles::configuration(".cursor/sandbox.json"),
        UnreadFiles::configuration(".cursor/environment.json"),
        UnreadFiles::configuration(".cursor/worktrees.json"),
        UnreadFiles::configuration(".cursor/hooks.json"),
        UnreadFiles::configuration(".cursor/mcp.json"),
        UnreadFiles::configuration(".cursor/agents").ending(".md"),
        UnreadFiles::configuration(".cursor-plugin/marketplace.json"),
        UnreadFiles::instructions(".cursor/commands").ending(".md"),
        UnreadFiles::instructions(".cursor/rules")
            .ending(".mdc")
            .with_imports(),
        UnreadFiles::instructions(".cursorrules"),
        UnreadFiles::instructions("AGENTS.md"),
    ],
    unread_in_plugins: &[
        UnreadFiles::configuration(".cursor-plugin/plugin.json"),
        UnreadFiles::configuration("hooks/hooks.json"),
        UnreadFiles::configuration("mcp.json"),
        UnreadFiles::configuration("agents").ending(".md"),
        UnreadFiles::instructions("commands").ending(".md"),
        UnreadFiles::instructions("rules"),
    ],
    ..Profile::new("cursor", "Cursor")
};
