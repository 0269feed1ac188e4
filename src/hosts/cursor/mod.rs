//! Cursor. Its skills are read; its other files have no reader yet.

use super::profile::{Profile, UnreadFiles};

pub(super) const PROFILE: Profile = Profile {
    skills: &[".cursor/skills", ".agents/skills"],
    visits: &[".claude/skills", ".codex/skills"],
    misses: |_| None,
    looks_inside_skills: true,
    plugin_markers: &[".cursor-plugin"],
    directories: &[".cursor", ".cursor-plugin"],
    unread: &[
        UnreadFiles::configuration(".cursor/cli.json"),
        UnreadFiles::configuration(".cursor/permissions.json"),
        UnreadFiles::configuration(".cursor/sandbox.json"),
        UnreadFiles::configuration(".cursor/environment.json").naming_files(),
        UnreadFiles::configuration(".cursor/worktrees.json").naming_files(),
        UnreadFiles::configuration(".cursor/hooks.json").naming_files(),
        UnreadFiles::configuration(".cursor/mcp.json").naming_files(),
        UnreadFiles::configuration(".cursor/agents").ending(".md"),
        UnreadFiles::configuration(".cursor-plugin/marketplace.json").naming_files(),
        UnreadFiles::instructions(".cursor/commands").ending(".md"),
        UnreadFiles::instructions(".cursor/rules")
            .ending(".mdc")
            .with_imports(),
        UnreadFiles::instructions(".cursorrules"),
        UnreadFiles::instructions("AGENTS.md"),
        // These two are read as Claude Code's, and not for what they mean to this host.
        UnreadFiles::configuration(".claude/settings.json").holding(&["\"hooks\""]),
        UnreadFiles::configuration(".claude/agents").ending(".md"),
    ],
    unread_in_plugins: &[
        UnreadFiles::configuration(".cursor-plugin/plugin.json").naming_files(),
        UnreadFiles::configuration("hooks/hooks.json").naming_files(),
        UnreadFiles::configuration("mcp.json").naming_files(),
        UnreadFiles::configuration("agents").ending(".md"),
        UnreadFiles::instructions("commands").ending(".md"),
        UnreadFiles::instructions("rules"),
    ],
    ..Profile::new("cursor", "Cursor")
};
